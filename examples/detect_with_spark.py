"""Finds design patterns in many repositories with Spark.

The input is a Parquet table with one row for each file: `repository`, `path` and `content`. The
output directory gets two Parquet tables: `findings`, with one row for each instance, and
`repositories`, with the file counts or the error of each repository.
"""

import argparse
import time
from collections.abc import Iterable
from typing import Any

import motifs
from pyspark.sql import SparkSession
from pyspark.sql.functions import col, inline, when

LOCATION_FIELDS = "file: string, line: int"
RESULT_SCHEMA = f"""
    repository string, source_files int, bad_files int, error string,
    instances array<struct<
        pattern: string, anchor: string, confidence: double,
        roles: array<struct<role: string, type: string, {LOCATION_FIELDS}>>,
        evidence: array<struct<text: string, member: string, {LOCATION_FIELDS}>>
    >>
"""


def search_repository(repository: str, files: Iterable[Any], limits: argparse.Namespace) -> dict[str, Any]:
    """Returns one row of RESULT_SCHEMA. An exception is recorded in the row and does not fail the job."""
    deadline = time.monotonic() + limits.max_seconds

    def check_deadline(*_progress: object) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError(f"the search exceeded {limits.max_seconds} seconds")

    try:
        sources = collect_sources(files, limits.max_megabytes)
        # Spark already runs one task on each core.
        findings = motifs.detect(sources, threads=1, progress=check_deadline)
    except Exception as error:
        return {"repository": repository, "error": f"{type(error).__name__}: {error}"}
    counts = {name: findings.summary[name] for name in ("source_files", "bad_files")}
    return {"repository": repository, "instances": findings.instances, **counts}


def collect_sources(files: Iterable[Any], max_megabytes: float) -> dict[str, str]:
    sources: dict[str, str] = {}
    total_bytes = 0
    for file in files:
        if file.content is None:
            continue
        text = file.content.decode(errors="replace")
        if sources.setdefault(file.path, text) != text:
            raise ValueError(f"the repository has two different files at {file.path}")
        total_bytes += len(file.content)
        if total_bytes > max_megabytes * 1e6:
            raise ValueError(f"the repository has over {max_megabytes} MB of Java")
    return sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("out")
    parser.add_argument("--max-megabytes", type=float, default=200, help="of Java in one repository")
    parser.add_argument("--max-seconds", type=float, default=600, help="for one repository")
    arguments = parser.parse_args()

    spark = SparkSession.builder.appName("motifs detect").getOrCreate()
    # Other files keep their row but lose their content, so that a repository without Java is reported.
    java = when(col("path").endswith(".java"), col("content").cast("binary")).alias("content")
    files = spark.read.parquet(arguments.table).select(col("repository").cast("string"), "path", java)
    rows = files.rdd.groupBy(lambda file: file.repository).map(
        lambda group: search_repository(group[0], group[1], arguments)
    )
    results = spark.createDataFrame(rows, RESULT_SCHEMA).persist()
    results.select("repository", inline("instances")).write.parquet(f"{arguments.out}/findings")
    results.drop("instances").write.parquet(f"{arguments.out}/repositories")
    spark.stop()


if __name__ == "__main__":
    main()
