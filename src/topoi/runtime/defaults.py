"""Defaults that the command line and the API share. Importing them costs nothing."""

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
KNOWLEDGE = "builtin"
CODEBOOKS = ("structures", "knowledge-categories", "moral-foundations", "policy-frames", "vaccine-reasons")
CLUSTERS = 50
SEED = 0

# Fine-tuning. The lower rate suits BERT-sized encoders, and the higher small ones.
LEARNING_RATES = (2e-5, 8e-5)
EPOCHS = 3
BATCH_SIZE = 8
SEEDS = 3

PRECISION = 0.03  # of a share, plus or minus
TIME_LIMIT = 60.0  # seconds, for solving a rule program
