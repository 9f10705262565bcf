"""Entropy paths, max-entropy distributions and their applications."""

from .errors import InputError as InputError
from .families import *  # noqa: F403
from .fitting import *  # noqa: F403
from .formats.graphs import *  # noqa: F403
from .formats.matrices import *  # noqa: F403
from .formats.tsplib import *  # noqa: F403
from .formats.uai import *  # noqa: F403
from .graphical import *  # noqa: F403
from .scaling import *  # noqa: F403
from .status import Status as Status
from .tours import *  # noqa: F403
