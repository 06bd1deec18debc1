package join

import (
	"errors"
	"slices"

	"rfq/exec"
	"rfq/plan"
	"rfq/vec"
)

// outcome is what has been found for a probe row.
type outcome uint8

const (
	noMatch outcome = iota
	unknown         // no match, but a Mark join's test was NULL
	matched
)

var errManyRows = errors.New("a subquery used as a value returned more than one row; try an aggregate, LIMIT 1 or IN")

// prober is one goroutine's probe of a table.
type prober struct {
	*table
	w    *exec.Worker
	next exec.Stream

	probeCols         []int
	picked, keyed     vec.Scratch
	keyForm           vec.Keys
	probeKeys         []*vec.Vector
	found             candidates
	entries           entryCandidates
	left, right, sel  []uint32 // scratch
	kept              rowPairs // by the last sift
	residual, unknown test
	outcomes          []outcome
	out               pairs
	mark              vec.Vector
}

// test is a Condition with one goroutine's state.
type test struct {
	*Condition
	matcher vec.Matcher
	input   pairs
}

func newTest(c *Condition) test {
	if c == nil {
		return test{}
	}
	return test{Condition: c, matcher: c.NewMatcher()}
}

func (t *table) newProber(w *exec.Worker, next exec.Stream) *prober {
	return &prober{
		table: t, w: w, next: next, probeCols: probeColumns(t.lookup),
		residual: newTest(t.spec.Residual), unknown: newTest(t.spec.Unknown),
	}
}

// Push joins b with the whole build side.
func (p *prober) Push(b *vec.Batch) error {
	p.outcomes = vec.Resize(p.outcomes, b.N)
	if p.spec.Kind.KeepsLeft() || !p.single {
		clear(p.outcomes)
	}
	return p.probe(b, true, true)
}

// probe joins b with the table, which is the build side's first piece, its last,
// both or neither. p.outcomes has what earlier pieces found.
func (p *prober) probe(b *vec.Batch, first, last bool) (err error) {
	p.find(b)
	spec := p.spec
	switch {
	case p.single && first && last && spec.Unknown == nil:
		return p.joinSingle(b)
	case p.single:
		if err = p.sift(b, &p.residual, p.found.probe, p.found.from); err == nil {
			err = p.record(b)
		}
	case spec.asksExistence():
		err = p.search(b, &p.residual, p.order, matched)
	default:
		err = p.joinRuns(b)
	}
	if err == nil && spec.Unknown != nil {
		err = p.findUnknown(b)
	}
	if err != nil || !last {
		return err
	}
	return p.pushSettled(b)
}

// find fills p.found with the candidates of b's rows.
func (p *prober) find(b *vec.Batch) {
	keys := p.picked.Pick(b, p.probeCols).Cols
	if p.index == nil {
		p.probeKeys = p.keyForm.Of(keys)
		allRows(len(p.order)).fill(vec.Sequence(b.N), &p.found)
	} else if !p.findByEntry(keys) {
		p.lookUp(keys)
	}
}

// lookUp fills p.found from the index.
func (p *prober) lookUp(keys []*vec.Vector) {
	c := &p.found
	p.probeKeys = p.keyForm.Of(keys)
	if rows := p.keyedRows(); len(rows) == keys[0].N {
		p.index.find(p.probeKeys, c)
	} else if len(rows) == 0 {
		c.resize(0)
	} else {
		p.index.find(p.keyed.Gather(&vec.Batch{Cols: p.probeKeys}, rows).Cols, c)
		vec.Take(c.probe, rows, c.probe)
	}
	switch {
	case p.verify != verifyFirstOfRun:
	case p.single:
		c.resize(p.keepEqual(c.probe, c.from))
	default:
		p.left, p.right = append(p.left[:0], c.probe...), vec.Resize(p.right, len(c.probe))
		vec.Take(p.right, p.order, c.from)
		if equal := p.left[:p.keepEqual(p.left, p.right)]; len(equal) < len(c.probe) {
			for i, row := range equal {
				at, _ := slices.BinarySearch(c.probe, row)
				equal[i] = uint32(at)
			}
			c.keep(equal)
		}
	}
}

// keepEqual keeps the pairs whose keys are equal, and returns their number.
func (p *prober) keepEqual(left, right []uint32) int {
	if p.fixed != nil {
		return p.fixed.keepEqual(p.probeKeys[0].Str, left, right)
	}
	return keepEqual(p.probeKeys, p.keys, left, right)
}

