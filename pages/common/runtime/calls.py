"""Calls of our own functions, and their answers, as MessagePack. Nothing is pickled.

A function's annotations say how its arguments and its result are read back.
"""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from importlib import import_module
from operator import or_
from types import UnionType
from typing import IO, Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
from msgspec import msgpack

from ..display.view import PAGES, view_of
from ..scene.scene import Scene


def builtin(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise NotImplementedError(type(value))


def encode(value: object) -> bytes:
    return msgpack.encode(value, enc_hook=builtin)


def encode_call(function: Callable[..., object], *arguments: object) -> bytes:
    """`function` must be at the top level of its module."""
    return encode((function.__module__, function.__name__, arguments))


def make_call(call: bytes) -> bytes:
    module, name, packed = msgpack.decode(call, type=tuple[str, str, list[msgspec.Raw]])
    function = getattr(import_module(module), name)
    readers = _readers(function).values()
    return encode(function(*(r.decode(raw) for r, raw in zip(readers, packed, strict=False))))


def decode_result(function: Callable[..., object], result: bytes) -> Any:
    return _readers(function)["return"].decode(result)


@cache
def _readers(function: Callable[..., object]) -> dict[str, msgpack.Decoder[Any]]:
    return {name: msgpack.Decoder(_exact(hint)) for name, hint in get_type_hints(function).items()}


def _exact(hint: Any) -> Any:
    """The hint with every page's own class in place of `Scene`."""
    if isinstance(hint, TypeVar):
        return _exact(hint.__bound__)
    if isinstance(hint, type) and issubclass(hint, Scene):
        return reduce(or_, (view_of(page).scene for page in PAGES))
    origin, parts = get_origin(hint), tuple(map(_exact, get_args(hint)))
    return reduce(or_, parts) if origin is UnionType else origin[parts] if origin is tuple else hint


def send(pipe: IO[bytes], *message: object) -> None:
    data = encode(message)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def messages(pipe: IO[bytes]) -> Iterator[list[Any]]:
    while length := int.from_bytes(pipe.read(8)):
        yield msgpack.decode(pipe.read(length))
