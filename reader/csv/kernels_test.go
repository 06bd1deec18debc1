package csv

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rfq/vec"
)

func randomText(r *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

func TestMarkerAgreesWithItsTwin(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for i := range 3000 {
			alphabet := []string{",", ",\n", "abcdefgh,,\n", "abc,\"\r\n\xe8", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa,\""}[i%5]
			text := []byte(randomText(r, alphabet, blockBytes*(1+r.IntN(3))))
			if i%7 == 0 { // regular text, in which one flag cannot hide another
				text = []byte(strings.Repeat("\"a\"\"\",\"\n\"\r\n", 30)[i%11:][:len(text)])
			}
			fast := marker{separator: ',', quote: '"', offset: 100, afterEnd: 1}
			twin := fast
			got, want := make([]uint32, len(text)), make([]uint32, len(text))
			got, want = got[:fast.mark(text, got)], want[:twin.markPortable(text, want)]
			fast.high, twin.high = min(fast.high, 1), min(twin.high, 1)
			if !slices.Equal(got, want) || fast != twin {
				t.Fatalf("%q:\n%v %+v\n%v %+v", text, got, fast, want, twin)
			}
		}
	})
}

func TestShapesReadExactlyTheirSpelling(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(3, 4))
		for _, c := range []struct {
			template string
			more     int
			spelling string
		}{
			{"0", 14, `^(0|[1-9]\d{0,14})$`},
			{"0.00", 12, `^(0|[1-9]\d{0,12})\.\d\d$`},
			{"0.000000000", 2, `^(0|[1-9]\d{0,2})\.\d{9}$`},
			{"0000-00-00", 0, `^\d{4}-\d\d-\d\d$`},
		} {
			var row rewritten
			row.reset()
			for range 3001 {
				field := []byte(randomText(r, "0123456789", r.IntN(c.more+3)) + c.template)
				for i, b := range field {
					if b == '0' {
						field[i] = byte('0' + r.IntN(10))
					}
				}
				if r.IntN(2) == 0 {
					field[r.IntN(len(field))] = "0/:.- \xb0\x00"[r.IntN(8)]
					field = field[r.IntN(2):]
				}
				row.text = append(row.text, field...)
				row.endField()
			}
			got, spelling := make([]int64, len(row.ends)-1), regexp.MustCompile(c.spelling)
			newShape(c.template, c.more).read(fields{text: row.text, ends: row.ends, stride: 1}, got)
			for i, value := range got {
				want, field := int64(misfit), string(row.field(i+1))
				if spelling.MatchString(field) {
					want, _ = strconv.ParseInt(strings.NewReplacer(".", "", "-", "").Replace(field), 10, 64)
				}
				if value != want {
					t.Fatalf("%q in the shape %s is %d, want %d", field, c.template, value, want)
				}
			}
		}
	})
}

func TestDaysFromDigits(t *testing.T) {
	for digits := int64(1899_00_00); digits < 2101_00_00; digits++ {
		year, month, day := int(digits/10_000), int(digits/100%100), int(digits%100)
		want := int64(misfitDay)
		if year >= firstTabledYear && year < firstTabledYear+tabledYears && vec.IsCivil(year, month, day) {
			want = vec.DaysFromCivil(year, month, day)
		}
		if got := []int64{digits}; daysFromDigits(got) != (want == misfitDay) || got[0] != want {
			t.Fatalf("%d is day %d, want %d", digits, got[0], want)
		}
	}
	if !daysFromDigits([]int64{misfit}) {
		t.Error("a misfit became a date")
	}
}

func TestFloatAgreesWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range 200_000 {
		x := (r.Float64() - 0.5) * math.Pow10(r.IntN(22)-6)
		if i%10 == 0 { // doubles lie closer below a power of two than above
			x = math.Float64frombits(math.Float64bits(math.Ldexp(1, r.IntN(60)-10)) + uint64(r.IntN(5)) - 2)
		}
		text := strconv.FormatFloat(x, 'f', -1, 64)
		if i%2 == 1 {
			text = text[:len(text)-1] + randomText(r, "0123456789", 1+r.IntN(2))
		}
		var n number
		if !n.scan(text, '.') {
			t.Fatalf("%s is not a number", text)
		}
		want, _ := strconv.ParseFloat(text, 64)
		got, faithful := n.float()
		if got != want || faithful != sameNumeral([]byte(text), strconv.AppendFloat(nil, want, 'f', -1, 64)) {
			t.Fatalf("%s reads as %v (faithful: %t), want %v", text, got, faithful, want)
		}
	}
}
