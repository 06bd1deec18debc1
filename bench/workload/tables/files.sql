create table trips as
select i as id, timestamp '2023-01-01' + to_seconds(i * 11) as started, 'cab-' || draw(i, 1, 9000) as cab,
    pick(i, 2, ['card', 'cash', 'app', 'voucher']) as payment, 1 + draw(i, 3, 6) as riders, draw(i, 4, 260) as district,
    money(i, 5, 40) as distance, money(i, 6, 150) as fare, case when draw(i, 7, 4) > 0 then money(i, 8, 20) end as tip,
    sentence(i, 9) as remark
from range(scaled(3000000)) t(i);
