#!/usr/bin/env bash
# Runs the benchmark on the scikit-learn example, with the command from the manual.
set -euo pipefail

pip install --quiet scikit-learn==1.9.1
PATH="$PWD/target/debug:$PATH"
mkdir "$CI_SCRATCH/outside-detector"
cp -r examples "$CI_SCRATCH/outside-detector"
cd "$CI_SCRATCH/outside-detector"

motifs bench --detector-cmd mine="python3 examples/sklearn_detector.py" --out results
python3 - <<'PYTHON'
import json

with open("results/results.json") as file:
    scores = json.load(file)["scores"]
f1 = {score["level"]: score["pooled"]["f1"] for score in scores if score["detector"] == "mine"}
assert f1["original"] > 0.3 and f1["paper"] < f1["original"], f1
PYTHON
