-- name: self-join
select a.l_linenumber, count(*) as n, sum(case when a.l_comment < b.l_comment then 1 else 0 end) as rising, max(b.l_comment) as last_comment
from lineitem a join lineitem b on a.l_orderkey = b.l_orderkey and a.l_linenumber = 8 - b.l_linenumber
group by a.l_linenumber;

-- name: many-groups
select n, count(*) as keys, sum(quantity) as quantity, max(last_comment) as last_comment
from (select l_orderkey, l_partkey, count(*) as n, sum(l_quantity) as quantity, max(l_comment) as last_comment
    from lineitem group by l_orderkey, l_partkey) g
group by n;

-- name: full-sort
select l_orderkey, l_linenumber, l_extendedprice, l_comment from lineitem order by l_extendedprice, l_orderkey, l_linenumber;

-- name: window
select place, count(*) as n, sum(running) as total
from (select row_number() over w as place, sum(l_extendedprice) over w as running from lineitem
    window w as (partition by l_partkey order by l_shipdate, l_orderkey, l_linenumber)) r
group by place;
