package order

import (
	"errors"
	"slices"
	"sort"

	"rfq/expr"
	"rfq/vec"
)

// farthest exceeds any number of rows, and can be added to one.
const farthest = 1 << 60

var errBadOffset = errors.New("the offset of a window frame cannot be negative or NULL")

func hasDistance(f *expr.Frame) bool {
	return f.Unit == expr.Range && (f.Start.Offset != nil || f.End.Offset != nil)
}

// frame sets starts and ends to each row's frame. An empty one ends where it starts.
func (e *evaluator) frame(c *call) error {
	same := func(a, b expr.FrameBound) bool { return a.Kind == b.Kind && a.Offset.Equal(b.Offset) }
	if f := e.framed; f != nil && f.Unit == c.Frame.Unit && same(f.Start, c.Frame.Start) && same(f.End, c.Frame.End) {
		return nil
	}
	e.framed, e.starts, e.ends = &c.Frame, vec.Resize(e.starts, e.n), vec.Resize(e.ends, e.n)
	if err := e.bound(e.starts, c.Frame.Unit, c.Frame.Start.Kind, c.start, false); err != nil {
		return err
	}
	if err := e.bound(e.ends, c.Frame.Unit, c.Frame.End.Kind, c.end, true); err != nil {
		return err
	}
	starts, ends, first, past := e.starts, e.ends, e.startsOf(&e.partitions), e.endsOf(&e.partitions)
	for i, start := range starts {
		start = min(max(start, first[i]), past[i])
		starts[i], ends[i] = start, min(max(ends[i], start), past[i])
	}
	return nil
}

// bound fills out with each frame's first row or, for its end, the row after its last. They may lie outside the partition.
func (e *evaluator) bound(out []int64, unit expr.FrameUnit, kind expr.BoundKind, offset input, isEnd bool) error {
	switch {
	case kind == expr.UnboundedPreceding:
		clear(out)
	case kind == expr.UnboundedFollowing:
		vec.Repeat(out, farthest)
	case kind == expr.CurrentRow && unit == expr.Rows:
		(&vec.Vector{I64: out}).Count(e.base+int64(vec.Bit(isEnd)), 1)
	case kind == expr.CurrentRow && isEnd:
		copy(out, e.endsOf(&e.peers))
	case kind == expr.CurrentRow:
		copy(out, e.startsOf(&e.peers))
	case unit == expr.Range:
		return e.boundByValue(out, kind, e.col(offset), isEnd)
	case unit == expr.Rows:
		(&vec.Vector{I64: out}).Count(e.base, 1)
		return step(out, out, kind, e.col(offset), isEnd)
	default:
		if err := step(out, e.groupNumbers(), kind, e.col(offset), isEnd); err != nil {
			return err
		}
		return e.locate(marking{e.chain.groups, (*page).groupStarts}, out)
	}
	return nil
}

// step fills out with numbers moved by their offsets.
func step(out, numbers []int64, kind expr.BoundKind, offsets *vec.Vector, isEnd bool) error {
	if vec.AnyTrue(offsets.Nulls) || slices.Min(offsets.I64) < 0 {
		return errBadOffset
	}
	sign, past := int64(1-2*vec.Bit(kind == expr.Preceding)), int64(vec.Bit(isEnd))
	for i, offset := range offsets.I64 {
		out[i] = numbers[i] + sign*min(offset, farthest) + past
	}
	return nil
}

// ordinal is a value of the only sort key, in a form that ascends in the window's order.
type ordinal struct {
	class int64 // -1 or 1 for a NULL
	value vec.Int128
}

// before reports whether a comes before b, or if orEqual, not after it.
func (a *ordinal) before(b *ordinal, orEqual bool) bool {
	switch {
	case a.class != b.class:
		return a.class < b.class
	case a.value.Hi != b.value.Hi:
		return a.value.Hi < b.value.Hi
	}
	return a.value.Lo < b.value.Lo || orEqual && a.value.Lo == b.value.Lo
}

func (p *page) ordinalsOf(buf []ordinal, col *vec.Vector) []ordinal {
	k := p.window.order[0]
	buf, col = vec.Resize(buf, col.N), col.Key(&p.keyScratch)
	flip, wide := -int64(vec.Bit(k.descending)), col.Stored() == vec.I128
	for i := range buf {
		switch {
		case isNull(col, i):
			buf[i] = ordinal{class: int64(1 - 2*vec.Bit(k.nullsFirst))}
		case wide:
			buf[i] = ordinal{value: vec.Int128{Lo: col.I128[i].Lo ^ uint64(flip), Hi: col.I128[i].Hi ^ flip}}
		default:
			buf[i] = ordinal{value: vec.Widen(col.I64[i] ^ flip)}
		}
	}
	return buf
}

func (p *page) keyOrdinals() []ordinal {
	if p.ordinals.stale(p) {
		p.ordinals.value = p.ordinalsOf(p.ordinals.value, p.col(input(p.window.order[0].col)))
	}
	return p.ordinals.value
}

// boundByValue is bound for a RANGE frame with a distance.
func (e *evaluator) boundByValue(out []int64, kind expr.BoundKind, values *vec.Vector, isEnd bool) error {
	e.bounds = e.ordinalsOf(e.bounds, values)
	bounds, own, first, past := e.bounds, e.keyOrdinals(), e.startsOf(&e.partitions), e.endsOf(&e.partitions)
	pages, at := e.chain.firstKeys, 0
	for i := range bounds {
		b := &bounds[i]
		if b.class != own[i].class || kind == expr.Preceding && own[i].before(b, false) || kind == expr.Following && b.before(&own[i], false) {
			return errBadOffset
		}
		if out[i] = e.base; first[i] == 0 && len(pages) > 0 {
			at = seek(pages, at, b, isEnd)
			out[i] = e.chain.rows[max(at-1, 0)]
		}
	}
	return e.eachPage(e.chain.rows, out, func(p *page, base int64, which []uint32) {
		keys, found := p.keyOrdinals(), 0
		for _, i := range which {
			from, to := int(max(first[i]-base, 0)), int(min(past[i]-base, int64(p.n)))
			found = from + seek(keys[from:to], max(found-from, 0), &bounds[i], isEnd)
			out[i] = base + int64(found)
		}
	})
}

// seek returns how many of the ascending keys come before the bound. That is likely to be guess, or a little more.
func seek(keys []ordinal, guess int, bound *ordinal, orEqual bool) int {
	const nearby = 8
	if guess > 0 && !keys[guess-1].before(bound, orEqual) {
		guess = 0
	}
	for range nearby {
		if guess == len(keys) || !keys[guess].before(bound, orEqual) {
			return guess
		}
		guess++
	}
	return guess + sort.Search(len(keys)-guess, func(i int) bool { return !keys[guess+i].before(bound, orEqual) })
}
