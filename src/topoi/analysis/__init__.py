"""What jobs share over a coding."""
