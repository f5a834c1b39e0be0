#!/usr/bin/env bash
# Fuzzes the named targets in sequence, each for FUZZ_SECONDS, and continues after a failure.
# Fails if fuzz/artifacts/ then contains an input that crashed, hung or ran out of memory.
set -euo pipefail
cd "$(dirname "$0")"
host=$(rustc --print host-tuple)

# No sanitizer, as the code under test is safe Rust. Naming the target keeps these flags off build scripts.
RUSTFLAGS='-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table
    -Cllvm-args=-sanitizer-coverage-trace-compares'
RUSTFLAGS=${RUSTFLAGS//$'\n'/} cargo build --target "$host"

# The same stack as the motifs command has.
export RUST_MIN_STACK=$((64 << 20)) RAYON_NUM_THREADS=1
ulimit -s $((RUST_MIN_STACK >> 10))
mkdir -p artifacts
# The entropic schedule would take most of the time of a short run.
for target in "$@"; do
    "target/$host/debug/$target" "corpus/$target" -artifact_prefix="artifacts/$target-" \
        -max_total_time="${FUZZ_SECONDS:-600}" -timeout=20 -entropic=0 \
        -fork=1 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 || true
done
! find artifacts -type f | grep .
