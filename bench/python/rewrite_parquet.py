"""Rewrites a folder of Parquet files with pyarrow's writer and its defaults."""

import argparse
from pathlib import Path

import pyarrow.parquet as pq

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("source", type=Path)
parser.add_argument("target", type=Path)
parser.add_argument("--compression", required=True)
parser.add_argument("--page-index", action="store_true")
args = parser.parse_args()

for path in args.source.rglob("*.parquet"):
    target = args.target / path.relative_to(args.source)
    target.parent.mkdir(exist_ok=True)
    pq.write_table(pq.read_table(path), target, compression=args.compression, write_page_index=args.page_index)
