"""The player's peer: the paths page's three figures behind `st.slider` and `st.plotly_chart`."""

import streamlit as st

from pages.common.runtime.formats import presets
from tests.pages.checks import at_step, played

show = st.cache_resource(lambda: played(presets("paths")["Frustrated triangle"]))()
step = st.slider("Step", 0, show["steps"] - 1)
for column, (name, panel) in zip(st.columns(3), show["panels"].items(), strict=True):
    figure = at_step({"data": panel["data"], "layout": panel["layout"]}, step)
    figure["layout"]["meta"] = step
    column.plotly_chart(figure, key=name, height=400)
