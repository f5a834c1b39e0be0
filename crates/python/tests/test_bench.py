import json
import threading
from typing import ClassVar

import motifs
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


class Memorizer:
    """Predicts the correct label only for texts that this object was trained on, in any fold."""

    def __init__(self):
        self.known = {}

    def fit(self, texts, labels):
        self.known.update(zip(texts, labels, strict=True))

    def predict(self, texts):
        return [self.known.get(text, "Unknown") for text in texts]


def test_runs_scikit_learn_pipeline_with_built_in_detector(tmp_path):
    pipeline = make_pipeline(TfidfVectorizer(), MultinomialNB())
    results = motifs.bench([pipeline, "keywords"], levels="paper", out=tmp_path)

    scores = pd.DataFrame(results.scores).set_index(["detector", "level"])
    assert scores.f1["Pipeline", "original"] > 0.1
    assert scores.f1["keywords", "paper"] < scores.f1["keywords", "original"]
    predictions = pd.DataFrame(results.predictions)
    accuracy = (
        (predictions.label == predictions.predicted).groupby([predictions.detector, predictions.level]).mean()
    )
    assert accuracy.to_dict() == pytest.approx(scores.accuracy.to_dict())

    assert json.loads((tmp_path / "results.json").read_text()) == results.details
    assert pd.read_csv(tmp_path / "predictions.csv").equals(predictions)
    assert "Pipeline" in (tmp_path / "report.html").read_text() and "Pipeline" in str(results)


def test_isolates_detector_state_between_folds():
    detector = Memorizer()
    results = motifs.bench({"object": detector, "class": Memorizer}, levels="original")
    assert {(row["detector"], row["predicted"]) for row in results.predictions} == {
        ("object", "Unknown"),
        ("class", "Unknown"),
    }
    assert detector.known == {}


def test_runs_fit_on_calling_thread_and_allows_reentrant_calls():
    class Augmenting(Memorizer):
        threads: ClassVar = []

        def fit(self, texts, labels):
            self.threads.append(threading.current_thread())
            super().fit(motifs.obfuscate(texts, threads=1), labels)

    motifs.bench(Augmenting(), levels="original", threads=1)
    assert Augmenting.threads == [threading.current_thread()] * 5


def test_propagates_detector_exception_with_traceback():
    class Broken(Memorizer):
        def predict(self, texts):
            raise ZeroDivisionError("mine")

    with pytest.raises(ZeroDivisionError, match="mine") as caught:
        motifs.bench(Broken, levels="original")
    assert caught.traceback[-1].name == "predict"


@pytest.mark.parametrize(
    ("predict", "message"),
    [(lambda texts: ["Unknown"], "1 labels for"), (lambda texts: ["Nonsense"] * len(texts), "Nonsense")],
)
def test_rejects_invalid_predictions(predict, message):
    detector = Memorizer()
    detector.predict = predict
    with pytest.raises(ValueError, match=message):
        motifs.bench(detector, levels="original")


def test_rejects_invalid_detector():
    with pytest.raises(ValueError, match="tfidf"):
        motifs.bench("tf-idf")
    with pytest.raises(TypeError, match="fit and predict"):
        motifs.bench(object())
