"""Measures how far `motifs detect` agrees on a JAR, its source, and the JAR after ProGuard."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

# Maps (pattern, anchor) to (confidence, roles).
Findings = dict[tuple[str, str], tuple[float, list[tuple[str, str]]]]

KEPT_ATTRIBUTES = "Signature,InnerClasses,EnclosingMethod"


def run_detect(motifs: Path, *arguments: Path | str) -> Findings:
    output = subprocess.check_output([motifs, "detect", "--quiet", "--format", "json", *arguments])
    return {
        (instance["pattern"], instance["anchor"]): (
            instance["confidence"],
            sorted((role["role"], role["type"]) for role in instance["roles"]),
        )
        for instance in json.loads(output)["instances"]
    }


def run_proguard(jar: Path, jmods: Path, out: Path, *options: str) -> list[Path | str]:
    """Renames everything in the JAR. Returns the arguments with which `detect` reads the result."""
    renamed, mapping = out.with_suffix(".jar"), out.with_suffix(".txt")
    renamed.unlink(missing_ok=True)
    command: list[Path | str] = ["proguard", "-injars", jar, "-outjars", renamed, "-printmapping", mapping]
    for module in ["java.base", "java.logging"]:
        command += ["-libraryjars", jmods / f"{module}.jmod"]
    command += ["-dontshrink", "-dontoptimize", "-dontwarn", "-dontnote", *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return [renamed, "--mapping", mapping]


def check_agreement(title: str, agreeing_count: int, total: int, required: float) -> bool:
    print(f"{title}: {agreeing_count} of {total} ({agreeing_count / total:.1%}), required {required:.0%}")
    return agreeing_count >= required * total


def print_differences(jar: Findings, other: Findings) -> None:
    for pattern, anchor in sorted(jar.keys() ^ other.keys()):
        print(f"  {'lost' if (pattern, anchor) in jar else 'gained'} {pattern} {anchor}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motifs", type=Path)
    parser.add_argument("jar", type=Path)
    parser.add_argument("--source", type=Path, nargs="+", required=True)
    parser.add_argument("--jmods", type=Path, required=True, help="of a JDK that ProGuard can read")
    parser.add_argument("--temp-directory", type=Path, required=True)
    args = parser.parse_args()

    jar = run_detect(args.motifs, args.jar)
    source = run_detect(args.motifs, *args.source)
    renamed = run_detect(
        args.motifs,
        *run_proguard(
            args.jar, args.jmods, args.temp_directory / "renamed", "-keepattributes", KEPT_ATTRIBUTES
        ),
    )
    stripped = run_detect(args.motifs, *run_proguard(args.jar, args.jmods, args.temp_directory / "stripped"))

    identical = sum(renamed.get(key) == finding for key, finding in jar.items())
    passed = check_agreement("Identical after ProGuard", identical, len(jar | renamed), 1.0)
    print_differences(jar, renamed)
    passed &= check_agreement(
        "Surviving without attributes", len(jar.keys() & stripped.keys()), len(jar), 0.9
    )
    print_differences(jar, stripped)
    passed &= check_agreement(
        "In both source and JAR", len(jar.keys() & source.keys()), len(jar | source), 0.95
    )
    print_differences(jar, source)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
