package order

import (
	"slices"
	"strings"
	"testing"

	"rfq/aggregate"
	"rfq/expr"
	"rfq/vec"
)

// reference computes windows over one sorted partition, as the standard defines them.
type reference struct {
	rows   []row
	order  []expr.SortKey
	groups []int // by row
}

func newReference(rows []row, order []expr.SortKey) *reference {
	p := &reference{rows, order, make([]int, len(rows))}
	for i := 1; i < len(rows); i++ {
		p.groups[i] = p.groups[i-1] + vec.Bit(byKeys(order)(rows[i-1], rows[i]) != 0)
	}
	return p
}

// side returns whether row j lies before, at or after a bound of row i's frame.
func (p *reference) side(unit expr.FrameUnit, b *expr.FrameBound, i, j int) float64 {
	at := float64(p.groups[j] - p.groups[i])
	if unit == expr.Rows {
		at = float64(j - i)
	}
	switch {
	case b.Kind == expr.UnboundedPreceding:
		return 1
	case b.Kind == expr.UnboundedFollowing:
		return -1
	case b.Kind == expr.CurrentRow:
		return at
	case unit == expr.Range:
		return float64(compareBy(p.order[0], p.rows[j].value(p.order[0].Expr), p.rows[i].value(b.Offset)))
	case b.Kind == expr.Preceding:
		return at + float64(p.rows[i].value(b.Offset).I64)
	}
	return at - float64(p.rows[i].value(b.Offset).I64)
}

func (p *reference) value(t *testing.T, call *expr.Window, i int) vec.Value {
	n, firstPeer, null := len(p.rows), slices.Index(p.groups, p.groups[i]), vec.NullValue(call.Type)
	arg := func(k int) vec.Value { return p.rows[i].value(call.Args[k]) }
	counts := func(j int) bool { return !call.IgnoreNulls || !p.rows[j].value(call.Args[0]).Null }
	switch call.Name {
	case "row_number":
		return vec.IntValue(int64(i + 1))
	case "rank":
		return vec.IntValue(int64(firstPeer + 1))
	case "dense_rank":
		return vec.IntValue(int64(p.groups[i] + 1))
	case "percent_rank":
		return vec.Value{Type: call.Type, F64: float64(firstPeer) / float64(max(n-1, 1))}
	case "cume_dist":
		past, _ := slices.BinarySearch(p.groups, p.groups[i]+1)
		return vec.Value{Type: call.Type, F64: float64(past) / float64(n)}
	case "ntile":
		for tile, dealt := int64(1), int64(0); !arg(0).Null; tile++ {
			if dealt += int64(n)/arg(0).I64 + int64(vec.Bit(tile <= int64(n)%arg(0).I64)); int64(i) < dealt {
				return vec.IntValue(tile)
			}
		}
		return null
	case "lag", "lead":
		steps, j := arg(1).I64, i
		direction := 1 - 2*vec.Bit((call.Name == "lag") == (steps > 0))
		if arg(1).Null {
			return null
		}
		for steps = max(steps, -steps); steps > 0; steps -= int64(vec.Bit(counts(j))) {
			if j += direction; j < 0 || j == n {
				return arg(2)
			}
		}
		return p.rows[j].value(call.Args[0])
	}
	var frame []int
	for j := range n {
		if f := &call.Frame; p.side(f.Unit, &f.Start, i, j) >= 0 && p.side(f.Unit, &f.End, i, j) <= 0 && counts(j) {
			frame = append(frame, j)
		}
	}
	place := int64(1)
	switch {
	case !strings.HasSuffix(call.Name, "_value") || call.Name == "any_value":
		return p.aggregate(t, call, frame)
	case call.Name == "last_value":
		place = int64(len(frame))
	case call.Name == "nth_value":
		place = arg(1).I64
	}
	if place < 1 || place > int64(len(frame)) {
		return null
	}
	return p.rows[frame[place-1]].value(call.Args[0])
}

// aggregate computes a call over some rows as one plain group.
func (p *reference) aggregate(t *testing.T, call *expr.Window, frame []int) vec.Value {
	seen := map[vec.Value]bool{}
	frame = slices.DeleteFunc(frame, func(j int) bool {
		if call.Filter != nil && !p.rows[j].value(call.Filter).Bool {
			return true
		}
		if !call.Distinct || call.Name == "last" {
			return false
		}
		x := p.rows[j].value(call.Args[0])
		repeated := seen[x]
		seen[x] = true
		return repeated
	})
	a := aggregate.NewAccumulator(&expr.Aggregate{Name: call.Name, Type: call.Type, Args: call.Args})
	var inputs []*vec.Vector
	for _, e := range a.Inputs() {
		col := new(vec.Vector)
		col.Reset(e.Type, len(frame))
		for at, j := range frame {
			col.Set(at, p.rows[j].value(e))
		}
		inputs = append(inputs, col)
	}
	inputs[0].Count(0, 1)
	a.Reset(1)
	if err := a.Add(make([]uint32, len(frame)), inputs); err != nil {
		t.Fatal(err)
	}
	results, err := a.Results()
	if err != nil {
		t.Fatal(err)
	}
	return results.Value(0)
}
