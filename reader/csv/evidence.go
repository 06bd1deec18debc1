package csv

import (
	"slices"
	"strings"
	"time"

	"rfq/vec"
)

// candidate is one thing that a column may turn out to be.
type candidate int

const (
	pointNumbers candidate = iota
	commaNumbers
	dayFirstDates
	monthFirstDates
	times
	booleans
	candidates
)

// decimalSeparators is by candidate.
const decimalSeparators = ".,"

// maxPlainPlaces is the most places of a decimal that need not be one to keep its digits.
const maxPlainPlaces = 6

// witness is a value and where it stands. The zero witness is none.
type witness struct {
	place
	text string
}

func (w *witness) exists() bool { return w.source != nil }

// keepFirst makes w the earlier of itself and other.
func (w *witness) keepFirst(other witness) {
	if other.exists() && (!w.exists() || other.compare(w.place) < 0) {
		*w = witness{other.place, strings.Clone(other.text)}
	}
}

// evidence is what some values show about their column. It does not depend on
// their order, so that the evidence of any parts of a column merges into that of the whole.
type evidence struct {
	refuted   [candidates]bool
	refutedBy [candidates]witness // none if an option refuted it
	numbers   [len(decimalSeparators)]numberEvidence

	// Whether there was any value but blanks and words for NULL or NaN; one of
	// those; and a value that is spelled as a number or a date.
	values, words, typed bool

	nonFinite, ordered, timed, nanos bool
	zoned, unzoned, beyondNanos      witness
}

// numberEvidence is what values show when read with one decimal separator.
type numberEvidence struct {
	whole, places int // the most digits before and after it
	grouping      grouping
	exponents     bool
	unfaithful    witness // a double would change it
}

func newEvidence(o *options) evidence {
	var e evidence
	e.refuted[pointNumbers], e.refuted[commaNumbers] = o.point == ',', o.point == '.'
	e.refuted[dayFirstDates], e.refuted[monthFirstDates] = o.order == monthFirst, o.order == dayFirst
	return e
}

// isText reports whether the column is text whatever else it holds.
func (e *evidence) isText() bool {
	return e.refuted == [candidates]bool{true, true, true, true, true, true}
}

func (e *evidence) refute(c candidate, w witness) {
	if !e.refuted[c] {
		e.refuted[c] = true
		e.refutedBy[c].keepFirst(w)
	}
}

// add takes in a value that is not NULL. Values come in the order of the files.
func (e *evidence) add(w witness, formats []string) {
	text := strings.TrimSpace(w.text)
	if text == "" || isNullWord(text) {
		if e.words = true; text != "" {
			e.refute(booleans, w)
		}
		return
	}
	_, nonFinite := nonFinite(text)
	e.nonFinite, e.words, e.values = e.nonFinite || nonFinite, e.words || nonFinite, e.values || !nonFinite
	for c := range candidates {
		if !e.refuted[c] && (!nonFinite || c > commaNumbers) && !e.admit(c, text, w, formats) {
			e.refute(c, w)
		}
	}
	e.typed = e.typed || !nonFinite && looksTyped(text)
}

// admit reports whether text can be what c says, and notes what it then shows.
func (e *evidence) admit(c candidate, text string, w witness, formats []string) (ok bool) {
	switch c {
	case pointNumbers, commaNumbers:
		return e.numbers[c].add(text, decimalSeparators[c], w)
	case times:
		_, ok = scanTime(text)
		return ok
	case booleans:
		_, ok = scanBoolean(text)
		return ok
	}
	m, ordered, ok := scanMoment(text, dayFirst+dateOrder(c-dayFirstDates), formats)
	if !ok {
		return false
	}
	e.ordered, e.timed, e.nanos = e.ordered || ordered, e.timed || m.HasTime, e.nanos || hasNanos(m)
	if m.HasZone {
		e.zoned.keepFirst(w)
	} else {
		e.unzoned.keepFirst(w)
	}
	if _, fits := m.Timestamp(vec.TimestampNS); !fits {
		e.beyondNanos.keepFirst(w)
	}
	return true
}

func (e *numberEvidence) add(text string, point byte, w witness) bool {
	var n number
	if !n.scan(text, point) {
		return false
	}
	e.merge(&numberEvidence{whole: n.whole(), places: n.places, grouping: n.grouping, exponents: n.hasExponent})
	if (n.digits > doubleDigits || n.places > 300) && !e.unfaithful.exists() {
		if _, faithful := n.float(); !faithful {
			e.unfaithful.keepFirst(w)
		}
	}
	return true
}

// looksTyped reports whether a person would take text for a number or a date, even if the rules do not.
func looksTyped(text string) bool {
	text = strings.TrimRight(strings.TrimLeft(text, "+-($€£¥"), "-)%$€£ ")
	if text == "" || !isDigit(text[len(text)-1]) && !isDigit(text[0]) {
		return false
	}
	if strings.Trim(text, "0123456789.,") == "" {
		return true
	}
	year, _, _, _, _ := scanDate(text, dayFirst)
	return year != 0 || hasShortYear(text)
}

// hasShortYear reports whether text starts with a date that leaves out the century, as spreadsheets write them.
func hasShortYear(text string) bool {
	date, _, _ := strings.Cut(text, " ")
	if len(date) > len("31-Jan-31") || strings.Count(date, "/")+strings.Count(date, "-") != 2 {
		return false
	}
	return slices.ContainsFunc([]string{"1/2/06", "2/1/06", "2-Jan-06"}, func(layout string) bool {
		_, err := time.Parse(layout, date)
		return err == nil
	})
}

func (e *numberEvidence) merge(other *numberEvidence) {
	e.whole, e.places = max(e.whole, other.whole), max(e.places, other.places)
	e.grouping, e.exponents = e.grouping|other.grouping, e.exponents || other.exponents
	e.unfaithful.keepFirst(other.unfaithful)
}

func (e *evidence) merge(other *evidence) {
	for c := range candidates {
		e.refuted[c] = e.refuted[c] || other.refuted[c]
		e.refutedBy[c].keepFirst(other.refutedBy[c])
	}
	for i := range e.numbers {
		e.numbers[i].merge(&other.numbers[i])
	}
	e.values, e.words, e.typed = e.values || other.values, e.words || other.words, e.typed || other.typed
	e.nonFinite, e.ordered = e.nonFinite || other.nonFinite, e.ordered || other.ordered
	e.timed, e.nanos = e.timed || other.timed, e.nanos || other.nanos
	e.zoned.keepFirst(other.zoned)
	e.unzoned.keepFirst(other.unzoned)
	e.beyondNanos.keepFirst(other.beyondNanos)
}
