#!/usr/bin/env bash
# Lints every JavaScript file that javascript/exempt.txt does not list, and type-checks all but the tests.
set -euo pipefail

config=$PWD/.ci/checks/javascript
copy=$(mktemp -d -p "$CI_SCRATCH")
mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard '*.js' '*.mjs' '*.cjs')

# The checks run on a copy, which keeps node_modules out of the repository.
cp --parents "${files[@]}" "$copy"
cp "$config/package.json" "$copy"
cd "$copy"
npm install --loglevel error --engine-strict --no-audit --no-fund --no-package-lock

linted=() report_scripts=() node_scripts=()
for file in "${files[@]}"; do
    if grep -qxF "$file" "$config/exempt.txt"; then
        # tsc still reads the declarations in an exempt file, which other scripts use.
        sed -i '1i // @ts-nocheck' "$file"
    else
        linted+=("$file")
    fi
    case /$file in
        */test/* | */tests/* | *.test.* | *.spec.*) ;;
        /crates/report/assets/*.js) report_scripts+=("$file") ;;
        *) node_scripts+=("$file") ;;
    esac
done

npx eslint --config .ci/checks/javascript/eslint.config.mjs --max-warnings 0 "${linted[@]}"
tsc=(npx tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target esnext)
"${tsc[@]}" --lib esnext,dom --moduleDetection legacy "${report_scripts[@]}"
"${tsc[@]}" --lib esnext --module nodenext --types node "${node_scripts[@]}"
