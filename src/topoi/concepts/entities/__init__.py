"""Entities in raw text: finding them, merging annotators' spans, and giving variants one name."""
