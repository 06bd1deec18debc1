-- name: members
select count(*) as matches from visits join members on visits.badge = members.badge;
