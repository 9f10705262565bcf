"""What every run does around its page: styles, navigation, links and keeping the work."""

import streamlit as st

from pages.shell.assets import asset
from pages.shell.workspace import LESSON
from pages.views import PAGES

from . import browser
from .session import follow_link, session


def script(page: str) -> str:
    return f"pages/{page}.py"


def run_site() -> None:
    st.set_page_config("MaxEnt Lab", asset("logo.svg"), layout="wide")
    pages = {"home": st.Page(script("home"), title="MaxEnt Lab", default=True)}
    pages |= {page: st.Page(script(page), title=page.capitalize()) for page in (*PAGES, LESSON)}
    current = st.navigation(list(pages.values()), position="top")
    session().apply_changes()
    follow_link()
    destination, session().destination = session().destination, None
    if destination and pages[destination].url_path != current.url_path:
        st.switch_page(pages[destination])
    unseen = st.container(key="unseen")
    with unseen:
        st.html(f"<style>{asset('css/lab.css')}{asset('css/app.css')}</style>")
        # Before the page, so that an edit is kept even if its solve is cut short.
        browser.keeper()
    current.run()
