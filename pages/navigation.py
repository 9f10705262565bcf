"""What every run does around its page: styles, navigation, links and keeping the work."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

import streamlit as st

from .common.display.view import PAGES
from .common.runtime.assets import asset, styles
from .common.runtime.groups import GROUPS
from .common.runtime.workspace import LESSON
from .common.widgets import browser
from .common.widgets.session import follow_link, session
from .common.widgets.waiting import run_errands

_STYLES = ("lab", "painter", "player", "app", "phone", "home")


def _script(page: str) -> Callable[[], None]:
    return import_module(f".{page}.page", __package__).page


@cache
def _styles() -> str:
    """On one line and with no comments, since Streamlit scans it several times in each run."""
    css = re.sub(r"/\*.*?\*/", "", styles(*_STYLES), flags=re.S)
    return f"<style>{' '.join(css.split())}</style>"


def _whereabouts(sections: Sequence[Sequence[st.Page]], current: st.Page) -> str:
    """A style that names the current page on its group, which Streamlit leaves unmarked."""
    ungrouped, *groups = ([page.title for page in section] for section in sections)
    rules = [
        f'[data-testid="stTopNav"] > :nth-child({place}) {{ --here: ": {current.title}"; }}'
        for place, titles in enumerate(groups, start=len(ungrouped) + 1)
        if current.title in titles
    ]
    return f"<style>{''.join(rules)}</style>"


def run_site() -> None:
    st.set_page_config("MaxEnt Lab", asset("logo.svg"), layout="wide")
    pages = {"home": st.Page(_script("home"), title="MaxEnt Lab", default=True)}
    pages |= {
        page: st.Page(_script(page), title=page.capitalize(), url_path=page)
        for page in (*PAGES, LESSON)
    }
    st.session_state.pages = pages
    menu = {"": [pages["home"], pages[LESSON]]}
    menu |= {group.title: [pages[p] for p in group.pages if p != LESSON] for group in GROUPS}
    current = st.navigation(menu, position="top", expanded=True)
    session().apply_changes()
    run_errands()
    follow_link()
    destination, session().destination = session().destination, None
    if destination and pages[destination].url_path != current.url_path:
        st.switch_page(pages[destination])
    unseen = st.container(key="unseen")
    with unseen:
        st.html(_styles())
        st.html(_whereabouts(list(menu.values()), current))
        # Before the page, so that an edit is kept even if its solve is cut short.
        browser.keeper()
    current.run()
