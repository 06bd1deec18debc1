package reader_test

import (
	"errors"
	"slices"
	"testing"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

const blockRows = 1024

// rowTest is a predicate on one column of integers.
type rowTest struct {
	vec.Predicate
	keep func(x int64) bool
	err  error
	sel  []uint32
}

func (p *rowTest) NewMatcher() vec.Matcher { return p }

func (p *rowTest) Match(b *vec.Batch) ([]uint32, error) {
	p.sel = p.sel[:0]
	for i, x := range b.Cols[0].I64[:b.N] {
		if p.keep(x) {
			p.sel = append(p.sel, uint32(i))
		}
	}
	return p.sel, p.err
}

func on(col int, mayPause bool, keep func(x int64) bool) *reader.Condition {
	return &reader.Condition{Predicate: &rowTest{keep: keep}, Columns: []int{col}, Runtime: mayPause, MayPause: mayPause}
}

func always(int64) bool { return true }

// sift runs the loop over rows (n, -n, 10n) for n from 0, and returns the n of those that pass.
func sift(t *testing.T, blocks int, conditions ...*reader.Condition) (passed []int64, err error) {
	stream := reader.Filter{Conditions: conditions, Output: []int{2, 0}}.NewStream(&exec.Worker{Context: &exec.Context{Threads: 2}, ID: 1}, exec.StreamFunc(func(b *vec.Batch) error {
		for i := range b.N {
			if passed = append(passed, b.Cols[1].I64[i]); b.Cols[0].I64[i] != 10*b.Cols[1].I64[i] {
				t.Fatalf("the columns of row %d do not belong together", b.Cols[1].I64[i])
			}
		}
		return nil
	}))
	batch := &vec.Batch{Cols: []*vec.Vector{{}, {}, {}}, N: blockRows}
	for block := 0; block < blocks && err == nil; block++ {
		for i, step := range []int64{1, -1, 10} {
			batch.Cols[i].Reset(vec.BigInt.Type(), blockRows)
			batch.Cols[i].Count(step*int64(block*blockRows), step)
		}
		err = stream.Push(batch)
	}
	return passed, err
}

func TestRowsPassAllConditions(t *testing.T) {
	const blocks = 40
	conditions := []*reader.Condition{
		on(0, false, func(n int64) bool { return n%2 == 0 }),
		on(1, false, func(minus int64) bool { return minus%3 == 0 }),
		on(0, false, func(n int64) bool { return n/blockRows != 7 }),
		on(2, false, func(tenfold int64) bool { return tenfold%50 != 0 }),
	}
	var want []int64
	for n := range int64(blocks * blockRows) {
		if n%6 == 0 && n%5 != 0 && n/blockRows != 7 {
			want = append(want, n)
		}
	}
	got, err := sift(t, blocks, conditions...)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d rows and %v, want %d", len(got), err, len(want))
	}
	counted := int64(len(got))
	for _, c := range conditions {
		counted += c.Counters.Dropped()
	}
	if counted != blocks*blockRows {
		t.Errorf("the counters account for %d rows of %d", counted, blocks*blockRows)
	}
}

// A condition that removes nothing is worth nothing, so no clock has a say here.
func TestTheConditionThatRemovesRowsGoesFirst(t *testing.T) {
	const blocks, rows = 200, 200 * blockRows
	idle, sharp := on(0, false, always), on(1, false, func(x int64) bool { return x%100 == 0 })
	if _, err := sift(t, blocks, idle, sharp); err != nil {
		t.Fatal(err)
	}
	if tested := idle.Counters.Tested.Load(); tested > rows/10 || idle.Counters.Unchecked.Load() > 0 {
		t.Errorf("the idle condition tested %d rows of %d, and let %d by", tested, rows, idle.Counters.Unchecked.Load())
	}
}

func TestOnlyAWeakOptionalFilterPauses(t *testing.T) {
	const blocks, rows = 600, 600 * blockRows
	for _, c := range []struct {
		mayPause    bool
		removeOneIn int64
		pauses      bool
	}{{true, 100, true}, {false, 100, false}, {true, 2, false}} {
		filter := on(0, c.mayPause, func(n int64) bool { return n%c.removeOneIn != 0 })
		passed, err := sift(t, blocks, filter)
		tested, unchecked := filter.Counters.Tested.Load(), filter.Counters.Unchecked.Load()
		if err != nil || tested+unchecked != rows || int64(len(passed)) != rows-filter.Counters.Removed.Load() {
			t.Errorf("%+v: %d rows pass, of %d tested and %d not (%v)", c, len(passed), tested, unchecked, err)
		}
		if c.pauses && unchecked < rows*9/10 || !c.pauses && unchecked > 0 {
			t.Errorf("%+v: it let %d rows of %d by", c, unchecked, rows)
		}
	}
}

func TestAPausedFilterIsTriedAgain(t *testing.T) {
	const weakBlocks, blocks = 20, 400
	passed, err := sift(t, blocks, on(0, true, func(n int64) bool { return n < weakBlocks*blockRows }))
	if err != nil {
		t.Fatal(err)
	}
	if last := passed[len(passed)-1] / blockRows; last < weakBlocks || last > blocks/2 {
		t.Errorf("rows passed up to block %d; want a pause past block %d, and an end to it", last, weakBlocks)
	}
}

func TestAConditionsErrorStopsTheLoop(t *testing.T) {
	failure := errors.New("no such value")
	passed, err := sift(t, 3, &reader.Condition{Predicate: &rowTest{keep: always, err: failure}, Columns: []int{0}})
	if !errors.Is(err, failure) || passed != nil {
		t.Errorf("got %d rows and %v", len(passed), err)
	}
}
