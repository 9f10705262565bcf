import re

import pytest

from pages.common.runtime.assets import ASSETS


def looking_back(css):
    """The rules of the form `A:has(B) C`, for which Chromium restyles A at every redraw."""
    text = re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL).replace(":has(", "¤(")
    while (flat := re.sub(r"\(([^()]*)\)", lambda m: "¤" if "¤" in m[1] else "", text)) != text:
        text = flat
    return re.findall(r".*¤[^ ,{]* [^{].*", text)


@pytest.mark.parametrize("name", sorted(path.name for path in (ASSETS / "css").iterdir()))
def test_has_stands_last_in_its_selector(name):
    css = (ASSETS / "css" / name).read_text(encoding="utf-8")
    assert looking_back(css + "\na:not(:has(b)) c {}") == ["a:not¤ c {}"]
