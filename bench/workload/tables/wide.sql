-- A web shop's log, with a million events at scale 1.
create macro user_key(n) as md5('user' || n)::uuid::varchar;
create macro account(n) as draw(n, 90, 4000000000000000000);
create macro sku(n) as 'SKU-EU-' || lpad(n::varchar, 9, '0');

create table users as
select user_key(i) as user_key, account(i) as account, 'user' || i || '@example.org' as email,
    pick(i, 1, ['DE', 'FR', 'US', 'BR', 'IN', 'JP', 'NG', 'SE', 'PL', 'MX', 'KR', 'EG']) as country,
    pick(i, 2, ['free', 'free', 'free', 'team', 'business']) as tier,
    18 + draw(i, 3, 60) as age, date '2018-01-01' + draw(i, 4, 2000)::int as joined
from range(scaled(125000)) t(i);

create table products as
select sku(i) as sku, 'category ' || draw(i, 1, 40) as category, money(i, 2, 500) as price, sentence(i, 3) as title
from range(scaled(25000)) t(i);

create table stock as
select i % 50 as depot, i // 50 as bin, draw(i, 1, 1000) as units from range(scaled(50000)) t(i);

-- A tenth of the events name no known user, and "seller" is skewed: a third of the rows share one value.
create table events as
select i as id, timestamp '2024-01-01' + to_seconds(i * 7 + draw(i, 1, 60)) as seen,
    user_key(person) as user_key, account(person) as account, sku(draw(i, 3, scaled(25000))) as sku,
    draw(i, 4, 50) as depot, draw(i, 5, scaled(1000)) as bin,
    case when draw(i, 6, 3) = 0 then account(0) else account(draw(i, 7, 1 + draw(i, 8, scaled(125000)))) end as seller,
    case when draw(i, 9, 10) >= 7 then account(draw(i, 10, scaled(125000))) end as referrer,
    draw(i, 11, scaled(750000)) * 1000003 as visit,
    pick(i, 12, ['view', 'view', 'view', 'search', 'cart', 'buy', 'return']) as kind,
    1 + draw(i, 13, 9) as quantity, case when draw(i, 14, 20) > 0 then money(i, 15, 2000) end as amount,
    (1 + draw(i, 16, 1000000007)) / 1000003 as score,
    'https://shop.example/' || word(i, 17) || '/' || draw(i, 18, 5000) || '?ref=' || word(i, 19) as url,
    sentence(i, 20) || case when draw(i, 24, 50) = 0 then ', "urgent"' else '' end as note
from (select i, draw(i, 2, scaled(137500)) as person from range(scaled(1000000)) t(i));

-- 201 columns.
create table sensors as
pivot (select i as id, 'm' || lpad(c::varchar, 3, '0') as name, draw(i, c, 10000) as reading from range(scaled(25000)) t(i), range(200) u(c))
on name using first(reading) order by id;
