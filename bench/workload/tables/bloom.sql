-- Every visit has its own key, so each false positive is a separate trial. The members include the
-- least and the greatest key, so the range filter removes nothing.
create table visits as select i as id, 'key-' || md5(i::varchar) as badge from range(scaled(1000000)) t(i);

create table members as
select badge from visits
where id % 50 = 0 or badge = (select min(badge) from visits) or badge = (select max(badge) from visits);
