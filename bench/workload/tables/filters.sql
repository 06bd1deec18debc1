-- Keys are scattered over the whole fact table, so no range can prune it.
create macro code(n) as 'ARTICLE-' || lpad(n::varchar, 10, '0');

create table sales as
select i as id, code(draw(i, 1, scaled(200000))) as code, draw(i, 2, 1000) as store, draw(i, 3, 1000) as shelf,
    1 + draw(i, 4, 20) as quantity, money(i, 5, 1000) as amount, date '2022-01-01' + draw(i, 6, 1000)::int as sold,
    sentence(i, 7) as note
from range(scaled(5000000)) t(i);

create table articles as
select code(i) as code, lower(code(i)) as slug, draw(i, 1, 200) as brand, word(i, 2) as colour from range(scaled(200000)) t(i);

create table shelves as
select distinct draw(i, 1, 1000) as store, draw(i, 2, 1000) as shelf, 'aisle ' || (store + shelf) % 12 as aisle
from range(5000) t(i) order by all;

create table stores as select i as store, 'region ' || i % 25 as region from range(1000) t(i);
