package csv

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/itchyny/timefmt-go"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"rfq/reader"
	"rfq/vec"
)

// options is what the user said about the files, and the habits that they show as a whole.
type options struct {
	separator                string // "" to detect it
	quote, escape, comment   byte
	escapeGiven, headerGiven bool
	header, nullPadding      bool
	skip                     int // negative to detect title rows
	encoding                 encoding.Encoding

	names      []string
	types      []vec.Type
	typedNames []string // of types; nil if those go by position
	allVarchar bool

	nullTexts   []string
	nullDigits  bool // one of them may have a shape
	dateFormats []string
	order       dateOrder
	point       byte // 0 to detect it

	// Whether fields are separated by semicolons, and whether some column then has decimal commas.
	semicolons, decimalCommas bool
}

var optionNames = []string{
	"all_varchar", "columns", "comment", "dateformat", "decimal_separator", "delim", "encoding", "escape", "filename", "header",
	"hive_partitioning", "names", "null_padding", "nullstr", "quote", "sep", "skip", "timestampformat", "types", "union_by_name",
}

// CheckOptions returns the error, if any, that opening a file with these options would.
func CheckOptions(given map[string]reader.Option) error {
	_, err := parseOptions(given)
	return err
}

func parseOptions(given map[string]reader.Option) (*options, error) {
	o := &options{quote: '"', comment: none, header: true, skip: -1}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		texts := make([]string, len(given[name].Values))
		for i, value := range given[name].Values {
			texts[i] = value.String()
		}
		if err := o.set(strings.ToLower(name), texts, given[name]); err != nil {
			return nil, fmt.Errorf("CSV option %s: %w", name, err)
		}
	}
	if o.escapeGiven = o.escapeGiven || o.quote == none; !o.escapeGiven || o.escape == none || o.quote == none {
		o.escape = o.quote
	}
	if strings.IndexByte(o.separator, o.quote) >= 0 || o.comment != none && o.comment == o.quote {
		return nil, errors.New("CSV options: the quote must differ from delim and comment")
	}
	return o, nil
}

func (o *options) set(name string, texts []string, given reader.Option) (err error) {
	items := texts
	if len(texts) == 1 && !given.Listed {
		items = splitList(texts[0])
	}
	switch name {
	case "names", "column_names":
		o.names = items
	case "types", "dtypes", "column_types":
		err = o.setTypes(items, given.Keys)
	case "columns":
		err = o.setTypes(items, given.Keys)
		o.names = o.typedNames
	case "nullstr":
		o.nullTexts = texts
		o.nullDigits = strings.ContainsAny(strings.Join(texts, ""), "0123456789")
	default:
		if len(texts) != 1 && slices.Contains(optionNames, name) {
			return errors.New("it takes one value")
		}
		err = o.setOne(name, strings.Join(texts, ""))
	}
	return err
}

func (o *options) setOne(name, text string) (err error) {
	switch name {
	case "delim", "sep", "delimiter":
		o.separator = strings.ReplaceAll(text, `\t`, "\t")
		if text == "tab" {
			o.separator = "\t"
		}
		if text == "" || strings.ContainsAny(text, "\r\n\x00") || !utf8.ValidString(text) {
			err = errors.New("it takes one or more characters, none a line end")
		}
	case "quote":
		o.quote, err = character(text)
	case "escape":
		o.escape, err = character(text)
		o.escapeGiven = true
	case "comment":
		o.comment, err = character(text)
	case "header":
		o.header, err = boolean(text)
		o.headerGiven = true
	case "all_varchar":
		o.allVarchar, err = boolean(text)
	case "null_padding":
		o.nullPadding, err = boolean(text)
	case "union_by_name", "auto_detect":
		if on, _ := boolean(text); !on {
			err = errors.New("it is always true")
		}
	case "sample_size", "compression": // every row is the sample, and a file's first bytes say how it is compressed
	case "ignore_errors", "store_rejects":
		if on, err := boolean(text); on || err != nil {
			return errors.New("it is not supported, since no row is ever dropped; null_padding, comment, quote='' and all_varchar read most untidy files")
		}
	case "skip":
		if o.skip, err = strconv.Atoi(text); err != nil || o.skip < 0 {
			err = fmt.Errorf("it takes a number of lines, not %q", text)
		}
	case "decimal_separator":
		if text != "." && text != "," {
			return fmt.Errorf("it takes '.' or ',', not %q", text)
		}
		o.point = text[0]
	case "dateformat", "timestampformat":
		err = o.addDateFormat(text)
	case "encoding":
		o.encoding, err = encodingNamed(text)
	default:
		if near := nearest(name, optionNames); levenshtein.ComputeDistance(name, near) <= len(name)/3 {
			return fmt.Errorf("there is no such option; did you mean %s?", near)
		}
		err = fmt.Errorf("there is no such option; the options are %s", strings.Join(optionNames, ", "))
	}
	return err
}

func nearest(name string, names []string) string {
	return slices.MinFunc(names, func(a, b string) int {
		return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
	})
}

func character(text string) (byte, error) {
	if text == "" {
		return none, nil
	}
	if len(text) != 1 || text[0] <= ' ' || text[0] >= utf8.RuneSelf {
		return 0, fmt.Errorf("it takes one visible ASCII character, or '' for none, not %q", text)
	}
	return text[0], nil
}

func boolean(text string) (bool, error) {
	value, ok := vec.ParseBool(text)
	if !ok {
		return false, fmt.Errorf("it takes true or false, not %q", text)
	}
	return value, nil
}

// encodingNamed returns nil for UTF-8, which is read in place.
func encodingNamed(name string) (encoding.Encoding, error) {
	for _, label := range []string{name, strings.ReplaceAll(name, "-", "")} { // latin-1 is latin1
		if e, err := htmlindex.Get(label); err == nil && e == unicode.UTF8 {
			return nil, nil
		} else if err == nil && e != encoding.Replacement {
			return e, nil
		}
	}
	return nil, fmt.Errorf("%q is not known; try utf-8, utf-16le, latin-1, windows-1252, shift_jis or another WHATWG label", name)
}

func (o *options) addDateFormat(format string) error {
	// The parser reads numbers with or without padding, and takes no flag that says so.
	format = strings.ReplaceAll(format, "%-", "%")
	someday := time.Date(2001, 11, 23, 0, 0, 0, 0, time.UTC)
	if _, err := timefmt.Parse(timefmt.Format(someday, format), format); err != nil || directiveIn(format, "YyFDGcxsv") < 0 {
		return fmt.Errorf("%q is not a strptime format with a year, such as '%%d/%%m/%%Y'", format)
	}
	o.dateFormats = append(o.dateFormats, format)
	if day, month := directiveIn(format, "de"), directiveIn(format, "m"); day >= 0 && month >= 0 && directiveIn(format, "Yy") > day {
		o.order = dayFirst + dateOrder(vec.Bit(month < day))
	}
	return nil
}

// splitList splits a list that came as one text at the commas outside parentheses.
func splitList(list string) []string {
	var items []string
	text, start, depth := list+",", 0, 0
	for i, c := range text {
		if depth += vec.Bit(c == '(') - vec.Bit(c == ')'); c == ',' && (depth == 0 || i == len(text)-1) {
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return items
}
