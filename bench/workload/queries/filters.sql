-- name: text-key
select colour, count(*) as n, sum(amount) as total, max(note) as last_note
from sales s join articles a on s.code = a.code where brand = 7 group by colour;

-- name: text-key-rows
select id, sold, amount, note from sales where code in (select code from articles where brand = 11 and colour = 'blue');

-- name: two-column-key
select aisle, count(*) as n, sum(amount) as total, max(note) as last_note
from sales s join shelves h on s.store = h.store and s.shelf = h.shelf group by aisle;

-- name: expression-key
select colour, sum(quantity) as items, min(sold) as first_sale
from sales s join articles a on lower(s.code) = a.slug where brand = 7 group by colour;

-- name: null-safe-key
select colour, sum(amount) as total
from sales s join articles a on s.code is not distinct from a.code where brand = 7 group by colour;

-- name: removes-nothing-integer
select region, sum(amount) as total from sales s join stores t on s.store = t.store group by region;

-- name: removes-nothing-text
select colour, sum(amount) as total from sales s join articles a on s.code = a.code group by colour;
