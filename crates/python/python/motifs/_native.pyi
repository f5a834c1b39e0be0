from collections.abc import Mapping
from typing import TypeAlias

from motifs._arguments import Progress

__all__ = [
    "DEFAULT_ENCODER",
    "DEFAULT_MIN_CONFIDENCE",
    "VERSION",
    "MotifsError",
    "MotifsWarning",
    "bench",
    "detect",
    "embed",
    "main",
    "obfuscate",
]

_Runner: TypeAlias = tuple[int | None, Progress | None]

VERSION: str
DEFAULT_ENCODER: str
DEFAULT_MIN_CONFIDENCE: float

class MotifsError(Exception): ...
class MotifsWarning(UserWarning): ...

def main(arguments: list[str]) -> int: ...
def bench(arguments: Mapping[str, object], runner: _Runner) -> tuple[str, str, str]: ...
def detect(arguments: Mapping[str, object], runner: _Runner) -> tuple[str, str]: ...
def embed(
    texts: list[str], encoder: str, precision: str, cache_vectors: bool, runner: _Runner
) -> list[list[float]]: ...
def obfuscate(
    texts: list[str], level: str, naming: str, seed: int, vocabulary: list[str], runner: _Runner
) -> list[str]: ...
