"""Cross-validate one of the paper's classifiers with scikit-learn, on an embedding table.

Prints the seconds spent fitting the five folds or, with --predictions, one letter per row:
the held-out prediction, where A is the first label in sorted order.
"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("classifier", choices=["svm", "logistic", "mlp"])
    parser.add_argument("--seed", type=int, default=0, help="the MLP's random_state")
    parser.add_argument("--predictions", action="store_true")
    arguments = parser.parse_args()

    with arguments.table.open(newline="", encoding="utf-8") as table:
        rows = list(csv.reader(table))[1:]
    vectors = np.array([row[3:] for row in rows], dtype=np.float64)
    _, labels = np.unique([row[2] for row in rows], return_inverse=True)
    model = {
        "svm": SVC(),
        "logistic": LogisticRegression(),
        "mlp": MLPClassifier(max_iter=1000, random_state=arguments.seed),
    }[arguments.classifier]

    seconds = 0.0
    predicted = np.zeros_like(labels)
    for train, test in KFold(5, shuffle=True, random_state=42).split(vectors):
        inputs, targets = vectors[train], labels[train]
        start = time.perf_counter()
        model.fit(inputs, targets)
        seconds += time.perf_counter() - start
        predicted[test] = model.predict(vectors[test])

    if arguments.predictions:
        print("".join(chr(ord("A") + label) for label in predicted))
    else:
        print(f"{seconds:.4f}")


if __name__ == "__main__":
    main()