// keyedRows returns the probe rows that have no NULL which rules out a match.
func (p *prober) keyedRows() []uint32 {
	rows, all := vec.Sequence(p.probeKeys[0].N), true
	for i, key := range p.probeKeys {
		switch {
		case key.Nulls == nil || p.lookup[i].NullSafe && p.verify != verifyNone:
		case all:
			p.sel = vec.Where(p.sel, key.Nulls[:key.N], false)
			rows, all = p.sel, false
		default:
			rows = key.DropNulls(rows)
		}
	}
	return rows
}

// sift makes p.kept those of the given pairs that pass t.
func (p *prober) sift(b *vec.Batch, t *test, left, right []uint32) error {
	n := len(left)
	if p.verify == verifyAll && t == &p.residual {
		n = p.keepEqual(left, right)
	}
	if t.Condition != nil && n > 0 {
		keep, err := t.matcher.Match(t.input.of(b, t.Probe, left[:n], p.table, t.Build, right[:n]))
		if err != nil {
			return err
		}
		n = len(keep)
		vec.Take(left, left, keep)
		vec.Take(right, right, keep)
	}
	p.kept = rowPairs{left[:n], right[:n]}
	p.spec.Found.Match.RaiseIf(n > 0 && t == &p.residual)
	return p.w.Err()
}

// joinSingle is the short way for a batch whose rows have at most one candidate each.
func (p *prober) joinSingle(b *vec.Batch) error {
	if err := p.sift(b, &p.residual, p.found.probe, p.found.from); err != nil {
		return err
	}
	spec, left, right := p.spec, p.kept.left, p.kept.right
	if err := p.markMatched(right); err != nil {
		return err
	}
	switch {
	case !spec.Kind.YieldsLeft():
		return nil
	case spec.padsBuild():
		p.right = vec.Resize(p.right, b.N)
		vec.Repeat(p.right, uint32(p.rows))
		for i, row := range left {
			p.right[row] = right[i]
		}
		return p.push(b, nil, p.right)
	case spec.Kind.KeepsLeft():
		for _, row := range left {
			p.outcomes[row] = matched
		}
		return p.pushSettled(b)
	case len(left) == b.N:
		return p.push(b, nil, right)
	case len(left) == 0:
		return nil
	}
	return p.push(b, left, right)
}

func (p *prober) push(b *vec.Batch, left, right []uint32) error {
	return p.next.Push(p.out.of(b, p.spec.ProbeOutput, left, p.table, p.spec.BuildOutput, right))
}

// record notes the kept pairs as matches, and pushes them if the kind yields pairs.
func (p *prober) record(b *vec.Batch) error {
	spec, left := p.spec, p.kept.left
	if err := p.markMatched(p.kept.right); err != nil {
		return err
	}
	if spec.Kind.KeepsLeft() || spec.asksExistence() {
		for _, row := range left {
			if spec.Kind == plan.Single && p.outcomes[row] == matched {
				return errManyRows
			}
			p.outcomes[row] = matched
		}
	}
	if len(left) == 0 || !spec.Kind.YieldsLeft() || !spec.Kind.YieldsRight() {
		return nil
	}
	return p.push(b, left, p.kept.right)
}

// pushSettled pushes the rows that only the whole build side decides.
func (p *prober) pushSettled(b *vec.Batch) error {
	kind := p.spec.Kind
	if kind == plan.Mark {
		p.mark.Reset(vec.Boolean.Type(), b.N)
		for row, found := range p.outcomes {
			if p.mark.Bool[row] = found == matched; found == unknown {
				p.mark.EnsureNulls()[row] = true
			}
		}
		out := p.out.of(b, p.spec.ProbeOutput, nil, p.table, nil, nil)
		out.Cols = append(out.Cols, &p.mark)
		return p.next.Push(out)
	}
	if !kind.KeepsLeft() && kind != plan.Semi {
		return nil
	}
	p.left = vec.Resize(p.left, b.N)
	n, wanted := 0, kind == plan.Semi
	for row, found := range p.outcomes {
		p.left[n] = uint32(row)
		n += vec.Bit(found == matched == wanted)
	}
	if n == 0 {
		return nil
	}
	p.right = vec.Resize(p.right, n)
	vec.Repeat(p.right, uint32(p.rows))
	return p.push(b, p.left[:n], p.right)
}
