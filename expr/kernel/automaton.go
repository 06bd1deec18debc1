package kernel

import (
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Regexp is a regular expression for one goroutine. Package regexp steps through
// every alternative at each character; for the question whether a text
// matches at all, this builds a deterministic automaton as the text calls for
// its states, and then takes one table look-up per byte.
type Regexp struct {
	*regexp.Regexp
	program *syntax.Prog
	needed  string // a part of every match
	states  []automatonState
	known   map[string]int32
	// next holds, for state s and byte c, the following state at s*stride+c, itself times stride.
	next []int32
	// beyondASCII is next for the other characters, by state and character.
	beyondASCII map[[2]int32]int32
}

// automatonState is the instructions waiting to run after some character.
type automatonState struct {
	waiting []uint32
	before  rune // one character of the same kind, for ^ and \b; -1 at the start
}

const (
	stride     = 256
	endOfText  = utf8.RuneSelf + 0x7f // a byte that no valid text holds
	mostStates = 2048
)

// Entries of next that are not states. State 0 is the start, to which nothing leads back.
const (
	unexplored = -iota
	matched
	failed
	undecided // there are too many states
)

func newRegexp(re *regexp.Regexp) *Regexp {
	// Both steps succeeded when re was compiled.
	tree, _ := syntax.Parse(re.String(), syntax.Perl)
	program, _ := syntax.Compile(tree.Simplify())
	r := &Regexp{Regexp: re, program: program, needed: neededText(tree), known: map[string]int32{}, beyondASCII: map[[2]int32]int32{}}
	r.state(automatonState{before: -1})
	return r
}

// neededText returns the longest text that every match holds as it is written.
func neededText(re *syntax.Regexp) (longest string) {
	switch op := re.Op; {
	case op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
		return string(re.Rune)
	case op == syntax.OpConcat, op == syntax.OpCapture, op == syntax.OpPlus, op == syntax.OpRepeat && re.Min > 0:
		for _, part := range re.Sub {
			longest = longer(longest, neededText(part))
		}
	}
	return longest
}

// Matches reports whether s holds a match.
func (r *Regexp) Matches(s string) bool {
	verdict := r.run(s)
	return verdict == matched || verdict == undecided && r.MatchString(s)
}

func (r *Regexp) mayMatch(s string) bool { return r.run(s) != failed }

func (r *Regexp) run(s string) int32 {
	var at int32
	for i, next := 0, r.next; i < len(s); i++ {
		to := next[int(at)+int(s[i])]
		if to <= unexplored {
			if s[i] < utf8.RuneSelf {
				to = r.follow(at, s[i])
			} else {
				character, size := utf8.DecodeRuneInString(s[i:])
				to, i = r.followRune(at, character), i+size-1
			}
			if to < 0 {
				return to
			}
			next = r.next
		}
		at = to
	}
	return r.follow(at, endOfText)
}

// follow returns where c leads from a state, working that out the first time.
func (r *Regexp) follow(at int32, c byte) int32 {
	entry := int(at) + int(c)
	if r.next[entry] == unexplored {
		character := rune(c)
		if c == endOfText {
			character = -1
		}
		to := r.step(r.states[at/stride], character)
		r.next[entry] = to
	}
	return r.next[entry]
}

func (r *Regexp) followRune(at int32, character rune) int32 {
	const mostEntries = 1 << 18
	to := r.beyondASCII[[2]int32{at, character}]
	if to == unexplored {
		if len(r.beyondASCII) == mostEntries {
			return undecided
		}
		to = r.step(r.states[at/stride], character)
		r.beyondASCII[[2]int32{at, character}] = to
	}
	return to
}

// step takes -1 for the end of the text.
func (r *Regexp) step(from automatonState, character rune) int32 {
	context := syntax.EmptyOpContext(from.before, character)
	var waiting []uint32
	seen := make([]bool, len(r.program.Inst))
	// A match may start at any character.
	for todo := append(slices.Clone(from.waiting), uint32(r.program.Start)); len(todo) > 0; {
		pc := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &r.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			if inst.MatchRune(character) {
				waiting = append(waiting, inst.Out)
			}
		}
	}
	if character < 0 || len(waiting) == 0 && r.program.StartCond()&syntax.EmptyBeginText != 0 {
		return failed
	}
	slices.Sort(waiting)
	return r.state(automatonState{slices.Compact(waiting), kindOf(character)})
}

// kindOf returns one character for all that anchors and word boundaries treat alike.
func kindOf(character rune) rune {
	switch {
	case character == '\n':
		return character
	case syntax.IsWordChar(character):
		return 'a'
	}
	return ' '
}

// state returns s's place in next, adding it if it is new.
func (r *Regexp) state(s automatonState) int32 {
	key := []byte{byte(s.before)}
	for _, pc := range s.waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	at, known := r.known[string(key)]
	switch {
	case known:
		return at
	case len(r.states) == mostStates:
		return undecided
	}
	at = int32(len(r.next))
	r.known[string(key)], r.states, r.next = at, append(r.states, s), append(r.next, make([]int32, stride)...)
	return at
}
