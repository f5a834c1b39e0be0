import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from motifs import _native
from motifs._arguments import Names, Paths, Progress, StrPath, to_path_list, to_string_list


@dataclass(frozen=True, repr=False)
class Findings:
    """The result of `detect`. Each list of rows loads into `pandas.DataFrame`."""

    instances: list[dict[str, Any]]
    """As in `motifs detect --format json`: pattern, anchor, confidence, roles and evidence."""
    summary: dict[str, Any]
    """The file counts, and the `problems` of the files that could not be read."""
    text: str
    """The text output of `motifs detect`."""

    @property
    def roles(self) -> list[dict[str, Any]]:
        """One flat row for each participant of each instance."""
        return self._flatten_rows("roles")

    @property
    def evidence(self) -> list[dict[str, Any]]:
        """One flat row for each piece of evidence of each instance."""
        return self._flatten_rows("evidence")

    def _flatten_rows(self, field_name: str) -> list[dict[str, Any]]:
        return [
            {key: instance[key] for key in ("pattern", "anchor", "confidence")} | row
            for instance in self.instances
            for row in instance[field_name]
        ]

    def __repr__(self) -> str:
        return self.text


def detect(
    paths: Paths | Mapping[str, str],
    *,
    patterns: Names = (),
    min_confidence: float = _native.DEFAULT_MIN_CONFIDENCE,
    include: Names = (),
    exclude: Names = (),
    tests: bool = False,
    dependencies: bool = False,
    classpath: Paths = (),
    mapping: StrPath | None = None,
    encoding: str = "UTF-8",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Finds design patterns in one program.

    `paths` are source files, class files, archives and directories, or else a dictionary from file name
    to Java text. The options are those of `motifs detect`. An invalid file is listed in the summary.
    Raises `MotifsError` if the input contains no Java.
    """
    arguments = {
        "paths": [] if isinstance(paths, Mapping) else to_path_list(paths),
        "sources": list(paths.items()) if isinstance(paths, Mapping) else None,
        "patterns": to_string_list(patterns),
        "min_confidence": min_confidence,
        "include": to_string_list(include),
        "exclude": to_string_list(exclude),
        "tests": tests,
        "dependencies": dependencies,
        "classpath": to_path_list(classpath),
        "mapping": mapping,
        "encoding": encoding,
    }
    serialized, text = _native.detect(arguments, (threads, progress))
    findings = json.loads(serialized)
    return Findings(findings["instances"], findings["summary"], text)
