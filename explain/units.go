package explain

import (
	"fmt"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"rfq/vec"
)

// Duration spells a time to about three digits, as 0.42 ms or 12.3 s.
func Duration(d time.Duration) string {
	value, unit := d.Seconds(), "s"
	if value < 1 {
		value, unit = value*1000, "ms"
	}
	return strconv.FormatFloat(value, 'f', vec.Bit(value < 100)+vec.Bit(value < 10), 64) + " " + unit
}

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

func count(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(min(n, 2)), noun, "")
}

// rate spells a probability as --bloom-fpr takes it, to two digits.
func rate(p float64) string { return strconv.FormatFloat(p, 'g', 2, 64) }

// share never rounds a part to all or to nothing.
func share(part, whole int64) string {
	const least = 0.1
	switch percent := 100 * float64(part) / float64(max(whole, 1)); {
	case part > 0 && percent < least:
		return "<0.1%"
	case part < whole && percent > 100-least:
		return ">99.9%"
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}
