from collections.abc import Iterable
from typing import overload

from motifs import _native
from motifs._arguments import Names, Progress, to_string_list


@overload
def obfuscate(  # type: ignore[overload-overlap]
    source: str,
    level: str = ...,
    *,
    naming: str = ...,
    seed: int = ...,
    suggest: Names = ...,
    threads: int | None = ...,
    progress: Progress | None = ...,
) -> str: ...
@overload
def obfuscate(
    source: Iterable[str],
    level: str = ...,
    *,
    naming: str = ...,
    seed: int = ...,
    suggest: Names = ...,
    threads: int | None = ...,
    progress: Progress | None = ...,
) -> list[str]: ...
def obfuscate(
    source: str | Iterable[str],
    level: str = "paper",
    *,
    naming: str = "short",
    seed: int = 0,
    suggest: Names = (),
    threads: int | None = None,
    progress: Progress | None = None,
) -> str | list[str]:
    """Obfuscates the text of one Java file, or of many in parallel. Each is resolved in isolation.

    `level` and `naming` are those of `motifs obfuscate`. `suggest` lists the decoy words that level
    `misleading` inserts, starting with the decoy label.
    """
    runner = (threads, progress)
    texts = _native.obfuscate(to_string_list(source), level, naming, seed, to_string_list(suggest), runner)
    return texts[0] if isinstance(source, str) else texts
