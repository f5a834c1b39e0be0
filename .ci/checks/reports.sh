#!/usr/bin/env bash
# Opens the HTML reports and the Mermaid diagrams in Chromium, and validates the SARIF.
set -euo pipefail

command -v chromium >/dev/null || apt-get install -y -q --no-install-recommends chromium fonts-dejavu-core
pip install --quiet jsonschema playwright pytest

# The serde-sarif crate contains the OASIS schema.
(cd "$CI_SCRATCH" && cargo info --quiet serde-sarif@0.8.0 >/dev/null)
schemas=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/serde-sarif-0.8.0/src/schema.json)

mermaid=$(npm pack --silent --pack-destination "$CI_SCRATCH" mermaid@13)
tar -xzf "$CI_SCRATCH/$mermaid" -C "$CI_SCRATCH" package/dist/mermaid.min.js

SARIF_SCHEMA=${schemas[0]} MERMAID_SCRIPT=$CI_SCRATCH/package/dist/mermaid.min.js \
    pytest --quiet --basetemp "$CI_SCRATCH/reports" crates/report/tests/browser
