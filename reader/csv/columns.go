package csv

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"rfq/reader"
	"rfq/vec"
)

// schema is the table's columns at one time. It never changes; the format replaces it.
type schema struct {
	public  []reader.Column
	columns []column
}

// column is what is known about the values of a column.
type column struct {
	reading
	evidence  *evidence
	confirmed bool // no row can contradict the reading
}

func (f *format) current() *schema { return f.schema.Load() }

// update replaces the schema with a changed copy.
func (f *format) update(change func(s *schema)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	old := f.current()
	s := &schema{slices.Clone(old.public), slices.Clone(old.columns)}
	change(s)
	f.schema.Store(s)
}

// mergeNames makes one list of the columns of all files, matching names in any
// letter case. A name that a file repeats is as many columns.
func (f *format) mergeNames() (*schema, error) {
	type key struct {
		name       string
		occurrence int
	}
	s, known := new(schema), map[key]int{}
	for _, source := range f.sources {
		l := source.layout
		if l == nil || l.fieldOf != nil {
			continue
		}
		l.fieldOf = make(map[int]int, l.width)
		for field, name := range l.names {
			k := key{name: strings.ToLower(name)}
			col, ok := known[k]
			for ; ok && l.has(col); col, ok = known[k] {
				s.public[col].RepeatedIn = cmp.Or(s.public[col].RepeatedIn, source.Path)
				k.occurrence++
			}
			if !ok {
				col, known[k] = len(s.public), len(s.public)
				s.public = append(s.public, reader.Column{Name: name})
			}
			if l.fieldOf[col] = field; k.occurrence > 0 {
				s.public[col].RepeatedIn = cmp.Or(s.public[col].RepeatedIn, source.Path)
			}
		}
		if len(s.public) > maxColumns {
			return nil, source.Error(0, errWide)
		}
	}
	s.columns = make([]column, len(s.public))
	nothing := newEvidence(f.options)
	for col := range s.columns {
		s.columns[col].evidence = &nothing
	}
	return s, f.options.declare(s)
}

func (l *layout) has(col int) bool {
	_, ok := l.fieldOf[col]
	return ok
}

// judge gives columns the readings that their surveyors' evidence points to, and
// reports whether any changed. whole says that the evidence is that of all rows.
func (f *format) judge(ctx context.Context, surveyors []surveyor, whole bool) (changed bool) {
	type blame struct {
		col int
		witness
	}
	f.update(func(s *schema) {
		var blames []blame
		for i := range surveyors {
			col, e := surveyors[i].col, surveyors[i].evidence
			v := e.verdict(f.options)
			changed = changed || v.reading != s.columns[col].reading
			s.columns[col] = column{v.reading, &e, whole || v.Kind == vec.Varchar && !v.undecided}
			public := &s.public[col]
			public.Type, public.Ambiguous, public.TextBecause = v.Type, v.ambiguous, v.reason
			if v.because.exists() {
				blames = append(blames, blame{col, v.because})
			}
		}
		slices.SortFunc(blames, func(a, b blame) int { return a.compare(b.place) })
		var lines lineCounter
		defer lines.close()
		for _, b := range blames {
			s.public[b.col].TextBecause = fmt.Sprintf("%s, line %d, has %s", b.source.Path, lines.lineOf(ctx, b.place), excerpt(b.text))
			switch public := &s.public[b.col]; {
			case b.text == public.Name:
				public.TextBecause += ", as if the header were repeated there"
			case hasShortYear(b.text):
				public.TextBecause += "; a year of two digits needs a dateformat with %y"
			}
		}
	})
	return changed
}

// excerpt quotes a value for a message.
func excerpt(text string) string {
	const most = 60
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "..."
	}
	return fmt.Sprintf("%q", text)
}
