"""What `bound` makes of Streamlit's callbacks, with a dictionary for the session's state."""

import pytest
import streamlit as st

from pages.common.widgets.controls import bound
from pages.common.widgets.session import Session


@pytest.fixture
def state(monkeypatch):
    monkeypatch.setattr(st, "session_state", kept := {"session": Session()})
    return kept


def send(state, binding, text):
    state[binding["key"]] = text
    binding["on_change"]()


def test_a_field_that_has_gone_does_not_hand_in_its_old_text_again(state):
    heard = []
    send(state, bound("name", "", heard.append), "Zoë")
    binding = bound("name", "Zoë", heard.append)
    del state[binding["key"]]
    send(state, binding, "Zoë")
    assert heard == ["Zoë"]


def test_a_change_and_its_undoing_both_count_with_no_run_between(state):
    heard = []
    binding = bound("name", "Ann", heard.append)
    for text in "Ben", "Ann":
        send(state, binding, text)
    assert heard == ["Ben", "Ann"]


def test_refused_text_counts_again_in_a_field_that_was_drawn_afresh(state):
    heard = []
    send(state, binding := bound("id", "s1", heard.append), "s2")
    del state[binding["key"]]
    send(state, bound("id", "s1", heard.append), "s2")
    assert heard == ["s2", "s2"]
