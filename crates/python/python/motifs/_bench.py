import copy
import csv
import functools
import io
import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from motifs import _native
from motifs._arguments import Names, Progress, StrPath, to_string_list


class Detector(Protocol):
    """A classifier with `fit` and `predict` methods over texts, such as a scikit-learn pipeline."""

    def fit(self, texts: list[str], labels: list[str], /) -> object: ...

    def predict(self, texts: list[str], /) -> Iterable[object]: ...


Choice: TypeAlias = str | Detector | Callable[[], Detector]


@dataclass(frozen=True, repr=False)
class Results:
    """The result of `bench`. Each list of rows loads into `pandas.DataFrame`."""

    details: dict[str, Any]
    """The contents of `results.json`."""
    predictions: list[dict[str, Any]]
    """The rows of `predictions.csv`."""
    text: str
    """The text output of `motifs bench`."""

    @property
    def scores(self) -> list[dict[str, Any]]:
        """One flat row for each detector, split and level, with metrics pooled over all folds."""
        return [
            {key: score[key] for key in ("detector", "split", "level")}
            | score["pooled"]
            | {f"f1_{end}": score["f1_interval"][end] for end in ("low", "high")}
            | {key: (score["versus_original"] or {}).get(key) for key in ("retained", "flipped")}
            for score in self.details["scores"]
        ]

    def __repr__(self) -> str:
        return self.text


def bench(
    detectors: Choice | Iterable[Choice] | Mapping[str, Choice] = (),
    *,
    corpus: StrPath | None = None,
    test_set: StrPath | None = None,
    encoding: str = "UTF-8",
    levels: Names = (),
    splits: Names = (),
    encoder: StrPath | None = None,
    seed: int = 0,
    out: StrPath | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Results:
    """Trains detectors on original files, and tests them on held-out files at each level.

    A detector is a built-in one's name, an untrained object with `fit` and `predict`, or a class or
    factory function. Each fold gets a deep copy or a new object. Dictionary keys are detector names.
    The other options and their defaults are those of `motifs bench`.
    """
    arguments = {
        "detectors": [(name, _create_trainer(name, choice)) for name, choice in _name_detectors(detectors)],
        "corpus": corpus,
        "test_set": test_set,
        "encoding": encoding,
        "levels": to_string_list(levels),
        "splits": to_string_list(splits),
        "encoder": None if encoder is None else os.fspath(encoder),
        "seed": seed,
        "out": out,
    }
    details, table, text = _native.bench(arguments, (threads, progress))
    rows = csv.DictReader(io.StringIO(table, newline=""))
    return Results(json.loads(details), [row | {"fold": int(row["fold"])} for row in rows], text)


def _name_detectors(detectors: Any) -> list[tuple[str, Any]]:
    if isinstance(detectors, Mapping):
        return list(detectors.items())
    is_single = isinstance(detectors, str) or hasattr(detectors, "fit") or not isinstance(detectors, Iterable)
    return [
        (choice if isinstance(choice, str) else getattr(choice, "__name__", type(choice).__name__), choice)
        for choice in ([detectors] if is_single else detectors)
    ]


def _create_trainer(name: str, choice: Any) -> Callable[..., Any] | None:
    """Returns a `train(texts, labels)` function that returns `predict(texts)`, or None for a built-in."""
    if isinstance(choice, str):
        if choice != name:
            raise ValueError(f"the built-in detector {choice!r} cannot be renamed to {name!r}")
        return None
    if hasattr(choice, "fit") and hasattr(choice, "predict") and not isinstance(choice, type):
        choice = functools.partial(copy.deepcopy, choice)
    elif not callable(choice):
        raise TypeError(f"the detector {name} needs the methods fit and predict")

    def train(texts: list[str], labels: list[str]) -> Callable[[list[str]], list[str]]:
        detector = choice()
        detector.fit(texts, labels)
        return lambda texts: [str(label) for label in detector.predict(texts)]

    return train
