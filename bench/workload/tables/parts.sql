create table readings as
select i as id, 'station-' || draw(i, 1, 300) as station, date '2010-01-01' + (i // 200)::int as taken,
    money(i, 2, 60) as temperature, draw(i, 3, 100) as humidity
from range(scaled(1000000)) t(i);
