package engine

import (
	"fmt"
	"sync"

	"rfq/aggregate"
	"rfq/exec"
	"rfq/plan"
	"rfq/vec"
)

// maxRounds bounds a recursive query, which may otherwise never end.
const maxRounds = 1_000_000

// sharedState holds a shared plan's rows, or those of a recursion's last round.
type sharedState struct {
	compute  flow        // nil for a recursion's
	rows     *exec.Store // nil until they are first needed
	counters exec.Counters
}

func (r *runner) sharedState(shared *plan.Shared) *sharedState {
	if r.shared[shared] == nil {
		r.shared[shared] = new(sharedState)
		if shared.Root != nil {
			r.shared[shared].compute = r.compile(shared.Root, shared.Columns)
		}
	}
	return r.shared[shared]
}

func (r *runner) compileSharedScan(n *plan.SharedScan, want layout) flow {
	shared, state := r.sharedState(n.Shared), r.state(n)
	pick := exec.Pick(positionsIn(n.Columns, want))
	for i, position := range pick {
		pick[i] = n.Fields[position]
	}
	return func(to consumer) error {
		if shared.rows == nil {
			shared.rows = exec.NewStore(r.ctx, r.types(n.Shared.Columns), &shared.counters)
			if err := drain(shared.compute, shared.rows, &shared.counters); err != nil {
				return err
			}
		}
		return r.pipe(shared.rows.Result(), &state.helpers, to.through(pick, &state.Counters))
	}
}

// close frees the shared plans' rows.
func (r *runner) close() {
	for _, shared := range r.shared {
		shared.replace(nil)
	}
}

func (s *sharedState) replace(rows *exec.Store) {
	if s.rows != nil {
		s.rows.Close()
	}
	s.rows = rows
}

// compileRecursive yields each round's rows before it starts the next, so that a LIMIT can end it.
func (r *runner) compileRecursive(n *plan.Recursive) flow {
	state, work, types := r.state(n), r.sharedState(n.Work), r.types(n.Columns)
	anchor := r.computed(n.Anchor.Input, n.Anchor.Exprs, &state.helpers)
	step := r.computed(n.Step.Input, n.Step.Exprs, &state.helpers)
	return func(to consumer) error {
		var distinct *unseen
		if n.Distinct {
			distinct = &unseen{seen: aggregate.NewSeen(types)}
		}
		for round, arm := 0, anchor; round <= maxRounds; round, arm = round+1, step {
			rows := exec.NewStore(r.ctx, types, &state.helpers)
			err := drain(func(to consumer) error {
				if distinct != nil {
					to = to.through(distinct, &state.helpers)
				}
				return arm(to)
			}, rows, &state.helpers)
			if work.replace(rows); err != nil || rows.Rows() == 0 {
				return err
			}
			if err := r.pipe(rows.Result(), &state.Counters, to); err != nil {
				return err
			}
		}
		return fmt.Errorf("the recursive query %s has not ended after the limit of %d rounds; give its step a WHERE that stops it, or use UNION to drop cycles", n.Work.Name, maxRounds)
	}
}

// unseen is the operator that drops the rows that it has passed before.
type unseen struct {
	mu   sync.Mutex
	seen *aggregate.Seen
}

func (u *unseen) NewStream(_ *exec.Worker, next exec.Stream) exec.Stream {
	var fresh vec.Scratch
	return exec.StreamFunc(func(b *vec.Batch) error {
		u.mu.Lock()
		defer u.mu.Unlock()
		return next.Push(fresh.Select(b, u.seen.Unseen(b)))
	})
}
