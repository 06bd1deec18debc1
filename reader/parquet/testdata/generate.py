"""Writes one table as pyarrow, Polars and DuckDB do, and its text as values.json.

Run it in this folder: python generate.py DUCKDB, where DUCKDB runs the SQL in its argument.
"""

import datetime
import decimal
import json
import random
import subprocess
import sys
import uuid

import polars
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 130
EPOCH = datetime.datetime(1970, 1, 1)
decimal.getcontext().prec = 40
random.seed(1)


def between(low, high):
    return lambda: random.choice([low, high, random.randint(low, high), random.randint(low, high)])


def one_of(*values):
    return lambda: random.choice(values)


def exact(digits):
    unscaled = between(1 - 10**digits, 10**digits - 1)
    return pa.decimal128(digits, 2), lambda: decimal.Decimal(unscaled()).scaleb(-2), str


def instant(count, digits, pattern):
    seconds, fraction = divmod(count, 10**digits)
    text = (EPOCH + datetime.timedelta(seconds=seconds)).strftime(pattern)
    return f"{text}.{fraction:0{digits}}".rstrip("0").rstrip(".")


def time(kind, digits):
    micros = between(0, 86400 * 10 ** min(digits, 6) - 1)
    return kind, lambda: micros() * 10 ** max(digits - 6, 0), lambda n: instant(n, digits, "%T")


def timestamp(unit, digits, zone=None):
    span = 10 ** (9 + digits)
    return pa.timestamp(unit, zone), between(-span, span), lambda n: instant(n, digits, "%F %T") + ("+00" if zone else "")


def as_json(value):
    return json.dumps(value, separators=(",", ":"))


def escaped(data):
    return "".join(f"\\x{byte:02X}" for byte in data)


# By name: the type, a maker of values, and their text.
COLUMNS = {
    "bool": (pa.bool_(), one_of(True, False), as_json),
    **{f"i{n}": (pa.type_for_alias(f"int{n}"), between(-(2 ** (n - 1)), 2 ** (n - 1) - 1), str) for n in (8, 16, 32, 64)},
    **{f"u{n}": (pa.type_for_alias(f"uint{n}"), between(0, 2**n - 1), str) for n in (8, 16, 32, 64)},
    **{f"f{n}": (pa.type_for_alias(f"float{n}"), one_of(-2.5, 0.0, 0.25, 96.0, float("nan"), float("-inf")), str) for n in (16, 32, 64)},
    **{f"d{n}": exact(n) for n in (4, 9, 12, 18, 19, 38)},
    "date": (pa.date32(), between(-20000, 40000), lambda n: instant(86400 * n, 0, "%F")),
    "time_ms": time(pa.time32("ms"), 3),
    "time_us": time(pa.time64("us"), 6),
    "time_ns": time(pa.time64("ns"), 9),
    "at_ms": timestamp("ms", 3),
    "at_us": timestamp("us", 6),
    "at_ns": timestamp("ns", 9),
    "zoned": timestamp("us", 6, "UTC"),
    "text": (pa.string(), lambda: random.choice(["", "a", "ab", "日本", "é" * 70]) + random.choice(["", "x", "y"]), str),
    "blob": (pa.binary(), one_of(b"", b"\x00", b"\x01\xff", b"\xff"), escaped),
    "fixed": (pa.binary(2), one_of(b"\x00\x01", b"\x80\x00", b"\xff\xff"), escaped),
    "uuid": (pa.uuid(), lambda: random.randbytes(16), lambda b: str(uuid.UUID(bytes=b))),
    "list": (pa.list_(pa.list_(pa.int32())), one_of([], [None], [[]], [[1, None], [2]]), as_json),
    "map": (pa.map_(pa.string(), pa.int64()), one_of({}, {"a": None}, {"a": 1, 'b"': 2}), as_json),
    "struct": (pa.struct([("x", pa.int64())]), one_of({"x": None}, {"x": 1}, {"x": 2}), as_json),
}

# The first rows have no NULL, the next only NULLs, and the rest some.
values = {
    name: [None if 30 <= row < 75 or row > 75 and random.random() < 0.3 else make() for row in range(ROWS)]
    for name, (_, make, _) in COLUMNS.items()
}
texts = {name: ["∅" if v is None else COLUMNS[name][2](v) for v in column] for name, column in values.items()}
texts["struct.x"] = ["∅" if v is None or v["x"] is None else str(v["x"]) for v in values["struct"]]
with open("values.json", "w", encoding="utf-8") as out:
    lines = (f'"{name}":{json.dumps(column, separators=(",", ":"), ensure_ascii=False)}' for name, column in texts.items())
    out.write("{\n" + ",\n".join(lines) + "\n}\n")

table = pa.table({name: pa.array(column, COLUMNS[name][0]) for name, column in values.items()})
small = {"max_rows_per_page": 20, "row_group_size": 100, "store_schema": False}
pq.write_table(table, "arrow-coded.parquet", write_page_index=True, write_page_checksum=True, **small)
pq.write_table(table, "arrow-plain.parquet", use_dictionary=False, compression="gzip", store_decimal_as_integer=True, store_schema=False)
pq.write_table(table.select(["at_ms", "at_us"]), "arrow-int96.parquet", use_deprecated_int96_timestamps=True, compression="brotli", **small)
encodings = {
    "DELTA_BINARY_PACKED": "i8 i32 i64 u32 u64 date at_ns",
    "DELTA_BYTE_ARRAY": "text fixed d38",
    "DELTA_LENGTH_BYTE_ARRAY": "blob",
    "BYTE_STREAM_SPLIT": "f16 f32 f64 i16 at_us d18 uuid",
    "RLE": "bool",
}
by_column = {name: encoding for encoding, names in encodings.items() for name in names.split()}
pq.write_table(table, "arrow-v2.parquet", data_page_version="2.0", use_dictionary=False, column_encoding=by_column, compression="lz4", store_schema=False)
polars.from_arrow(table.drop(["f16", "uuid", "map"])).write_parquet("polars.parquet")
for version in ("v1", "v2"):
    sql = f"copy (from 'arrow-plain.parquet') to 'duckdb-{version}.parquet' (parquet_version {version})"
    subprocess.run([sys.argv[1], sql], check=True, stdout=subprocess.DEVNULL)
