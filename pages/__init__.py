"""The app: one folder for each page, and `common` for what they share."""
