"""A site's one page: the lessons' cards, the list of figures, and the scripts that they share."""

from base64 import b64encode
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any

from ..common.display.palette import SHADES
from ..common.display.view import PAGES
from ..common.runtime.assets import ASSETS, PLOTLY, asset, scripts, styles
from ..common.runtime.formats import first_question
from ..common.runtime.jobs import script_json
from ..common.runtime.offline import import_map
from ..common.runtime.workspace import Workspace
from ..common.scene.scene import Scene
from ..lessons import answers, outline
from ..lessons.course import BUILT_IN, Course
from ..lessons.lesson import Lesson
from ..lessons.markup import button, tag
from ..lessons.progress import Phase
from .figures import Press
from .files import Files

_STYLES = ("lab", "painter", "player", "lessons", "site")
_INSTALL_MODULES = (
    'document.head.append(Object.assign(document.createElement("script"), '
    '{{ type: "importmap", textContent: JSON.stringify({}) }}));'
)


@dataclass(frozen=True)
class Example:
    title: str
    address: str
    scene: Scene


def _typeface() -> str:
    """The app's own, so that words fit as they do there. A sandboxed frame could not fetch it."""
    media = Path(str(resources.files("streamlit"))) / "static" / "static" / "media"
    return "".join(
        "/* Source Sans 3, by Adobe, under the SIL Open Font License 1.1 */ @font-face { "
        'font-family: "Source Sans"; font-weight: 200 900; '
        f"src: url(data:font/woff2;base64,{b64encode(path.read_bytes()).decode()}); }}"
        for path in media.glob("SourceSansVF-Upright*.woff2")
    )


def _lessons(lessons: Mapping[str, Lesson]) -> str:
    course = Course(Workspace())
    cards = [outline.card(course, name, lesson) for name, lesson in lessons.items()]
    welcome = outline.welcome(own_lessons=next(iter(lessons)) != BUILT_IN[0])
    return tag("section", welcome, tag("div", *cards, kind="lessons"), id="lessons")


def _gallery(files: Files, page: str, examples: Sequence[Example]) -> str:
    light, dark = (
        files.add(f"lab/{name}", (ASSETS / "pictures" / name).read_bytes())
        for name in (f"{page}-light.webp", f"{page}-dark.webp")
    )
    picture = (
        f'<picture><source srcset="{dark}" media="(prefers-color-scheme: dark)">'
        f'<img src="{light}" alt="" loading="lazy"></picture>'
    )
    words = tag("div", tag("h3", page.capitalize()), tag("p", escape(first_question(page))))
    links = [tag("li", tag("a", escape(each.title), href=f"#{each.address}")) for each in examples]
    return tag("section", tag("header", picture, words), tag("ul", *links))


def _figures(files: Files, examples: Sequence[Example]) -> str:
    by_page = {page: [each for each in examples if each.scene.page == page] for page in PAGES}
    galleries = [_gallery(files, page, listed) for page, listed in by_page.items() if listed]
    way = "Play each one, step through it, or put it in a page of your own."
    heading = tag("header", tag("h2", "Figures"), tag("p", way), kind="welcome")
    return tag("section", heading, tag("div", *galleries, kind="site-gallery"), id="figures")


def index_page(
    press: Press,
    title: str,
    lessons: Mapping[str, Lesson],
    examples: Sequence[Example],
    listed: Mapping[str, Any],
) -> bytes:
    files = press.files
    plots = any(name.startswith("data/figure") for name in files)
    catalogue = {
        **listed,
        "palette": SHADES,
        "plotly": files.add("lab/plotly.js", BOM_UTF8 + scripts()[PLOTLY]) if plots else None,
        "answers": {"kind": answers.KIND, "version": answers.VERSION},
        "longestName": answers.MAX_NAME_CHARACTERS,
        "livePhase": Phase.ACT,
    }
    links = [
        tag("a", "Figures", href="#figures") if lessons and examples else "",
        tag("a", "Open the app", href=press.server, target="_blank") if press.server else "",
        button("answers", "My answers") if lessons else "",
    ]
    parts = [_lessons(lessons) if lessons else "", _figures(files, examples) if examples else ""]
    css = styles(*_STYLES) + _typeface()
    modules = _INSTALL_MODULES.format(import_map("site/main.js"))
    page = Template(asset("site.html")).substitute(
        title=escape(title),
        logo=files.add("lab/logo.svg", asset("logo.svg").encode()),
        styles=files.add("lab/styles.css", css.encode("utf-8-sig")),
        modules=files.add("lab/modules.js", modules.encode()),
        links="".join(links),
        contents="".join(parts),
        catalogue=script_json(catalogue),
    )
    return page.encode("utf-8-sig")
