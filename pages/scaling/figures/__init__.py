"""Pictures of matrices, of two descents on one function, and of bounds on a permanent."""
