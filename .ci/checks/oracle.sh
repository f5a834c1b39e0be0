#!/usr/bin/env bash
# Obfuscated code compiles to the same bytecode: the renaming cases, those that need Java 25, and JUnit 4.
set -euo pipefail
work=$CI_SCRATCH/oracle
mkdir -p "$work"

apt-get install -y -qq --no-install-recommends libhamcrest-java proguard-cli > /dev/null
(cd "$work" && apt-get source -qq junit4 > /dev/null)
micromamba create -y -q -p "$work/jdk25" -c conda-forge openjdk=25

target/debug/xtask oracle --cases tests/renaming-cases-25 --jdk "$work/jdk25/lib/jvm"
target/debug/xtask oracle "$work"/junit4-*/src/main/java --classpath /usr/share/java/hamcrest.jar --proguard
