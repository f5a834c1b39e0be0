#!/usr/bin/env bash
# Guava gives the same findings as source, as a JAR, and after ProGuard.
set -euo pipefail

apt-get install -y -q --no-install-recommends dpkg-dev libguava-java proguard-cli >/dev/null
work_directory=$CI_SCRATCH/detect
mkdir -p "$work_directory"
(cd "$work_directory" && apt-get source -qq guava-libraries >/dev/null)
# Debian's ProGuard cannot read the classes of Java 17.
micromamba create -y -q -p "$work_directory/jdk11" -c conda-forge openjdk=11

python .ci/checks/detect_agreement.py target/debug/motifs /usr/share/java/guava.jar \
    --source "$work_directory"/guava-libraries-*/{guava,futures/failureaccess}/src \
    --jmods "$work_directory/jdk11/lib/jvm/jmods" --temp-directory "$work_directory"
