"""A student's own iterates, held against the reference. No scenes and no Streamlit."""
