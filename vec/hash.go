package vec

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

const nullWord = 0x6a09e667f3bcc909

// HashWord folds one word into hash h. Every bit of the result depends on all of
// both, and for one h, different words give different results.
func HashWord(h, word uint64) uint64 {
	x := h ^ word ^ 0x3c6ef372fe94f82b
	x = (x ^ x>>32) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// chain makes one word of two, which seldom equals that of another two but is not yet fit to be a hash.
func chain(first, second uint64) uint64 {
	return bits.RotateLeft64(first*0x9e3779b97f4a7c15, 32) + second
}

// Hash fills hashes with a hash of each row of keys, which are in key form.
// It may change between releases, so it is never stored.
func Hash(hashes []uint64, keys []*Vector) {
	switch {
	case len(keys) == 1 && keys[0].Type.Physical() == Str:
		for i, s := range keys[0].Str[:len(hashes)] {
			hashes[i] = xxh3.HashString(s)
		}
		for i, null := range keys[0].Nulls[:min(len(keys[0].Nulls), len(hashes))] {
			if null {
				hashes[i] = nullWord
			}
		}
		return
	case len(keys) == 1 && keys[0].Type.Physical() == I64 && keys[0].Nulls == nil:
		for i, x := range keys[0].I64[:len(hashes)] {
			hashes[i] = HashWord(0, uint64(x))
		}
		return
	}
	clear(hashes)
	for _, key := range keys {
		if key.Nulls == nil {
			chainValues(hashes, key)
		} else {
			chainNullable(hashes, key)
		}
	}
	for i, word := range hashes {
		hashes[i] = HashWord(0, word)
	}
}

func chainValues(words []uint64, key *Vector) {
	switch key.Type.Physical() {
	case I64:
		for i, x := range key.I64[:len(words)] {
			words[i] = chain(words[i], uint64(x))
		}
	case I128:
		for i, x := range key.I128[:len(words)] {
			words[i] = chain(words[i], chain(uint64(x.Hi), x.Lo))
		}
	default:
		for i, s := range key.Str[:len(words)] {
			words[i] = chain(words[i], xxh3.HashString(s))
		}
	}
}

func chainNullable(words []uint64, key *Vector) {
	physical := key.Type.Physical()
	for i, null := range key.Nulls[:len(words)] {
		var word uint64
		switch physical {
		case I64:
			word = uint64(key.I64[i])
		case I128:
			word = chain(uint64(key.I128[i].Hi), key.I128[i].Lo)
		default:
			word = xxh3.HashString(key.Str[i])
		}
		if null {
			word = nullWord
		}
		words[i] = chain(words[i], word)
	}
}
