"""Compares `motifs embed` with the 1,045 CodeT5+ vectors that the DPD_Att authors published.

Exits with status 1 unless every file's cosine reaches 0.9999.
"""

import argparse
import csv
import math
import subprocess
import sys
import tempfile
from pathlib import Path

MIN_COSINE = 0.9999
TABLES = {
    "dpd-att": "paper-models/support-vectors.csv",
    "dpd-att-obfuscated": "dpd-att-obfuscated/obf_classifier_34.csv",
}


def read_table(path: Path) -> list[tuple[str, list[float]]]:
    with path.open(newline="", encoding="utf-8") as table:
        rows = list(csv.reader(table))[1:]
    return [(f"{row[0]}/{row[1]}", [float(value) for value in row[3:]]) for row in rows]


def compute_cosine(first: list[float], second: list[float]) -> float:
    product = sum(a * b for a, b in zip(first, second, strict=True))
    return product / math.hypot(*first) / math.hypot(*second)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory that contains dpd-att and paper-models")
    parser.add_argument("--encoder", default="Salesforce/codet5p-110m-embedding")
    parser.add_argument("--motifs", default="motifs", help="the command to check")
    arguments = parser.parse_args()

    cosines = {}
    with tempfile.TemporaryDirectory() as temp_directory:
        output_path = Path(temp_directory, "vectors.csv")
        for corpus, table in TABLES.items():
            command = [arguments.motifs, "embed", "--corpus", arguments.data / corpus]
            subprocess.run([*command, "--encoder", arguments.encoder, "--out", output_path], check=True)
            actual_rows, expected_rows = read_table(output_path), read_table(arguments.data / table)
            # The test set's table has obfuscated names, so its rows are paired by index.
            if corpus == "dpd-att":
                by_name = dict(actual_rows)
                actual_rows = [(name, by_name[name]) for name, _ in expected_rows]
            for (name, vector), (_, expected) in zip(actual_rows, expected_rows, strict=True):
                cosines[f"{corpus}/{name}"] = compute_cosine(vector, expected)

    failures = [name for name, value in cosines.items() if not value >= MIN_COSINE]
    for name in failures:
        print(f"{cosines[name]:.6f} {name}")
    print(
        f"{len(cosines) - len(failures)} of {len(cosines)} match; lowest cosine {min(cosines.values()):.6f}"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
