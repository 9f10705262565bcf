"""Core results as Plotly specs, in plain dictionaries. Never imports Streamlit."""
