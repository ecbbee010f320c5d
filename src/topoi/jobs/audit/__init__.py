"""The audit: from a labelled table to what it leans on."""
