#!/usr/bin/env bash
# Compares `motifs embed` with PyTorch, whose CPU build from conda-forge is a fraction of PyPI's size.
set -euo pipefail

torch="$CI_SCRATCH/torch"
micromamba create --yes --quiet --prefix "$torch" --channel conda-forge python=3.13 pip pytorch-cpu=2.14
"$torch/bin/pip" install --quiet --no-compile pytest transformers==5.27.1
PATH="$PWD/target/debug:$PATH" "$torch/bin/python" -m pytest --quiet --basetemp "$CI_SCRATCH/encoder" crates/embed/tests
