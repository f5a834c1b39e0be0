"""An external detector for `motifs bench --detector-cmd`. See docs/outside-detectors.md."""

import json
import sys

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

lines = [json.loads(line) for line in sys.stdin]
train = [line for line in lines if line["role"] == "train"]
test = [line for line in lines if line["role"] == "test"]
model = make_pipeline(TfidfVectorizer(token_pattern="[A-Z]?[a-z]+", lowercase=False), LinearSVC())
model.fit([line["text"] for line in train], [line["label"] for line in train])
for line, label in zip(test, model.predict([line["text"] for line in test]), strict=True):
    print(json.dumps({"id": line["id"], "label": label}))
