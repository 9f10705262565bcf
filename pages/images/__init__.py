"""The images page: a noisy picture, cleaned by the entropy path."""
