create table more_rows as
select i as id, draw(i, 1, 100) as bucket, draw(i, 2, 1000000000000) as token, money(i, 3, 1000) as amount, word(i, 4) as tag
from range(scaled(10000000)) t(i);

create table base as from more_rows where id < scaled(1000000);

create table more_columns as
select *, columns(*) as "\0_1", columns(*) as "\0_2", columns(*) as "\0_3", columns(*) as "\0_4", columns(*) as "\0_5",
    columns(*) as "\0_6", columns(*) as "\0_7", columns(*) as "\0_8", columns(*) as "\0_9"
from base;

create table few_files as from more_rows where id < scaled(100000);

create table more_files as from base;
