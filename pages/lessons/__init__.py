"""Lessons: their files, what each beat shows, and the checking of answers. No Streamlit."""
