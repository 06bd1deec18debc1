package order

import (
	"context"
	"math/bits"
	"slices"

	"rfq/vec"
)

// arranger finds the order of a batch's rows, on one goroutine. In each round it
// packs the next bits of the keys above a row's index in one word, sorts the words,
// and keeps for the next round only the rows that are still tied.
type arranger struct {
	radix
	order          []uint32
	words          []uint64
	tied, nextTied tiedRows
}

// tiedRows is the rows whose places are not settled.
type tiedRows struct {
	spans []span   // of the order
	rows  []uint32 // span after span
	limb  []uint64 // by row: the limb that is being packed
}

type span struct{ from, to int }

const (
	// arrangerRowBytes is about the memory that an arranger needs for a row.
	arrangerRowBytes = 48
	// enoughBits of a key usually settle most rows, so that more are not worth reading for all.
	enoughBits = 32
)

// sort returns the first limit of b's rows in the order of keys, with ties in the order that they have.
// The keys' columns are Flat. The result is valid until the next call.
func (a *arranger) sort(ctx context.Context, b *vec.Batch, keys []key, limit int) ([]uint32, error) {
	a.order = vec.Resize(a.order, b.N)
	for i := range a.order {
		a.order[i] = uint32(i)
	}
	a.spare = vec.Resize(a.spare, b.N)
	a.tied = tiedRows{append(a.tied.spans[:0], span{0, b.N}), append(a.tied.rows[:0], a.order...), vec.Resize(a.tied.limb, b.N)}
	limbs, pending := limbReader{cols: b.Cols, keys: keys}, limbRange{}
	for more := !limbs.done(); more && len(a.tied.rows) > 1; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		indexBits := a.pack(&limbs, &pending)
		more = pending.width > 0 || !limbs.done()
		a.settle(indexBits, limit*vec.Bit(more), pending.width > 0)
	}
	return a.order[:min(limit, b.N)], nil
}

// pack makes a word for each tied row, and returns how many of its low bits are not the key's.
func (a *arranger) pack(limbs *limbReader, pending *limbRange) (indexBits int) {
	rows := a.tied.rows
	words, limb := vec.Resize(a.words, len(rows)), vec.Resize(a.tied.limb, len(rows))
	a.words, a.tied.limb = words, limb
	for i := range words {
		words[i] = uint64(i)
	}
	indexBits = bits.Len(uint(len(rows) - 1))
	for free := 64; free > indexBits; {
		if pending.width == 0 {
			if limbs.done() || 64-free >= enoughBits {
				break
			}
			reversed := limbs.next(limb, rows)
			*pending = measure(limb, reversed)
		}
		if n := min(pending.width, free-indexBits); n > 0 {
			free -= n
			pending.pack(words, limb, n, free)
		}
	}
	return indexBits
}

// settle sorts each span by its words, and keeps the ties that start before limit.
func (a *arranger) settle(indexBits, limit int, keepLimb bool) {
	indexMask := uint64(1)<<indexBits - 1
	rest, rows, limb := a.words, a.tied.rows, a.tied.limb
	next := tiedRows{a.nextTied.spans[:0], slices.Grow(a.nextTied.rows[:0], len(rows)*vec.Bit(limit > 0)), a.nextTied.limb[:0]}
	for _, s := range a.tied.spans {
		order := a.order[s.from:s.to]
		words := rest[:len(order)]
		rest = rest[len(order):]
		a.radix.sort(words, ^indexMask)
		for i, word := range words {
			order[i] = rows[word&indexMask]
		}
		if limit == 0 {
			continue
		}
		for from, to := nextTie(words, 0, indexBits); from < to && s.from+from < limit; from, to = nextTie(words, to, indexBits) {
			next.spans, next.rows = append(next.spans, span{s.from + from, s.from + to}), append(next.rows, order[from:to]...)
			if keepLimb {
				for _, word := range words[from:to] {
					next.limb = append(next.limb, limb[word&indexMask])
				}
			}
		}
	}
	a.tied, a.nextTied = next, a.tied
}
