"""Max-entropy distributions from counting, and counting from max-entropy distributions."""
