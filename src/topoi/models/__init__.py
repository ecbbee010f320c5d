"""The encoder, its cache, and linear heads."""
