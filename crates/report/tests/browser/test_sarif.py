import json
import os
from pathlib import Path
from urllib.parse import unquote

import jsonschema


def test_matches_sarif_schema_and_locates_anchors(run_motifs, shop, tmp_path):
    (tmp_path / "Broken.java").write_text("class Broken { int[] x = {; }")
    log = json.loads(run_motifs("detect", shop / "src", tmp_path, "--format", "sarif", cwd=shop))
    jsonschema.validate(log, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text()))

    (run,) = log["runs"]
    assert "Broken.java" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    assert len(run["results"]) >= 4
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        (location,) = result["locations"]
        physical_location = location["physicalLocation"]
        assert physical_location["artifactLocation"]["uri"].startswith("src/caf%C3%A9%20%3Cimg")
        lines = (shop / unquote(physical_location["artifactLocation"]["uri"])).read_text().splitlines()
        name = location["logicalLocations"][0]["fullyQualifiedName"].replace("$", ".").split(".")[-1]
        assert name in lines[physical_location["region"]["startLine"] - 1]
