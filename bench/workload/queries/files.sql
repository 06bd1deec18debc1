-- name: scan
-- formats: csv csv-quoted csv-crlf csv-semicolon csv-gzip
select payment, count(*) as n, sum(riders) as people, sum(fare) as fares, sum(tip) as tips, max(started) as latest
from trips group by payment;

-- name: to-parquet
-- formats: csv
-- output: parquet
select * from trips;

-- name: to-csv
-- formats: parquet
-- output: csv
select * from trips;
