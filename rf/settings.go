// Package rf builds and applies runtime filters: summaries of the keys on a
// join's build side that let a scan drop rows which cannot match.
//
// A filter always has the range of its keys. Beside it stands the cheapest test
// of membership that the actual keys allow: a bitmap for integers of moderate
// span, a list for a few keys, else a Bloom filter. A filter is complete before
// any scan sees it, and never rejects a key of the build side, so leaving one out
// never changes a result.
package rf

// Mode says where filters are applied.
type Mode uint8

// The modes.
const (
	Pushdown Mode = iota // inside the readers
	Operator             // by a node on the join's probe side
	Off
)

func (m Mode) String() string { return [...]string{"pushdown", "operator", "off"}[m] }

// Settings are the user's choices.
type Settings struct {
	Mode Mode
	FPR  float64 // the Bloom filters' false-positive target; 0 chooses per filter
	Size int64   // bytes of each Bloom filter, or with FPR its cap; 0 for none
}

// Forced reports whether every eligible join has a Bloom filter that is never
// replaced, skipped or paused, so that the user sees what the setting does.
func (s Settings) Forced() bool { return s.FPR > 0 || s.Size > 0 }
