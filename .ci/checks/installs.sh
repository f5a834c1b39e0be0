#!/usr/bin/env bash
# Runs the README's first command, and installs the last commit with cargo, with pip and as a wheel.
# The wheel is then tested in CI's environment, where it stays for the manual's examples.
set -euo pipefail

checkout=$PWD
snapshot=$CI_SCRATCH/motifs
export CARGO_BUILD_BUILD_DIR=$CI_SCRATCH/build

# Runs `bench` and `detect` with the installed executable $1, outside the checkout.
test_installation() (
    cd "$(mktemp -d -p "$CI_SCRATCH")"
    cp -r "$checkout/examples/shop" shop
    "$1" bench --level paper --out results
    test -s results/report.html
    "$1" detect shop --format json > findings.json
    grep -q shop.PriceListener findings.json
)

# Three optimised builds would take most of CI's time, so the snapshot optimises only the numeric crates.
git archive --prefix motifs/ HEAD | tar -x -C "$CI_SCRATCH"
cd "$snapshot"
sed -i 's/^lto = .*/opt-level = 0/' Cargo.toml
printf '[profile.release.package.%s]\nopt-level = 2\n' motifs-embed motifs-learn sha2 gemm-f64 >> Cargo.toml

# A new repository, since pip cannot clone a shallow one, as CI's checkout may be.
git init --quiet --initial-branch main
git add --all --force
git -c user.name=CI -c user.email= commit --quiet --message Snapshot
REPOSITORY=file://$snapshot

cargo run --release -- bench

cd "$CI_SCRATCH"
cargo install --locked --git "$REPOSITORY" motifs-cli --root cargo-root
test_installation "$CI_SCRATCH/cargo-root/bin/motifs"

python3 -m venv git-venv
(
    source git-venv/bin/activate
    pip install "git+$REPOSITORY"
)
test_installation "$CI_SCRATCH/git-venv/bin/motifs"

pip wheel --wheel-dir wheels "git+$REPOSITORY"
[[ $(ls wheels) == motifs-*-abi3-*.whl ]]
python3 -m venv --without-pip wheel-venv
pip --python wheel-venv install --no-index wheels/*.whl
test_installation "$CI_SCRATCH/wheel-venv/bin/motifs"

pip install --quiet --no-compile wheels/*.whl mypy pandas pyarrow pyspark pytest scikit-learn
cd "$checkout"
python -m pytest --quiet --basetemp "$CI_SCRATCH/python" crates/python/tests
