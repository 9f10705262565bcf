"""MaxEnt Lab. Start it with `streamlit run app.py`."""

from importlib import import_module
from pathlib import Path

import streamlit as st

# Streamlit runs this file as a script, from a checkout or from the installed package.
PACKAGE = "pages" if Path(__file__).with_name("pages").is_dir() else "maxent_lab"
navigation, startup = (
    import_module(f"{PACKAGE}.{name}") for name in ("navigation", "common.runtime.startup")
)


def main() -> None:
    navigation.run_site()


app = st.App(main, routes=startup.ROUTES, lifespan=startup.lifespan)
