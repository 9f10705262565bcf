"""The app. Each script here is one page; the folders hold what the pages share."""
