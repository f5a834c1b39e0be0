#!/usr/bin/env bash
# A Maven project with two modules, resources, a service file and Lombok builds, passes its test and
# runs after obfuscation, and ReTrace reads a stack trace of it with our mapping.
set -euo pipefail

apt-get install -y -qq --no-install-recommends libproguard-java liblombok-java junit4 libsurefire-java \
    libmaven-{compiler,dependency,jar,resources}-plugin-java > /dev/null
work=$CI_SCRATCH/obfuscate
rm -rf "$work"
mkdir -p "$work/.m2"
cp -r tests/bakery "$work/bakery"
PATH=$PWD/target/debug:$PATH

# Maven takes its plugins and the libraries from Debian's packages.
echo '<settings><localRepository>/usr/share/maven-repo</localRepository><offline>true</offline></settings>' \
    > "$work/.m2/settings.xml"
export MAVEN_OPTS="-Duser.home=$work -XX:TieredStopAtLevel=1"

cd "$work/bakery/core"
mvn --quiet dependency:build-classpath -Dmdep.outputFile=classpath.txt
motifs obfuscate . --out ../nameless --classpath "$(cat classpath.txt)"
grep -q lombok classpath.txt
rm -r classpath.txt ../nameless*
cd "$work"

motifs obfuscate bakery --out out --mapping mapping.txt
mvn --batch-mode --quiet --file out/pom.xml package
grep -rq 'Tests run: 1, Failures: 0, Errors: 0' out/core/target/surefire-reports

run=(java -cp out/app/target/app-1.jar:out/core/target/core-1.jar org.bakery.till.Till)
"${run[@]}" | diff bakery/expected.txt -

if "${run[@]}" no-such-file > /dev/null 2> trace.txt || grep Shelf trace.txt; then
    echo "expected a stack trace without the original names" >&2
    exit 1
fi
java -cp /usr/share/java/retrace.jar:/usr/share/java/proguard.jar proguard.retrace.ReTrace \
    mapping.txt trace.txt | grep -E 'org\.bakery\.stock\.Shelf\.caption\(.*:11\)'
