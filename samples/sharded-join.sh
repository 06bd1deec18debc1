#!/bin/sh
# Joins two tables that lie in shards, and moves only a filter and the rows that pass it.
#
#   sharded-join.sh KEY KEYS BUILD_SHARDS PROBE_SHARDS [OPTION OF PARALLEL...]
#
# KEY is the column, or the columns with commas between, that both tables have. KEYS
# is about the number of distinct keys in all the build shards. BUILD_SHARDS and
# PROBE_SHARDS are files that list one shard's path a line. WHERE, if set, is a
# condition on the build table. The joined rows go to standard output.
#
# Other options go to GNU parallel. With --sshlogin, each machine needs rfq and rsync.
set -eu
if [ $# -lt 4 ]; then
	echo "usage: $0 KEY KEYS BUILD_SHARDS PROBE_SHARDS [OPTION OF PARALLEL...]" >&2
	exit 2
fi
key=$1 keys=$2 build=$3 probe=$4 where=${WHERE:-true}
shift 4

# A relative path, so that parallel can copy the filter to the same one elsewhere.
work=$(mktemp -d rfq-join.XXXXXX)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# each SHARDS OUTPUT OPTION... rfq ARGUMENT... runs rfq once per shard, which it knows as
# the table "shard". What job N prints comes back as the file OUTPUT/N/stdout.
each() {
	shards=$1 output=$2
	shift 2
	parallel --halt now,fail=1 --quote --arg-file "$shards" --results "$work/$output/{#}/" "$@" --table shard={} >/dev/null
}

# 1. Each build shard makes a filter of its keys, and sends the rows that will be joined.
each "$build" filters "$@" rfq filter build "select $key from shard where $where" --keys "$keys" -o -
each "$build" build "$@" rfq "from shard where $where" --format parquet

# 2. The filters become one.
rfq filter merge "$work"/filters/*/stdout -o "$work/all.rf"

# 3. Each probe shard gets that filter, and sends the rows that may have a match.
case " $* " in
*" -S"* | *" --sshlogin"* | *" --slf"*) set -- "$@" --basefile "$work/all.rf" --cleanup ;;
esac
each "$probe" probe "$@" rfq "from shard where might_contain('$work/all.rf', $key)" --format parquet

# 4. The join drops the false positives.
rfq "from read_parquet('$work/probe/*/stdout') p join read_parquet('$work/build/*/stdout') b using ($key)"
