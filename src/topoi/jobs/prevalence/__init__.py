"""Shares of concepts, corrected by a random sample of gold labels."""
