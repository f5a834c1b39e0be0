"""Type aliases and normalization for arguments that accept one value or several."""

import os
from collections.abc import Callable, Iterable
from typing import TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]
Paths: TypeAlias = StrPath | Iterable[StrPath]
Progress: TypeAlias = Callable[[str, int, int], object]


def to_string_list(value: Names) -> list[str]:
    if isinstance(value, str):
        return [value]
    # Iterating over a table or a dictionary would silently yield its column names or keys.
    if isinstance(value, bytes | dict) or hasattr(value, "columns"):
        raise TypeError(f"expected a string or a sequence of strings, not {type(value).__name__}")
    return list(value)


def to_path_list(value: Paths) -> list[StrPath]:
    return [value] if isinstance(value, str | os.PathLike) else list(value)
