package kernel

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"rfq/vec"
)

// TimeFormat is a format of strftime or strptime, cut into literal text and single directives.
type TimeFormat struct {
	source string
	pieces []string
}

// CompileTimeFormat reads a format with DuckDB's directives.
func CompileTimeFormat(format string) (TimeFormat, error) {
	f := TimeFormat{source: format}
	rest := strings.NewReplacer("%%", "%%", "%c", "%Y-%m-%d %H:%M:%S", "%x", "%Y-%m-%d", "%X", "%H:%M:%S", "%T", "%H:%M:%S", "%F", "%Y-%m-%d").Replace(format)
	for rest != "" {
		size := strings.IndexByte(rest+"%", '%')
		if size == 0 {
			size = min(len(rest), 2+vec.Bit(strings.HasPrefix(rest, "%-")))
			if size == 1 || strings.IndexByte("aAwudebhBmyYGHIpMSfgnzZjUWV%", rest[size-1]) < 0 {
				return f, fmt.Errorf("the format '%s' has the unknown directive %s", format, strings.ToValidUTF8(rest[:size], ""))
			}
		}
		f.pieces, rest = append(f.pieces, rest[:size]), rest[size:]
	}
	return f, nil
}

// Has reports whether the format uses the directive with that letter.
func (f TimeFormat) Has(letter byte) bool {
	for _, piece := range f.pieces {
		if piece[0] == '%' && piece[len(piece)-1] == letter {
			return true
		}
	}
	return false
}

// Formatter returns the kernel of strftime.
func (f TimeFormat) Formatter() Func {
	return Text(func(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
		nanos, finite := Nanoseconds(args[0], i)
		if !finite {
			return vec.AppendText(dst, args[0], i), nil
		}
		seconds, fraction := nanos.QuoRem(vec.Widen(1e9))
		t := time.Unix(int64(seconds.Lo), int64(fraction.Lo)).UTC()
		for _, piece := range f.pieces {
			switch piece {
			case "%g":
				dst = fmt.Appendf(dst, "%03d", t.Nanosecond()/1e6)
			case "%n":
				dst = fmt.Appendf(dst, "%09d", t.Nanosecond())
			case "%z":
				dst = append(dst, "+00"...)
			case "%Z":
				if args[0].Type.Kind == vec.TimestampTZ {
					dst = append(dst, "UTC"...)
				}
			default:
				dst = timefmt.AppendFormat(dst, t, piece)
			}
		}
		return dst, nil
	})
}

// CheckForParsing returns an error if the format has a directive that only strftime takes.
func (f TimeFormat) CheckForParsing() error {
	if f.Has('Z') || f.Has('n') {
		return errors.New("strptime does not support zone names (%Z) or nanoseconds (%n); use %z or %f")
	}
	return nil
}

// layout spells the format for timefmt.Parse, with some directives swapped for others.
func (f TimeFormat) layout(swaps ...string) string {
	swapper := strings.NewReplacer(append(swaps, "%g", "%f")...)
	var layout strings.Builder
	for _, piece := range f.pieces {
		layout.WriteString(swapper.Replace(strings.Replace(piece, "%-", "%", 1)))
	}
	return strings.Join(strings.Fields(layout.String()), "%t") // any run of spaces
}

// Parser returns the kernel of strptime, which if lenient gives NULL for text that does not fit.
func (f TimeFormat) Parser(lenient bool) Func {
	// timefmt carries 30 February over into March. Reading the day as the seconds shows it as written.
	layout, dayAsSeconds := f.layout(), f.layout("%d", "%S", "%e", "%S", "%S", "%M")
	hasDay, hasDayOfYear := f.Has('d') || f.Has('e'), f.Has('j')
	// It takes 12 for midnight even without AM, and 13 AM for one o'clock.
	twelveIsNoon, hourMayPassTwelve := f.Has('I') && !f.Has('p') && !f.Has('H'), f.Has('H') && f.Has('p')
	hourAsSeconds := f.layout("%H", "%S", "%S", "%M")
	parse := func(text string) (time.Time, bool) {
		t, err := timefmt.Parse(text, layout)
		if twelveIsNoon && t.Hour() == 0 {
			t = t.Add(12 * time.Hour)
		}
		if hourMayPassTwelve {
			if written, err := timefmt.Parse(text, hourAsSeconds); err != nil || written.Second() > 12 {
				return t, false
			}
		}
		if err == nil && hasDay && t.Day() <= 3 {
			written, err := timefmt.Parse(text, dayAsSeconds)
			return t, err == nil && written.Second() == t.Day()
		}
		if err == nil && hasDayOfYear && t.YearDay() == 1 {
			// It carries day 366 over too. Any other 366 in the text has no bearing on the day.
			earlier, err := timefmt.Parse(strings.ReplaceAll(text, "366", "365"), layout)
			return t, err == nil && earlier.YearDay() == 1
		}
		return t, err == nil
	}
	return Rows(func(out *vec.Vector, args []*vec.Vector, i int) error {
		switch t, ok := parse(strings.TrimSpace(args[0].Str[i])); {
		case ok:
			out.I64[i] = t.UnixMicro()
		case lenient:
			out.EnsureNulls()[i] = true
		default:
			return fmt.Errorf("'%s' is not a timestamp in the format '%s'; try_strptime gives NULL instead", args[0].Str[i], f.source)
		}
		return nil
	})
}
