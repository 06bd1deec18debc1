-- name: small-files
select station, count(*) as n, max(temperature) as hottest, avg(humidity) as damp from readings group by station;
