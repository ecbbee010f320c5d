"""Training a classifier, saving it, and predicting with it."""
