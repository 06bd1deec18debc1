package csv

import (
	"cmp"
	"math/bits"

	"rfq/reader"
	"rfq/vec"
)

// profileOf estimates the profile of a column with the given number of rows from a sample of stretches of it.
func profileOf(v *vec.Vector, rows float64) reader.Profile {
	p := reader.Profile{Min: vec.NullValue(v.Type), Max: vec.NullValue(v.Type)}
	present := vec.Sequence(v.N)
	if v.Nulls != nil {
		present = vec.Where(nil, v.Nulls, false)
	}
	if len(present) == 0 {
		return p
	}
	keys := v.Key(new(vec.KeyScratch))
	var least, greatest uint32
	ascending := false
	switch keys.Stored() {
	case vec.I64:
		least, greatest, ascending = extremes(keys.I64, present)
		p.Min, p.Max = v.Value(int(least)), v.Value(int(greatest))
	case vec.Str:
		least, greatest, ascending = extremes(keys.Str, present)
		p.Min, p.Max = v.Value(int(least)), v.Value(int(greatest))
	}
	hashes := make([]uint64, v.N)
	vec.Hash(hashes, []*vec.Vector{keys})
	seen := countRuns(hashes, present)
	// Neighbouring rows often repeat a key, so it is runs of equal values that are counted.
	runs := rows * seen.runs / float64(v.N)
	switch {
	case rows <= float64(v.N):
		p.Distinct = seen.distinct
	case ascending && seen.distinct > 4*spreadPlaces || seen.once == seen.distinct && seen.distinct > 2*spreadPlaces:
		p.Distinct = runs
	default: // Chao's estimator
		p.Distinct = min(runs, seen.distinct+seen.once*(seen.once-1)/(2*(seen.twice+1)))
	}
	if v.Type.Physical() == vec.I64 {
		p.Distinct = min(p.Distinct, float64(p.Max.I64)-float64(p.Min.I64)+1)
	}
	p.Distinct = max(p.Distinct, seen.distinct)
	return p
}

func extremes[T cmp.Ordered](values []T, rows []uint32) (least, greatest uint32, ascending bool) {
	least, greatest, ascending = rows[0], rows[0], true
	for _, row := range rows {
		if values[row] >= values[greatest] {
			greatest = row
			continue
		}
		if ascending = false; values[row] < values[least] {
			least = row
		}
	}
	return least, greatest, ascending
}

// tally counts runs of equal values, distinct values, and the values that have just one run or two.
type tally struct{ runs, distinct, once, twice float64 }

func countRuns(hashes []uint64, rows []uint32) (t tally) {
	type slot struct{ tag, runs uint32 }
	shift := bits.LeadingZeros64(uint64(2 * len(rows)))
	slots := make([]slot, 1<<(64-shift))
	for i, row := range rows {
		hash := hashes[row]
		if i > 0 && hash == hashes[rows[i-1]] {
			continue
		}
		at := hash >> shift
		for slots[at].runs > 0 && slots[at].tag != uint32(hash) {
			at = (at + 1) & uint64(len(slots)-1)
		}
		slots[at] = slot{uint32(hash), slots[at].runs + 1}
		t.runs++
		switch slots[at].runs {
		case 1:
			t.distinct, t.once = t.distinct+1, t.once+1
		case 2:
			t.once, t.twice = t.once-1, t.twice+1
		case 3:
			t.twice--
		}
	}
	return t
}
