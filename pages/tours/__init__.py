"""Tours from max-entropy trees."""
