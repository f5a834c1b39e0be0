#!/usr/bin/env bash
# Fills fuzz/corpus/ with valid inputs for each target. Needs a JDK and a built motifs binary.
set -euo pipefail
cd "$(dirname "$0")/.."
motifs=${1:-target/debug/motifs}
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
corpus=fuzz/corpus
mkdir -p $corpus/{class_file,java_source,mapping_file,model_file,obfuscation}

jobs=()
for case in tests/renaming-cases/*; do
    name=$(basename "$case")
    jobs+=("$case/src" "$temp_directory/$name" -)
    "$motifs" obfuscate "$case/src" --out "$temp_directory/$name/src" --mapping "$temp_directory/$name/mapping.txt" > /dev/null 2>&1
    cp "$temp_directory/$name/mapping.txt" "$corpus/mapping_file/$name"
done
cat > $corpus/mapping_file/r8 <<'END'
# {"id":"com.android.tools.r8.mapping","version":"2.2"}
shop.Price -> a.a:
    int[] cents -> a
    1:4:void set(int,java.lang.String):10:13 -> b
    5:5:int shop.Rate.inlined():7:7 -> b
    5:5:void set(int,java.lang.String):14 -> b
END

index=0
while IFS= read -r file; do
    index=$((index + 1))
    cp "$file" "$corpus/java_source/$index"
    cp "$file" "$corpus/obfuscation/$index"
done < <(find tests/renaming-cases* crates/corpus/starter -name '*.java')

jobs+=(examples/shop/src/main/java "$temp_directory/shop" -)
java tests/java/Batch.java "${jobs[@]}"
for directory in "$temp_directory"/*/classes; do
    find "$directory" -name '*.class' -exec cat {} + > "$corpus/class_file/$(basename "$(dirname "$directory")")"
done

# Small models, so that a mutation is more likely to change the structure than one of thousands of weights.
mkdir -p "$temp_directory/tiny/a"
echo Directory,File,DesignPattern > "$temp_directory/tiny/labels.csv"
for index in 1 2 3; do
    echo "class Builder$index { int size$index; Builder$index with() { return this; } }" > "$temp_directory/tiny/a/B$index.java"
    echo "class Singleton$index { static Singleton$index only = new Singleton$index(); }" > "$temp_directory/tiny/a/S$index.java"
    printf 'a,B%s,Builder\na,S%s,Singleton\n' $index $index >> "$temp_directory/tiny/labels.csv"
done
for detector in keywords tfidf structure hybrid; do
    "$motifs" train --corpus "$temp_directory/tiny" --detector $detector --out $corpus/model_file/$detector
done
for classifier in svm logistic mlp; do
    "$motifs" train --features fuzz/vectors.csv --classifier $classifier --out $corpus/model_file/$classifier
done
