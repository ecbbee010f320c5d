"""Knowledge graphs and retrieval, to codings."""
