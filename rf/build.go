package rf

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"rfq/vec"
)

// Keys is the key columns of a finished build side.
type Keys struct {
	Types    []vec.Type
	NullSafe []bool // per column: NULL matches NULL
	Rows     int
	// Each visits all the rows, a batch at a time, as often as it is called.
	Each func(visit func(cols []*vec.Vector)) error
	// What the join's index already knows, if anything.
	Bitmap *Bitmap
	Unique bool
}

// Request says what filter to build.
type Request struct {
	Settings
	// WantBloom says whether a Bloom filter of that many keys could pay.
	WantBloom func(keys int) bool
	// WhyNoBloom is the reason to give the user when WantBloom says no.
	WhyNoBloom string
	MaxBytes   int64 // that the memory limit leaves for it
	Measure    bool  // whether to measure the false-positive rate
}

// each is Each with the columns in key form too.
func (k *Keys) each(visit func(cols, keys []*vec.Vector)) error {
	var form vec.Keys
	return k.Each(func(cols []*vec.Vector) { visit(cols, form.Of(cols)) })
}

func (k *Keys) eachHash(visit func(hashes []uint64)) error {
	var hashes []uint64
	return k.each(func(_, keys []*vec.Vector) {
		hashes = vec.Resize(hashes, keys[0].N)
		vec.Hash(hashes, keys)
		visit(hashes)
	})
}

// BuildBound returns the filter for an inequality on one key: the probe side's
// must lie below, or else above, some key of the build side.
func BuildBound(k *Keys, below bool) (*Filter, error) {
	f, err := buildRange(k)
	if r := &f.Ranges[0]; below {
		r.Min = vec.NullValue(r.Min.Type)
	} else {
		r.Max = vec.NullValue(r.Max.Type)
	}
	return f, err
}

// buildRange returns the filter that has only the keys' ranges.
func buildRange(k *Keys) (*Filter, error) {
	f := &Filter{Keys: k.Rows}
	for _, t := range k.Types {
		f.Ranges = append(f.Ranges, EmptyRange(t))
	}
	if b, t := k.Bitmap, k.Types[0]; b != nil && t.KeyType() == t && !k.NullSafe[0] {
		f.Ranges[0] = Range{Min: vec.Value{Type: t, I64: b.Min}, Max: vec.Value{Type: t, I64: b.Min + int64(b.Span-1)}, Values: true}
		return f, nil
	}
	err := k.each(func(cols, keys []*vec.Vector) {
		for i := range f.Ranges {
			f.Ranges[i].Extend(cols[i], keys[i])
			f.Ranges[i].Null = f.Ranges[i].Null && k.NullSafe[i]
		}
	})
	return f, err
}

// Build returns the filter for an equality on the keys. For several columns that
// no Bloom filter would pay for, it returns nil.
func Build(k *Keys, request Request) (*Filter, error) {
	f, err := buildRange(k)
	if err != nil || f.Empty() {
		return f, err
	}
	if len(k.Types) == 1 && !request.Forced() {
		if err := f.addExact(k, request.MaxBytes); err != nil || f.Exact() {
			return f, err
		}
	}
	if !request.Forced() && !request.WantBloom(f.Keys) {
		if len(k.Types) > 1 {
			return nil, nil
		}
		f.Notes = append(f.Notes, "no Bloom filter: "+request.WhyNoBloom)
		return f, nil
	}
	return f, f.addBloom(k, request)
}

// addExact adds an exact test of one column if the keys allow one.
func (f *Filter) addExact(k *Keys, maxBytes int64) error {
	r := &f.Ranges[0]
	lo, hi := r.Min.Key(), r.Max.Key()
	switch {
	case !r.Values:
		f.dense = true
	case k.Bitmap != nil:
		f.setBitmap(k.Bitmap)
	case lo.Type.Physical() == vec.I64 && FitsBitmap(lo.I64, hi.I64, k.Rows) && (hi.I64-lo.I64)/8 <= maxBytes:
		bitmap := NewBitmap(lo.I64, hi.I64)
		if err := k.each(func(_, keys []*vec.Vector) { bitmap.Add(keys[0]) }); err != nil {
			return err
		}
		f.setBitmap(bitmap)
	case k.Rows <= maxSortedRows:
		all := vec.NewColumn(lo.Type, k.Rows)
		if err := k.each(func(_, keys []*vec.Vector) { all.Append(keys[0]) }); err != nil {
			return err
		}
		f.sorted = sortKeys(all)
		if f.Keys = f.sorted.N; f.Keys <= maxListKeys {
			f.list = newList(f.sorted)
		}
	}
	return nil
}

func (f *Filter) setBitmap(b *Bitmap) {
	f.Keys = b.Count()
	if f.dense = uint64(f.Keys) == b.Span; !f.dense {
		f.bitmap = b
	}
}

func (f *Filter) addBloom(k *Keys, request Request) (err error) {
	if !k.Unique && f.sorted == nil {
		if f.Keys, err = k.countDistinct(); err != nil {
			return err
		}
	}
	shape, capped := request.Shape(f.Keys)
	limit := "--bloom-size"
	if int64(shape.Bits/8) > request.MaxBytes {
		shape, capped, limit = bestShape(uint(request.MaxBytes)*8, f.Keys), true, "--memory-limit"
	}
	if f.TargetFPR = request.FPR; f.TargetFPR == 0 {
		f.TargetFPR = shape.Rate(f.Keys)
	}
	if capped {
		f.Notes = append(f.Notes, fmt.Sprintf("capped at %s by %s: expect a false-positive rate of %.2g",
			humanize.IBytes(uint64(shape.Bits/8)), limit, shape.Rate(f.Keys)))
	}
	f.bloom = NewBloom(shape)
	if request.Measure && 32*int64(k.Rows) <= request.MaxBytes {
		f.hashes = newHashSet(k.Rows)
	}
	return k.eachHash(func(hashes []uint64) {
		if f.bloom.AddHashes(hashes); f.hashes != nil {
			f.hashes.add(hashes)
		}
	})
}

// countDistinct estimates the distinct keys from how full they leave a filter
// of one hash function, to well within a percent.
func (k *Keys) countDistinct() (int, error) {
	counter := NewBloom(BloomShape{uint(max(2*k.Rows, 1<<16)), 1})
	err := k.eachHash(counter.AddHashes)
	size, set := float64(counter.Cap()), float64(counter.BitSet().Count())
	return min(int(math.Round(-size*math.Log1p(-set/size))), k.Rows), err
}
