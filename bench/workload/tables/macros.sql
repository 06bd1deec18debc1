-- Runs before each dataset's script. Larger tables spill, so any scale can be generated.
set memory_limit = '6GB';

-- So many rows at scale 1, in proportion at another.
create macro scaled(n) as greatest(ceil(n::double * $scale), 10)::bigint;

-- A repeatable number in [0, n) for row i. Each stream is independent of the others.
create macro draw(i, stream, n) as (hash(i::bigint * 1024 + stream) % n::ubigint)::bigint;

create macro pick(i, stream, choices) as choices[1 + draw(i, stream, len(choices))];

create macro money(i, stream, n) as (draw(i, stream, n * 100) * 0.01)::decimal(12, 2);

create macro word(i, stream) as pick(i, stream, [
    'late', 'parcel', 'refund', 'blue', 'window', 'quick', 'error', 'thanks', 'order', 'broken', 'river', 'north',
    'timeout', 'gift', 'size', 'again', 'never', 'café', 'paper', 'signal', 'green', 'market', 'silver', 'repeat']);

create macro sentence(i, stream) as
    word(i, stream) || ' ' || word(i, stream + 1) || ' ' || draw(i, stream + 2, 100000) || ' ' || word(i, stream + 3);
