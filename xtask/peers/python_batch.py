"""Obfuscate DPD_Att through the Python package, and print the seconds from first read to last write."""

import argparse
import csv
import time
from pathlib import Path

import motifs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()

    start = time.perf_counter()
    files = arguments.corpus / "DPD_Att"
    with (arguments.corpus / "DPD_Att.csv").open(newline="", encoding="utf-8") as table:
        paths = [files / row["Directory"] / f"{row['File']}.java" for row in csv.DictReader(table)]
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in paths]
    arguments.out.mkdir()
    for index, text in enumerate(motifs.obfuscate(texts, "paper")):
        (arguments.out / f"{index}.java").write_text(text, encoding="utf-8")
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
