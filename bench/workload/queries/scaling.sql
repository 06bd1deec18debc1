-- name: streaming-filter
-- memory: constant
select * from base where bucket < 10;

-- name: few-groups
-- memory: constant
select bucket, count(*) as n, sum(amount) as total from base group by bucket;

-- name: many-groups
select count(*) as n, max(total) as most from (select token, sum(amount) as total from base group by token) g;

-- name: self-join
select count(*) as n, sum(b.amount) as total from base a join base b on a.token = b.token;

-- name: sort
select id, token from base order by token, id;
