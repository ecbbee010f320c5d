"""Themes: proposing them, and the model that a person builds from them."""
