package aggregate

import (
	"sync"

	"rfq/exec"
	"rfq/vec"
	"rfq/vec/simd"
)

// numbering gives the texts of one key numbers that all workers share. The groups
// then hold integers, and no text is hashed, compared or copied per group.
// It suits a key whose texts many groups repeat.
type numbering struct {
	mu     sync.Mutex
	texts  *table
	memory *exec.Reservation
	final  func() *vec.Dictionary // of all the texts, once no more are added
}

func newNumbering(ctx *exec.Context, t vec.Type) *numbering {
	n := &numbering{texts: newTextTable(t), memory: ctx.Memory.Reserve()}
	n.final = sync.OnceValue(func() *vec.Dictionary { return vec.NewDictionary(n.texts.shown[0]) })
	return n
}

// number sets numbers[places[i]] to the number of row i of texts. They start at 1.
func (n *numbering) number(texts *vec.Vector, numbers []int64, places []uint32) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for i, group := range n.texts.find(&vec.Batch{Cols: []*vec.Vector{texts}, N: texts.N}, nil) {
		numbers[places[i]] = int64(group) + 1
	}
	n.memory.Resize(n.texts.text.Bytes() + n.texts.indexBytes() + int64(n.texts.n*vec.Str.Width()))
}

// restore fills out with the texts that some numbers stand for.
func (n *numbering) restore(numbers, out *vec.Vector) *vec.Vector {
	out.ResetCoded(n.final(), numbers.N)
	for i, number := range numbers.I64[:numbers.N] {
		out.Codes[i] = uint32(number - 1)
	}
	return out
}

// numberer is one goroutine's use of a numbering. It asks for each entry of a dictionary
// once, and makes a dictionary of its own for keys that come without one.
type numberer struct {
	dictionary uint64  // 0 for its own
	byCode     []int64 // 0 until known
	own        *table
	unknown    []uint32
	texts, out vec.Vector
}

// codes returns key as rows of some entries, and fits byCode to those.
func (r *numberer) codes(key *vec.Vector) (codes []uint32, entries *vec.Vector) {
	const mostOwn = 1 << 14
	if key.Form == vec.Coded {
		if key.Dict.ID != r.dictionary {
			r.dictionary, r.byCode = key.Dict.ID, r.byCode[:0]
		}
		codes, entries = key.Codes[:key.N], key.Dict.Values
	} else {
		if r.own == nil || r.own.n > mostOwn {
			r.own, r.byCode = newTable([]vec.Type{key.Type}), r.byCode[:0]
		}
		if r.dictionary != 0 {
			r.dictionary, r.byCode = 0, r.byCode[:0]
		}
		codes, entries = r.own.find(&vec.Batch{Cols: []*vec.Vector{key}, N: key.N}, nil), r.own.shown[0]
	}
	known := len(r.byCode)
	r.byCode = vec.Lengthen(r.byCode, entries.N)
	clear(r.byCode[known:])
	return codes, entries
}

func (r *numberer) numbers(n *numbering, key *vec.Vector) *vec.Vector {
	codes, entries := r.codes(key)
	r.out.Reset(vec.BigInt.Type(), key.N)
	vec.Take(r.out.I64, r.byCode, codes)
	r.unknown = simd.SelectSpan(vec.Resize(r.unknown, key.N), r.out.I64, 0, 0)
	if len(r.unknown) > 0 {
		vec.Take(r.unknown, codes, r.unknown)
		r.texts.Gather(entries, r.unknown)
		n.number(&r.texts, r.byCode, r.unknown)
		vec.Take(r.out.I64, r.byCode, codes)
	}
	return &r.out
}
