#!/usr/bin/env bash
# Programs that reach names through libraries behave the same after obfuscation, whether or not
# Motifs is given those libraries.
set -euo pipefail

apt-get install -y -qq --no-install-recommends junit5 libaspectj-java libgoogle-gson-java \
    libhibernate-validator-java libjackson2-databind-java liblombok-java libspring-context-java \
    libyaml-snake-java > /dev/null

check=(python3 "$MOTIFS_DATA/../tools/check_renaming.py" target/debug/motifs tests/framework-cases)
"${check[@]}"
"${check[@]}" --no-classpath
