package answer

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
)

// The ways in which a result can be wrong.
var (
	ErrColumns = errors.New("wrong number of columns")
	ErrRows    = errors.New("wrong number of rows")
	ErrValues  = errors.New("wrong values")
	ErrOrder   = errors.New("wrong order")
)

// Check returns nil if result, CSV with a header, is right. Column names are not compared.
func (a *Answer) Check(result string) error {
	lines := records(result)
	if len(lines) == 0 {
		return fmt.Errorf("%w: no header", ErrColumns)
	}
	got, err := a.digest(lines, a.Width)
	if err != nil {
		return err
	}
	lines = records(a.CSV)
	want, err := a.digest(lines, len(a.Types))
	if err != nil {
		return fmt.Errorf("the oracle's answer: %w", err)
	}
	count := max(0, len(want)-a.Offset)
	if a.Limit >= 0 {
		count = min(count, a.Limit)
	}
	if len(got) != count {
		return fmt.Errorf("%w: got %d, want %d", ErrRows, len(got), count)
	}
	start := 0
	for _, end := range a.runEnds(lines[1:]) {
		first, last := max(start-a.Offset, 0), min(end-a.Offset, count)
		if first < last {
			if extra, missing := unmatched(got[first:last], want[start:end]); extra != nil {
				detail := fmt.Sprintf("rows %d to %d have %.300q, want such as %.300q", first+1, last, extra.record, missing.record)
				if extra, _ := unmatched(got, want); extra == nil {
					return fmt.Errorf("%w: %s", ErrOrder, detail)
				}
				return fmt.Errorf("%w: %s", ErrValues, detail)
			}
		}
		start = end
	}
	return nil
}

// row is a record reduced to what is compared.
type row struct {
	record string
	exact  uint64 // a hash of all but the floats
	floats []float
}

type float struct{ value, tolerance float64 }

var seed = maphash.MakeSeed()

// digest reduces the records after the header, which must all have the given width.
func (a *Answer) digest(lines []string, width int) ([]row, error) {
	rows := make([]row, len(lines))
	var cells []string
	var hash maphash.Hash
	for i, line := range lines {
		if cells = appendCells(cells[:0], line); len(cells) != width {
			return nil, fmt.Errorf("%w: got %d, want %d in %.300q", ErrColumns, len(cells), width, line)
		}
		hash.SetSeed(seed)
		for column, cell := range cells[:a.Width] {
			if allowed := tolerance(a.Types[column]); allowed > 0 {
				if value, err := strconv.ParseFloat(cell, 64); err == nil {
					rows[i].floats = append(rows[i].floats, float{value, allowed})
					cell = "\x00float"
				}
			} else if isExactNumber(a.Types[column]) {
				cell = withoutTrailingZeros(cell)
			}
			maphash.WriteComparable(&hash, cell)
		}
		rows[i].record, rows[i].exact = line, hash.Sum64()
	}
	return rows[1:], nil
}

// unmatched pairs each row of got with its own row of want, which is no shorter. If that fails
// it returns a row of each that is left over. It reorders both.
func unmatched(got, want []row) (extra, missing *row) {
	slices.SortFunc(got, compareRows)
	slices.SortFunc(want, compareRows)
	taken := make([]bool, len(want))
	from := 0
	for g := range got {
		for from < len(want) && (taken[from] || want[from].exact < got[g].exact) {
			from++
		}
		found := false
		for w := from; !found && w < len(want) && want[w].exact == got[g].exact; w++ {
			if !taken[w] && slices.EqualFunc(got[g].floats, want[w].floats, nearFloats) {
				taken[w], found = true, true
			}
		}
		if !found && extra == nil {
			extra = &got[g]
		}
		if !found && len(want) > exhaustiveRows {
			break
		}
	}
	if extra == nil {
		return nil, nil
	}
	return extra, &want[slices.Index(taken, false)]
}

// exhaustiveRows bounds the runs in which pairing goes on after a failure, which can take quadratic time.
const exhaustiveRows = 10_000

func nearFloats(a, b float) bool { return near(a.value, b.value, a.tolerance) }

func compareRows(a, b row) int {
	if a.exact != b.exact {
		return cmp.Compare(a.exact, b.exact)
	}
	return slices.CompareFunc(a.floats, b.floats, func(x, y float) int { return cmp.Compare(x.value, y.value) })
}

// runEnds returns where each run of tied records ends.
func (a *Answer) runEnds(lines []string) []int {
	keys := make([][]string, len(a.Keys))
	var cells []string
	for i := 0; len(keys) > 0 && i < len(lines); i++ {
		cells = appendCells(cells[:0], lines[i])
		for k, column := range a.Keys {
			keys[k] = append(keys[k], cells[column])
		}
	}
	var ends []int
	var divide func(k, start, end int)
	divide = func(k, start, end int) {
		if k == len(keys) {
			ends = append(ends, end)
			return
		}
		for key := keys[k]; start < end; {
			next, rounded := start+1, false
			for ; next < end && sameCell(key[next-1], key[next], tolerance(a.Types[a.Keys[k]])); next++ {
				rounded = rounded || key[next-1] != key[next]
			}
			if rounded { // Rounding decided the oracle's order, so later keys say nothing.
				ends = append(ends, next)
			} else {
				divide(k+1, start, next)
			}
			start = next
		}
	}
	divide(0, 0, len(lines))
	return ends
}
