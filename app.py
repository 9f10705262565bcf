"""MaxEnt Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.shell.assets import ROUTES
from pages.shell.startup import lifespan
from pages.widgets.site import run_site


def main() -> None:
    run_site()


app = st.App(main, routes=ROUTES, lifespan=lifespan)
