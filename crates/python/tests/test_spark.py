import os
import subprocess
import sys
from pathlib import Path

import motifs
import pandas as pd

ROOT = Path(__file__).parents[3]


def test_completes_job_despite_invalid_repositories(shop_sources, tmp_path):
    files = [
        (name, path, text.encode()) for name in ("shop", "damaged") for path, text in shop_sources.items()
    ]
    files += [
        ("damaged", "Broken.java", b"class { \xe9 ((("),
        ("prose", "README.md", b"No Java here"),
        ("huge", "A.java", b" " * 2_000_000),
        ("twice", "A.java", b"class A {}"),
        ("twice", "A.java", b"class B {}"),
        (None, None, None),
    ]
    pd.DataFrame(files, columns=["repository", "path", "content"]).to_parquet(tmp_path / "files.parquet")
    (tmp_path / "examples").symlink_to(ROOT / "examples")

    submit = "spark-submit --master 'local[2]' examples/detect_with_spark.py files.parquet patterns"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"}
    subprocess.run(f"{submit} --max-megabytes 1", shell=True, cwd=tmp_path, env=environment, check=True)

    repositories = pd.read_parquet(tmp_path / "patterns/repositories").set_index("repository")
    assert len(repositories) == 6
    assert repositories.bad_files.dropna().to_dict() == {"shop": 0, "damaged": 1}
    for name, cause in [("prose", "Java"), ("huge", "over 1.0 MB"), ("twice", "two different files")]:
        assert cause in repositories.error[name]

    findings = pd.read_parquet(tmp_path / "patterns/findings")
    expected = motifs.detect(shop_sources).instances
    assert expected
    for name in ("shop", "damaged"):
        rows = findings[findings.repository == name].drop(columns="repository").to_dict("records")
        assert [row | {part: list(row[part]) for part in ("roles", "evidence")} for row in rows] == expected
