create table ledger as
select i * 3 as entry, draw(i, 1, 1000000) as account, money(i, 2, 10000) as amount,
    timestamp '2020-01-01' + to_seconds(i * 5) as posted, word(i, 3) as memo
from range(scaled(20000000)) t(i);

create table wanted as select draw(i, 9, scaled(20000000)) * 3 as entry from range(200) t(i);
