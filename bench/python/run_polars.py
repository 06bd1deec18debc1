"""Runs one query in Polars over the files in the working folder.

The last line on standard error is the time since Polars was imported: Python's start-up is not its work.
"""

import argparse
import os
import re
import sys
import time
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("query")
parser.add_argument("--expression", action="store_true", help="the query is Python, not SQL")
parser.add_argument("--output", type=Path)
parser.add_argument("--threads")
args = parser.parse_args()
if args.threads:
    os.environ["POLARS_MAX_THREADS"] = args.threads

import polars as pl  # noqa: E402 (it reads the thread count on import)


def scan(path):
    return pl.scan_parquet(path) if path.suffix == ".parquet" else pl.scan_csv(path, try_parse_dates=True)


def write(result, target):
    suffix = target.suffix if target else ".csv"
    if suffix == ".parquet":
        result.sink_parquet(target, compression="snappy")
    elif suffix == ".jsonl":
        result.sink_ndjson(target)
    elif suffix == ".json":
        result.collect().write_json(target)
    else:
        separator = {".csv": ",", ".tsv": "\t", ".md": "|"}[suffix]
        result.sink_csv(target or sys.stdout.buffer, separator=separator, datetime_format="%Y-%m-%d %H:%M:%S")


start = time.perf_counter()
words = set(re.findall(r"\w+", args.query))
tables = {name: scan(path) for path in Path().iterdir() if (name := path.name.split(".")[0]) in words}
write(eval(args.query, {"pl": pl, **tables}) if args.expression else pl.SQLContext(tables).execute(args.query), args.output)
sys.stdout.flush()
print(f"{time.perf_counter() - start:.6f}s", file=sys.stderr)
