package csv

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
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
			fast := marker{separator: ',', quote: '"', afterBound: 1}
			twin := fast
			for window := range 2 { // the second starts with what the first left pending
				text := []byte(randomText(r, alphabet, groupBytes*(1+r.IntN(3))))
				if i%2 == 0 { // regular text with at most one odd byte, in which one flag cannot hide another
					row := []string{"\"a\"\"\",\"\n\"\r\n", "\"a,\",bcd,\r\n"}[i/2%2]
					text = []byte(strings.Repeat(row, 100)[window*r.IntN(len(row)):][:len(text)])
					text[r.IntN(len(text))] = alphabet[r.IntN(len(alphabet))]
				}
				blocks := len(text) / blockBytes
				fast.classify(text)
				fast.resolve(blocks)
				twin.classifyPortable(text)
				twin.resolvePortable(blocks)
				got, want := make([]uint32, len(text)), make([]uint32, len(text))
				got, want = got[:positions(fast.ends[:blocks], 100, got, true)], want[:positionsPortable(twin.ends[:blocks], 100, want)]
				if !slices.Equal(got, want) || stateOf(&fast) != stateOf(&twin) {
					t.Fatalf("%q:\n%v %v\n%v %v", text, got, stateOf(&fast), want, stateOf(&twin))
				}
			}
		}
	})
}

func stateOf(m *marker) [8]uint64 {
	return [...]uint64{m.inside, m.afterBound, m.afterQuote, m.afterReturn, m.lines, min(m.irregular, 1), min(m.doubled, 1), min(m.high, 1)}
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
	onEveryInstructionSet(t, func(t *testing.T) {
		for year := range 10_000 {
			for _, month := range []int{0, 1, 2, 3, 4 + year%9, 13 + year%87} {
				for _, day := range []int{0, 1, 28, 29, 30, 31, 32 + year%68} {
					want := int64(misfitDay)
					if date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC); year > 0 && int(date.Month()) == month && date.Day() == day {
						want = date.Unix() / 86_400
					}
					got := [4]int64{1970_01_01, 1970_01_01, 1970_01_01, 1970_01_01}
					got[day%4] = int64(year*10_000 + month*100 + day)
					if daysFromDigits(got[:]) != (want == misfitDay) || got[day%4] != want || got[(day+1)%4] != 0 {
						t.Fatalf("%d-%d-%d gave %v, want %d", year, month, day, got, want)
					}
				}
			}
		}
		if got := []int64{misfit, misfit, misfit, misfit}; !daysFromDigits(got) || slices.Max(got) != misfitDay {
			t.Errorf("misfits became %v", got)
		}
	})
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
