"""Keep the first of each class of equivalent puzzles, as `hapax sudoku dedupe` does.

    spark-submit dedupe.py OUTPUT_FOLDER FILE...

The files are UTF-8 text with one record a line: 81 cells, alone or among other
fields. Blank lines and # comments are dropped. Every worker needs hapax.
"""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterable
from itertools import chain, islice
from operator import itemgetter

from pyspark import RDD, SparkContext, StorageLevel

CELLS = re.compile(r"[0-9.]{81}")
COMMENT = re.compile(r"\s*#(?!\w*\d\w*[\s,;|].*[0-9.]{81})|\s*#[0-9.]{81}")  # "#2" may number a puzzle
NOT_LINES = "each record must be one line with one puzzle: try `hapax sudoku convert --to line`"


def is_record(line: str) -> bool:
    return line.strip() != "" and not COMMENT.match(line)


def as_file(header: list[str], lines: Iterable[str]) -> Iterable[str]:
    """Each partition is a file of its own to hapax, so each that has records gets the header."""
    rest = iter(lines)
    first = list(islice(rest, 1))
    return chain(header, first, rest) if first else []


def first_of_each_class(records: RDD[str], header: list[str], canon: list[str]) -> RDD[str]:
    """Return, in order, each record whose canonical form no earlier one has."""
    files = records.mapPartitions(lambda lines: as_file(header, lines))
    # Without checkCode, Spark takes the output of a failed command for complete.
    # To hapax no puzzles is an error, so it is not run on an empty partition.
    command = f'IFS= read -r first || exit 0; {{ printf "%s\\n" "$first"; cat; }} | {shlex.join(canon)}'
    forms = files.pipe(shlex.join(["sh", "-c", command]), env={"PATH": os.environ["PATH"]}, checkCode=True)
    forms.persist(StorageLevel.DISK_ONLY)
    if forms.count() != records.count():
        sys.exit(NOT_LINES)
    numbered = records.zipWithIndex().map(lambda pair: (pair[1], pair[0]))
    return forms.zip(numbered).reduceByKey(min).values().sortBy(itemgetter(0)).values()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", help="a new folder; its part files, in order, are the result")
    parser.add_argument("files", nargs="+", metavar="file")
    parser.add_argument("--hapax", default="hapax", help="the program's path on the workers")
    parser.add_argument("--column", help="the name or number of the puzzles' column")
    parser.add_argument("--partitions", type=int, help="split each file into at least this many")
    args = parser.parse_args()
    canon = [args.hapax, "sudoku", "canon", "--threads", "1"]
    if args.column:
        canon += ["--column", args.column]

    with SparkContext(appName="hapax sudoku dedupe") as spark:
        lines = spark.union([spark.textFile(name, args.partitions) for name in args.files]).filter(is_record)
        top = lines.take(2)
        if not all(CELLS.search(line) for line in top[1:]):
            sys.exit(NOT_LINES)
        header = [line for line in top[:1] if not CELLS.search(line)]
        kept = first_of_each_class(lines.filter(lambda line: line not in header), header, canon)
        spark.parallelize(header, 1).union(kept).saveAsTextFile(args.output)


if __name__ == "__main__":
    main()
