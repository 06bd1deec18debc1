package csv

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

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
	return [...]uint64{m.inside, m.afterBound, m.afterQuote, m.afterReturn, m.lines, min(m.irregular, 1), min(m.doubled, 1), m.high}
}

// TestHabitsAgreeWithReadings damages some of a column's values, and compares bulk conversion with that of single values.
func TestHabitsAgreeWithReadings(t *testing.T) {
	number := func(kind vec.Type, point byte) reading { return reading{Type: kind, point: point} }
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(3, 4))
		for _, c := range []struct {
			reading
			templates string // n stands for a digit other than 0, and # for any
		}{
			{number(vec.BigInt.Type(), '.'), "#|n#|n#########|-n##"},
			{reading{Type: vec.Integer.Type(), point: '.', declared: true}, "#|n########|-n##"},
			{number(vec.DecimalType(18, 2), '.'), "n###.##|#.##|#.##|#.##"},
			{number(vec.DecimalType(7, 3), ','), "n#,###|-#,#|n###|-n###,##"},
			{number(vec.Double.Type(), '.'), "n#.#######|-n#.#####|#.##########|n"},
			{reading{Type: vec.Date.Type()}, "n###-0n-1#"},
			{reading{Type: vec.Date.Type(), order: dayFirst}, "1#.0n.n###"},
			{reading{Type: vec.Date.Type(), order: monthFirst}, "0n/1#/n###"},
			{reading{Type: vec.Timestamp.Type(), order: dayFirst}, "1#/0n/n### 1#:5#:5#"},
			{reading{Type: vec.TimestampTZ.Type(), zoned: true}, "n###-0n-1#T1#:0#:3#.###Z"},
		} {
			for _, d := range []dress{{}, {`"`, `"`}, {"", "\r"}, {` "`, "\"\r"}} {
				f, damaged := randomFields(r, strings.Split(c.templates, "|"), d)
				bulk, single := newConverter(c.reading, new(options), new(scratch)), new(vec.Vector)
				single.Reset(c.Type, f.n)
				for range 2 { // the second time with what the first has learnt
					bulk.begin(f)
					bulk.sweep(0, 50)
					bulk.sweep(50, f.n)
					if bulk.loosen(); len(bulk.odd) > damaged+f.n/20 {
						t.Errorf("%s in %q: %d rows are odd, though %d are damaged", c.templates, d, len(bulk.odd), damaged)
					}
					for row := range f.n {
						text, _ := f.value(row, nil, new(vec.Arena))
						if _, odd := slices.BinarySearch(bulk.odd, uint32(row)); odd {
							continue
						}
						if !c.store(single, row, text, nil) || single.Value(row).String() != bulk.out.Value(row).String() {
							t.Fatalf("%q as %s is %s in bulk, and %s alone", text, c.Type, bulk.out.Value(row), single.Value(row))
						}
					}
				}
			}
		}
	})
}

func TestNumeralsAgreeWithReadings(t *testing.T) {
	const templates = "n|0|-0|#.#|.#|n.|-n##################|92#################|n###################|0.0000000n##############|-0.000000n################|n##.##############|##################|n############.############"
	onEveryInstructionSet(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(7, 8))
		for _, d := range []dress{{}, {`"`, `"`}, {"", "\r"}, {`"`, "\"\r"}, {" ", ""}} {
			f, _ := randomFields(r, strings.Split(templates, "|"), d)
			got, want := make([]numeral, f.n), make([]numeral, f.n)
			f.numerals(vec.Sequence(f.n), '.', got)
			if f.numeralsPortable(vec.Sequence(f.n), '.', want); !slices.Equal(got, want) {
				t.Fatalf("in %q the assembly and its twin differ", d)
			}
			for _, kind := range []vec.Kind{vec.BigInt, vec.Double} {
				bulk, single := newConverter(reading{Type: kind.Type(), point: '.'}, new(options), new(scratch)), new(vec.Vector)
				single.Reset(bulk.Type, f.n)
				bulk.begin(f)
				bulk.odd = slices.Clone(vec.Sequence(f.n))
				if bulk.readNumerals(); len(bulk.odd) > f.n*5/6 {
					t.Errorf("%d of %d rows are left", len(bulk.odd), f.n)
				}
				for row := range f.n {
					text, _ := f.value(row, nil, new(vec.Arena))
					if _, odd := slices.BinarySearch(bulk.odd, uint32(row)); !odd &&
						(!bulk.store(single, row, text, nil) || single.Value(row).String() != bulk.out.Value(row).String()) {
						t.Fatalf("%q as %s is %s in bulk, and %s alone", text, bulk.Type, bulk.out.Value(row), single.Value(row))
					}
				}
			}
		}
	})
}

func randomFields(r *rand.Rand, templates []string, d dress) (f fields, damaged int) {
	const rows = 1501
	var row rewritten
	row.reset()
	for i := range rows {
		value := []byte(templates[r.IntN(len(templates))])
		for at, b := range value {
			if least := strings.IndexByte("#n", b); least >= 0 {
				value[at] = byte('0' + least + r.IntN(10-least))
			}
		}
		if i > 0 && r.IntN(3) == 0 {
			value[r.IntN(len(value))] = "00369/:.,- \xb0\x00"[r.IntN(13)]
			value, damaged = value[r.IntN(2):], damaged+1
		}
		row.text = append(row.text, d.prefix+string(value)+d.suffix...)
		row.endField()
	}
	return fields{chunk: new(chunk), text: row.text, ends: row.ends, stride: 1, n: rows, quote: '"', padded: strings.HasPrefix(d.prefix, " ")}, damaged
}

func TestDaysFromDigits(t *testing.T) {
	onEveryInstructionSet(t, func(t *testing.T) {
		for year := range 10_000 {
			for _, month := range []int{0, 1, 2, 3, 4 + year%9, 13 + year%87} {
				for _, day := range []int{0, 1, 28, 29, 30, 31, 32 + year%68} {
					want := int64(misfit)
					if date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC); year > 0 && int(date.Month()) == month && date.Day() == day {
						want = date.Unix() / 86_400
					}
					got := [4]int64{1970_01_01, 1970_01_01, 1970_01_01, 1970_01_01}
					got[day%4] = int64(year*10_000 + month*100 + day)
					if daysFromDigits(got[:]) != (want == misfit) || got[day%4] != want || got[(day+1)%4] != 0 {
						t.Fatalf("%d-%d-%d gave %v, want %d", year, month, day, got, want)
					}
				}
			}
		}
		if got := []int64{misfit, misfit, misfit, misfit}; !daysFromDigits(got) || slices.Max(got) != misfit {
			t.Errorf("misfits became %v", got)
		}
	})
}

func TestFloatAgreesWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	plain := 0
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
		quick, ok := scanNumeral(text, '.').double()
		got, faithful := n.float()
		if plain += vec.Bit(ok); ok && (quick != want || !faithful) {
			t.Fatalf("%s reads quickly as %v (faithful: %t), want %v", text, quick, faithful, want)
		}
		if got != want || faithful != sameNumeral([]byte(text), strconv.AppendFloat(nil, want, 'f', -1, 64)) {
			t.Fatalf("%s reads as %v (faithful: %t), want %v", text, got, faithful, want)
		}
	}
	if plain < 50_000 {
		t.Errorf("only %d numbers took the quick way", plain)
	}
}
