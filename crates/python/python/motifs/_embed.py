import os
from collections.abc import Iterable
from typing import overload

from motifs import _native
from motifs._arguments import Progress, StrPath, to_string_list


@overload
def embed(  # type: ignore[overload-overlap]
    source: str,
    encoder: StrPath = ...,
    *,
    precision: str = ...,
    cache: bool = ...,
    threads: int | None = ...,
    progress: Progress | None = ...,
) -> list[float]: ...
@overload
def embed(
    source: Iterable[str],
    encoder: StrPath = ...,
    *,
    precision: str = ...,
    cache: bool = ...,
    threads: int | None = ...,
    progress: Progress | None = ...,
) -> list[list[float]]: ...
def embed(
    source: str | Iterable[str],
    encoder: StrPath = _native.DEFAULT_ENCODER,
    *,
    precision: str = "f32",
    cache: bool = True,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[float] | list[list[float]]:
    """Returns the embedding of `source`, or one embedding for each text if it is an iterable.

    `encoder` is a Hugging Face name or a directory. Each call loads it, so pass all texts at once.
    `precision` is `f32` or `reduced`. If `cache` is false, the disk cache is neither read nor written.
    """
    runner = (threads, progress)
    vectors = _native.embed(to_string_list(source), os.fspath(encoder), precision, cache, runner)
    return vectors[0] if isinstance(source, str) else vectors
