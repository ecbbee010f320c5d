"""Answering, explaining and learning ProbLog programs."""
