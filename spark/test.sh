#!/usr/bin/env bash
# Runs the Spark job on local Spark, and compares it with `hapax sudoku dedupe`.
# Needs Go and micromamba. Set SPARK_ENV to a folder to keep the installed packages there.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

packages=$(realpath -m "${SPARK_ENV:-$work/packages}")
if [ ! -x "$packages/bin/spark-submit" ]; then
  micromamba create -y -q -p "$packages" --override-channels -c conda-forge pyspark=4 openjdk=17
fi
export PATH="$work:$packages/bin:$PATH" JAVA_HOME="$packages/lib/jvm" SPARK_LOCAL_IP=127.0.0.1
cd "$work"
CGO_ENABLED=0 go build -C "$root" -o "$work/hapax" ./cmd/hapax

job() {
  rm -rf out
  spark-submit --master 'local[2]' --conf spark.driver.host=127.0.0.1 --conf spark.ui.enabled=false \
    --conf spark.local.dir="$work" "$root/spark/dedupe.py" out "$@" >log 2>&1
}

keeps_the_same() {
  job --partitions 3 "$@" || { cat log; exit 1; }
  hapax sudoku dedupe "$@" | tr -d '\r' | grep '^[^#]' | diff - <(cat out/part-*)
  echo "ok: the same records from $*"
}

refuses() {
  if job "$1" || [ -e out/_SUCCESS ] || ! grep -q "$2" log; then
    cat log
    echo "$1 should fail with: $2"
    exit 1
  fi
  echo "ok: refused $1"
}

# Thousands of classes, spread over the partitions: each of the bank's puzzles
# with one cell made blank, and then disguises of those.
hapax sudoku convert --to line "$root/examples/bank.csv" |
  awk '{ for (i = 1; i <= 81; i++) print substr($0, 1, i - 1) "." substr($0, i + 1) }' >all.txt
{ echo '# the odd lines'; echo; awk 'NR % 2' all.txt; } >first.txt
hapax sudoku shuffle --seed 1 all.txt -o second.txt.gz
keeps_the_same first.txt second.txt.gz

{ printf 'id,puzzle,setter\r\n'; hapax sudoku shuffle --seed 2 all.txt | awk '{ printf "%d,%s,Zoë\r\n", NR, $0 }'; } >rated.csv
keeps_the_same rated.csv

sed '500s/.$//' first.txt >damaged.txt
refuses damaged.txt 'found 80 cells'
hapax sudoku convert --to grid "$root/examples/puzzles.txt" >grids.txt
refuses grids.txt 'one line with one puzzle'
hapax sudoku solve "$root/examples/puzzles.txt" | paste -d '\n' <(hapax sudoku convert --to line "$root/examples/puzzles.txt") - >answered.txt
refuses answered.txt 'one line with one puzzle'
