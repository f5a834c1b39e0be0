#!/usr/bin/env bash
# Lints all Python in the repository, and type-checks all but its tests.
set -euo pipefail

pip install --quiet ruff==0.17.9 mypy==2.5.0
ruff check .
ruff format --check .
# Scripts in different directories may share a name, so each directory is checked as its own program.
git ls-files '*.py' | grep -Ev '(^|/)(test_[^/]*|conftest)\.py$' | xargs dirname | sort -u |
    while read -r directory; do
        mypy --exclude '(^|/)(test_[^/]*|conftest)\.py$' "$directory"
    done
