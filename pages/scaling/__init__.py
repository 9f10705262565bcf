"""Matrix scaling and Gurvits' bound."""
