// Package join matches the rows of a probe side with those of a build side held in memory.
//
// The build side is gathered into whole columns and indexed in the way that its
// actual keys allow: an array or a ranked bitmap for integers of moderate span,
// else a hash directory with tag bits over contiguous entries (Birler et al.,
// DaMoN 2024), and with no equality, a sort on an inequality. Every index answers
// a batch of probe rows with a run of candidates each, so one prober serves all
// indexes and join kinds. Build columns go out as codes into the whole columns,
// and so are not copied until someone needs their values.
//
// A build side that outgrows the memory budget is partitioned to disk, the probe
// side likewise, and each partition is joined in as many pieces as it takes.
package join

import (
	"rfq/plan"
	"rfq/vec"
)

// Spec describes a join. Its integers are positions among a side's columns.
type Spec struct {
	Kind                   plan.JoinKind
	ProbeTypes, BuildTypes []vec.Type
	Keys                   []Key
	// With no Keys, these narrow the candidates to the build rows with
	// Lower.Build <= Lower.Probe and Upper.Build >= Upper.Probe. Residual has the last word.
	Lower, Upper *Key
	Residual     *Condition // that a pair with equal keys must pass; may be nil
	// Unknown, in a three-valued Mark join, passes the pairs for which the test is NULL.
	Unknown *Condition
	// The result has these columns, then a Mark join's mark.
	ProbeOutput, BuildOutput []int
	// Found is the one field that the join writes.
	Found Findings
}

// Key pairs a column of each side.
type Key struct {
	Probe, Build int
	NullSafe     bool // NULL equals NULL
	Tested       bool // part of a Mark join's test, so that a NULL makes the mark unknown
}

// Condition is a predicate over some probe columns followed by some build columns.
type Condition struct {
	vec.Predicate
	Probe, Build []int
}

// asksExistence reports whether a probe row's first match settles it.
func (s *Spec) asksExistence() bool {
	return s.Kind == plan.Semi || s.Kind == plan.Anti || s.Kind == plan.Mark
}

// tracksBuild reports whether the result depends on which build rows had a match.
func (s *Spec) tracksBuild() bool { return s.Kind.KeepsRight() || s.Kind == plan.RightSemi }

// padsBuild reports whether a probe row without a match goes out with NULLs.
func (s *Spec) padsBuild() bool { return s.Kind.KeepsLeft() && s.Kind.YieldsRight() }

func probeColumns(keys []Key) (cols []int) {
	for _, key := range keys {
		cols = append(cols, key.Probe)
	}
	return cols
}

func buildColumns(keys []Key) (cols []int) {
	for _, key := range keys {
		cols = append(cols, key.Build)
	}
	return cols
}
