-- name: join-uuid
-- formats: parquet parquet-zstd pyarrow pyarrow-zstd csv csv-quoted csv-gzip
select country, count(*) as n, sum(amount) as total
from events e join users u on e.user_key = u.user_key where tier = 'business' and age < 25 group by country;

-- name: join-prefixed-text
select kind, count(*) as n, sum(quantity * price) as worth
from events e join products p on e.sku = p.sku where category = 'category 7' group by kind;

-- name: join-sparse
select tier, count(*) as n, avg(score) as mean_score
from events e join users u on e.account = u.account where country = 'SE' group by tier;

-- name: join-two-columns
select kind, count(*) as n, sum(units) as stocked
from events e join stock s on e.depot = s.depot and e.bin = s.bin where units < 20 group by kind;

-- name: join-skewed
select country, count(*) as n, sum(quantity) as items from events e join users u on e.seller = u.account group by country;

-- name: join-nulls
select tier, count(*) as n, count(amount) as priced from events e left join users u on e.referrer = u.account group by tier;

-- name: join-unselective
select country, category, sum(amount) as total
from events e join users u on e.user_key = u.user_key join products p on e.sku = p.sku group by country, category;

-- name: join-full
select count(*) as n, count(e.id) as with_event, count(u.email) as with_user from events e full join users u on e.referrer = u.account;

-- name: join-anti
select kind, count(*) as n from events e anti join users u on e.user_key = u.user_key group by kind;

-- name: join-large
select count(*) as n, sum(b.quantity) as items from events a join events b on a.visit = b.visit where a.kind = 'buy';

-- name: group-few
-- formats: parquet parquet-zstd pyarrow pyarrow-zstd csv csv-quoted csv-gzip
select kind, depot, count(*) as n, sum(amount) as total, avg(score) as mean_score, max(seen) as latest from events group by kind, depot;

-- name: group-millions
select visit, count(*) as n, sum(quantity) as items from events group by visit order by items desc, visit limit 20;

-- name: group-text-pairs
select count(*) as pairs, max(n) as most from (select user_key, sku, count(*) as n from events group by user_key, sku) g;

-- name: count-distinct
select kind, count(distinct user_key) as people, count(distinct visit) as visits from events group by kind;

-- name: median
select depot, median(score) as middle, stddev(score) as spread from events group by depot;

-- name: window-latest
select kind, count(*) as n
from (select kind, row_number() over (partition by account order by id desc) as place from events) r where place = 1 group by kind;

-- name: window-running
select max(running) as most, sum(running) as total
from (select sum(quantity) over (partition by sku order by id) as running from events) r;

-- name: window-lag
select count(*) as repeats
from (select kind, lag(kind) over (partition by account order by id) as previous from events) r where kind = previous;

-- name: top-n
select * from events order by score desc, id limit 100;

-- name: sort-numbers
select id, score from events order by score, id;

-- name: sort-text
select url, id from events order by url, id;

-- name: like
select kind, count(*) as n from events where note like '%refund%broken%' or url like '%/gift/1%' group by kind;

-- name: regexp
-- polars: events.filter(pl.col("note").str.contains("(error|timeout) [0-9]*7 "))
-- polars: .group_by(ref=pl.col("url").str.extract("ref=([a-z]+)", 1)).len()
select regexp_extract(url, 'ref=([a-z]+)', 1) as ref, count(*) as n
from events where regexp_matches(note, '(error|timeout) [0-9]*7 ') group by 1;

-- name: filter-rows
select id, seen, url, note from events where quantity = 9 and depot = 3 and amount > 1000;

-- name: wide-table-few-columns
select count(*) as n, sum(m007) as a, max(m113) as b, avg(m199) as c from sensors where m050 < 5000;

-- name: wide-table-all-columns
select * from sensors where m100 < 500;

-- name: write-csv
-- formats: parquet
-- output: csv
select id, sku, kind, quantity, score, url from events where depot < 12;

-- name: write-tsv
-- formats: parquet
-- output: tsv
select id, sku, kind, quantity, score, url from events where depot < 12;

-- name: write-json
-- formats: parquet
-- output: json
select id, sku, kind, quantity, score, url from events where depot < 12;

-- name: write-jsonl
-- formats: parquet
-- output: jsonl
select id, sku, kind, quantity, score, url from events where depot < 12;

-- name: write-md
-- formats: parquet
-- output: md
select id, sku, kind, quantity, score, url from events where depot < 12;

-- name: write-parquet
-- formats: parquet
-- output: parquet
select id, sku, kind, quantity, score, url from events where depot < 12;
