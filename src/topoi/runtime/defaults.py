"""Defaults that the command line and the API share. Importing them costs nothing."""

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
KNOWLEDGE = "builtin"
CLUSTERS = 50
SEED = 0
