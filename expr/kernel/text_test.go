package kernel

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func randomText(random *rand.Rand, alphabet string, length int) string {
	letters, text := []rune(alphabet), make([]rune, length)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

func TestCaseAgreesWithPackageStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for i := range 20_000 {
		const ascii = "@AMZ[`amz{ 0\x00\x7f"
		s := randomText(random, []string{ascii, ascii + ascii + "éÉßıİſȺǅΣς世😀"}[i%2], random.IntN(30))
		if got, want := string(AppendUpper([]byte("x"), s)), "x"+strings.ToUpper(s); got != want {
			t.Fatalf("upper(%q): got %q, want %q", s, got, want)
		}
		if got, want := string(AppendLower([]byte("X"), s)), "X"+strings.ToLower(s); got != want {
			t.Fatalf("lower(%q): got %q, want %q", s, got, want)
		}
	}
}

func TestAutomatonAgreesWithPackageRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	atoms := strings.Fields(`a k é ÿ 世 😀 . (?s:.) [^a] [à-ÿ] \pL \w \W \s \b \B ^ $ (?m:^) (?m:$) (?i:k) (?i:É) (a|é世) (^|b) \x{FFFD}`)
	suffixes := []string{"", "", "", "", "*", "+", "?", "{2}", "{0,2}", "|"}
	for range 1000 {
		var pattern strings.Builder
		for range 1 + random.IntN(4) {
			pattern.WriteString(atoms[random.IntN(len(atoms))] + suffixes[random.IntN(len(suffixes))])
		}
		re := newRegexp(regexp.MustCompile(pattern.String()))
		for range 50 {
			if s := randomText(random, "aabkK\u212aéÉÿ世😀\ufffd \n", random.IntN(8)); re.Matches(s) != re.MatchString(s) {
				t.Fatalf("%s on %q: got %v", re, s, re.Matches(s))
			} else if re.Matches(s) && !strings.Contains(s, re.needed) {
				t.Fatalf("%s matches %q without %q", re, s, re.needed)
			}
		}
	}
}

func TestAutomatonOutOfStates(t *testing.T) {
	random, re := rand.New(rand.NewPCG(3, 0)), newRegexp(regexp.MustCompile(`é[aé]{12}$`))
	for range 1000 {
		if s := randomText(random, "aé", 40); re.Matches(s) != re.MatchString(s) {
			t.Fatalf("%q: got %v", s, re.Matches(s))
		}
	}
	if len(re.states) != mostStates {
		t.Errorf("only %d states", len(re.states))
	}
}
