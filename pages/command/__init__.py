"""The `maxent-lab` command. Each subcommand is a module here, with a `main(arguments)`."""

import io
import sys
from importlib import import_module

from maxent_core.errors import InputError

SUBCOMMANDS = {
    "publish": "write lessons and figures as a static site",
    "mark": "turn a folder of answers files into a gradebook",
}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows a redirected one is not Unicode.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    name = arguments.pop(0) if arguments and arguments[0] in SUBCOMMANDS else "serve"
    try:
        # Imported late, since only serving needs Streamlit.
        import_module(f".{name}", __name__).main(arguments)
    except InputError as error:
        sys.exit(f"maxent-lab: {error}")
