"""The public functions, which `topoi` re-exports."""
