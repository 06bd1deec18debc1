package aggregate

import (
	"slices"
	"sync"
	"sync/atomic"

	"rfq/exec"
	"rfq/vec"
)

// groupingSet is the grouping on some of the keys.
type groupingSet struct {
	*grouping
	number   int   // its position in Spec.Sets
	keys     []int // ascending positions in Spec.Keys
	distinct []distinctRows

	// A set with a parent takes no rows: it merges the parent's states as those are read.
	parent     *groupingSet
	fromParent []int // the parent's columns that are its keys
	children   []*groupingSet
	ready      func() error // finishes it, once

	firstSplit, splitCount int // among the result's
	unread                 atomic.Int64
	allRead                chan struct{}
	failed                 atomic.Bool
}

// distinctRows is the grouping on a set's keys and the inputs of some DISTINCT calls.
type distinctRows struct {
	*grouping
	columns []int // of the program's result
}

// planSets lists the sets, each after the smallest one that it can be rolled up from.
func (a *aggregation) planSets() {
	sets := a.Sets
	if sets == nil {
		sets = [][]int{make([]int, len(a.Keys))}
		for i := range a.Keys {
			sets[0][i] = i
		}
	}
	for number, keys := range sets {
		set := &groupingSet{number: number, keys: slices.Compact(slices.Sorted(slices.Values(keys))), allRead: make(chan struct{})}
		set.grouping = a.newGrouping(set.keys, a.calls)
		set.ready = sync.OnceValue(set.finish)
		for _, inputs := range a.calls.distinct {
			columns := slices.Clone(set.keys)
			for _, input := range inputs {
				columns = append(columns, len(a.Keys)+input)
			}
			set.distinct = append(set.distinct, distinctRows{a.newGrouping(columns, compileCalls(nil)), columns})
		}
		a.sets = append(a.sets, set)
	}
	if len(a.calls.distinct) > 0 {
		return
	}
	slices.SortStableFunc(a.sets, func(x, y *groupingSet) int { return len(y.keys) - len(x.keys) })
	for i, set := range a.sets {
		for _, finer := range slices.Backward(a.sets[:i]) {
			if set.adopt(finer) {
				break
			}
		}
	}
}

func (a *aggregation) newGrouping(columns []int, calls *calls) *grouping {
	exprs, types := slices.Concat(a.Keys, a.calls.inputs), make([]vec.Type, len(columns))
	for i, column := range columns {
		if types[i] = exprs[column].Type; slices.Contains(a.Numbered, column) {
			types[i] = vec.BigInt.Type()
		}
	}
	return newGrouping(a.ctx, a.spill, types, calls)
}

// adopt makes parent the set's parent, if it has all of the set's keys.
func (s *groupingSet) adopt(parent *groupingSet) bool {
	columns := make([]int, len(s.keys))
	for i, key := range s.keys {
		if columns[i] = slices.Index(parent.keys, key); columns[i] < 0 {
			return false
		}
	}
	s.parent, s.fromParent, parent.children = parent, columns, append(parent.children, s)
	return true
}

// Result returns the sets one after another.
func (a *aggregation) Result() exec.Source {
	splits := 0
	for _, set := range a.sets {
		if set.firstSplit, set.splitCount = splits, parts; set.parent == nil {
			set.splitCount = max(set.splits(), 1)
		}
		set.unread.Store(int64(set.splitCount))
		splits += set.splitCount
	}
	return exec.NewSource(splits, func(w *exec.Worker) exec.SplitReader {
		r := &resultReader{aggregation: a, w: w, made: make([]vec.Vector, len(a.Keys)+1)}
		return r.read
	})
}

type resultReader struct {
	*aggregation
	w         *exec.Worker
	finishing finishing
	childKeys vec.Scratch
	made      []vec.Vector // the keys that no group holds as they are, and the set's number
	batch     vec.Batch
}

func (r *resultReader) read(split int, out exec.Stream) error {
	at, _ := slices.BinarySearchFunc(r.sets, split, func(set *groupingSet, split int) int {
		return set.firstSplit + set.splitCount - 1 - split
	})
	set, succeeded := r.sets[at], false
	defer func() { set.endSplit(succeeded) }()
	if set.parent != nil {
		select {
		case <-set.parent.allRead:
		case <-r.w.Done():
			return r.w.Err()
		}
		if set.parent.failed.Load() {
			return exec.ErrEnough // the pipeline reports the earlier split's error
		}
		if err := set.ready(); err != nil {
			return err
		}
	}
	if split -= set.firstSplit; split < set.splits() {
		if err := set.read(r.w.ID, split, exec.StreamFunc(func(b *vec.Batch) error { return r.push(set, b, out) })); err != nil {
			return err
		}
	}
	succeeded = true
	return nil
}

func (s *groupingSet) endSplit(succeeded bool) {
	if !succeeded {
		s.failed.Store(true)
	}
	if s.unread.Add(-1) == 0 {
		s.close()
		close(s.allRead)
	}
}

// push passes some of a set's groups to its children and, finished, to out.
func (r *resultReader) push(set *groupingSet, b *vec.Batch, out exec.Stream) error {
	states := b.Cols[len(set.keys):]
	for _, child := range set.children {
		if err := child.worker(r.w.ID).merge(r.childKeys.Pick(b, child.fromParent), states); err != nil {
			return err
		}
	}
	values, err := r.calls.finish(states, b.N, &r.finishing)
	if err != nil {
		return err
	}
	cols := r.batch.Cols[:0]
	for i, key := range r.Keys {
		switch at := slices.Index(set.keys, i); {
		case at < 0:
			r.made[i].ResetConstant(vec.NullValue(key.Type), b.N)
			cols = append(cols, &r.made[i])
		case r.numberings[i] != nil:
			cols = append(cols, r.numberings[i].restore(b.Cols[at], &r.made[i]))
		default:
			cols = append(cols, b.Cols[at])
		}
	}
	if cols = append(cols, values...); r.Sets != nil {
		number := &r.made[len(r.Keys)]
		number.ResetConstant(vec.IntValue(int64(set.number)), b.N)
		cols = append(cols, number)
	}
	r.batch = vec.Batch{Cols: cols, N: b.N}
	return out.Push(&r.batch)
}
