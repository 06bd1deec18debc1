package csv

import "rfq/vec"

// verdict is the reading that evidence points to.
type verdict struct {
	reading
	// For text that has numbers or dates in it: the value that made it text, or else why it is.
	because witness
	reason  string
}

const (
	ambiguousDates = "its dates are ambiguous: the day or the month may come first; " +
		"give dateformat='%d/%m/%Y' or dateformat='%m/%d/%Y'"
	ambiguousNumbers = "its numbers are ambiguous: the mark in them may separate decimals or thousands; " +
		"give decimal_separator='.' or decimal_separator=','"
	unsureGroups = "its digits come in groups, as those of codes do; give decimal_separator to read them as numbers"
)

func textVerdict(because witness) verdict {
	return verdict{reading: reading{Type: vec.Varchar.Type()}, because: because}
}

func undecidedVerdict(reason string) verdict {
	ambiguous := reason == ambiguousDates || reason == ambiguousNumbers
	return verdict{reading: reading{Type: vec.Varchar.Type(), undecided: true, ambiguous: ambiguous}, reason: reason}
}

// verdict weighs the evidence.
func (e *evidence) verdict(o *options) verdict {
	dates := !e.refuted[dayFirstDates] || !e.refuted[monthFirstDates]
	switch {
	case !e.values && !e.words:
		return verdict{}
	case !e.values:
		return undecidedVerdict("")
	case dates: // only a dateformat can make numbers dates too
		return e.dateVerdict(o)
	case !e.refuted[pointNumbers] || !e.refuted[commaNumbers]:
		return e.numberVerdict(o)
	case !e.refuted[times]:
		return verdict{reading: reading{Type: vec.Time.Type()}}
	case !e.refuted[booleans]:
		return verdict{reading: reading{Type: vec.Boolean.Type()}}
	case !e.typed:
		return textVerdict(witness{})
	}
	return textVerdict(latest(e.refutedBy[:]...))
}

func latest(witnesses ...witness) (last witness) {
	for _, w := range witnesses {
		if w.exists() && (!last.exists() || w.compare(last.place) > 0) {
			last = w
		}
	}
	return last
}

func (e *evidence) dateVerdict(o *options) verdict {
	r := reading{Type: vec.Date.Type(), zoned: e.zoned.exists(), order: o.order}
	switch {
	case r.zoned && e.unzoned.exists():
		return textVerdict(latest(e.zoned, e.unzoned))
	case e.nanos && e.beyondNanos.exists():
		return textVerdict(e.beyondNanos)
	case e.refuted[monthFirstDates]:
		r.order = dayFirst
	case e.refuted[dayFirstDates]:
		r.order = monthFirst
	case e.ordered:
		return undecidedVerdict(ambiguousDates)
	}
	switch {
	case e.nanos:
		r.Kind = vec.TimestampNS
	case r.zoned:
		r.Kind = vec.TimestampTZ
	case e.timed:
		r.Kind = vec.Timestamp
	}
	return verdict{reading: r}
}

func (e *evidence) numberVerdict(o *options) verdict {
	c := pointNumbers
	if e.refuted[pointNumbers] {
		c = commaNumbers
	}
	n := &e.numbers[c]
	whole := n.places == 0 && !n.exponents
	// 1,234 reads two ways. So does 1.234, but only where decimal commas are in use.
	if e.readsTwoWays() && (n.grouping&byPunctuation != 0 || o.decimalCommas) {
		return undecidedVerdict(ambiguousNumbers)
	}
	// 555 123 456 may be a telephone number, and 10.100.200.123 an address.
	dotted := c == commaNumbers && n.grouping&byPunctuation != 0 && !o.semicolons
	if whole && o.point == 0 && (n.grouping&bySpace != 0 || dotted) {
		return undecidedVerdict(unsureGroups)
	}
	r := reading{point: decimalSeparators[c], grouping: n.grouping}
	fits := n.whole+n.places <= vec.MaxPrecision && !e.nonFinite
	switch {
	case whole && !e.nonFinite:
		r.Type = vec.BigInt.Type()
	case fits && (n.places <= maxPlainPlaces && !n.exponents || n.unfaithful.exists()):
		r.Type, r.exponents = vec.DecimalType(vec.MaxNarrowPrecision, n.places), n.exponents
		if n.whole+n.places > vec.MaxNarrowPrecision {
			r.Precision = vec.MaxPrecision
		}
	case n.unfaithful.exists():
		return textVerdict(n.unfaithful)
	default:
		r.Type = vec.Double.Type()
	}
	return verdict{reading: r}
}

// readsTwoWays reports whether every value is a number under either decimal separator, and some value is two different ones.
func (e *evidence) readsTwoWays() bool {
	marks := e.numbers[pointNumbers].grouping | e.numbers[commaNumbers].grouping
	return !e.refuted[pointNumbers] && !e.refuted[commaNumbers] && marks&byPunctuation != 0
}
