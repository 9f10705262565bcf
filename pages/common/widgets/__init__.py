"""The Streamlit widgets that every page shares."""
