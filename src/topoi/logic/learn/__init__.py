"""Learning the weights of a ground program: from labels, or from rules alone."""
