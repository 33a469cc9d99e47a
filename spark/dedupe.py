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
from itertools import chain
from operator import itemgetter

from pyspark import RDD, SparkContext, StorageLevel

CELLS = re.compile(r"[0-9.]{81}")
NOT_LINES = "each record must be one line with one puzzle: try `hapax sudoku convert --to line`"


def is_record(line: str) -> bool:
    return line.strip() != "" and not line.lstrip().startswith("#")


def first_of_each_class(records: RDD[str], header: list[str], canon: list[str]) -> RDD[str]:
    """Return, in order, each record whose canonical form no earlier one has."""
    # Each partition is a file of its own to hapax, so each gets the header.
    files = records.mapPartitions(lambda lines: chain(header, lines))
    # Without checkCode, Spark takes the output of a failed command for complete.
    forms = files.pipe(shlex.join(canon), env={"PATH": os.environ["PATH"]}, checkCode=True)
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
