-- name: scattered-keys
select l.entry, account, amount, posted, memo from ledger l join wanted w on l.entry = w.entry;
