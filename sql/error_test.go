package sql

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

// faults pairs a text, in which ‸ marks the error's place, with words of the message.
var faults = [][2]string{
	{`select a from t ‸select b`, `syntax error at "select"`},
	{`select a from t where‸`, `at the end`},
	{`select (1‸`, `expected )`},
	{`select 1‸)`, `syntax error`},
	{`select a b ‸c`, `syntax error`},
	{`select 1 ‸'a'`, `syntax error at 'a'`},
	{`select ‸'a`, `never closed`},
	{`select 1 ‸/* a`, `never closed`},
	{"select ‸`a`", `double quotes`},
	{`select ‸“a”`, `double quotes`},
	{`select ‸E'\ud83d\ude00'`, `not valid UTF-8`},
	{`select ‸E'\UFFFFFFFF'`, `not valid UTF-8`},
	{`select ‸0x1F`, `not a number`},
	{"select '‸\xff'", `UTF-8`},
	{`select a, ‸order from t`, `"order" in double quotes`},
	{`select a, ‸Limit from t`, `"Limit" in double quotes`},
	{`select a from t where ‸left = 1`, `"left" in double quotes`},
	{`select 1 ‸year`, `AS year`},
	{`select a < b ‸= c`, `do not chain`},
	{`select a is distinct from b ‸is distinct from c`, `do not chain`},
	{`select a in (1) ‸+ 1`, `syntax error`},
	{`select a + ‸not b`, `syntax error`},
	{`select case when a ‸else b end`, `syntax error at "else"`},
	{`select case a ‸end`, `syntax error at "end"`},
	{`select interval ‸-1 day`, `(-1)`},
	{`select sum(‸*)`, `count(*)`},
	{`select 1 order by 1 ‸union select 2`, `syntax error`},
	{`from a join b ‸where c`, `ON or USING`},
	{`from a cross join b ‸on c`, `syntax error at "on"`},
	{`from a join b on c ‸using (d)`, `syntax error at "using"`},
	{`from data‸/a.csv`, `single quotes`},
	{`values (1), ‸(1, 2)`, `equally long`},
	{`select f() over ‸w`, `no window named "w"`},
	{`select 1 window w as (order by f() over ‸w)`, `no window named "w"`},
	{`select f() over (‸w order by a) window w as (order by b)`, `already has an ORDER BY`},
	{`select f() over (‸rows 1 following)`, `starts after it ends`},
	{`select 1 group by ‸cube (a, b, c, d, e, f, g, h, i, j, k, l, m)`, `4096`},
	{`select 1; ‸insert into t values (1)`, `INSERT is not supported`},
	{`‸create table t (a int)`, `CREATE TABLE is not supported`},
	{`copy t ‸from 'a'`, `COPY FROM is not supported`},
	{`from t ‸pivot (sum(a) for b in (1))`, `PIVOT is not supported`},
	{`from a ‸asof join b on c`, `ASOF JOIN is not supported`},
	{`from a ‸using sample 5`, `USING SAMPLE is not supported`},
	{`select f(a, x ‸-> x)`, `lambda`},
	{`select f(a, ‸lambda x: x)`, `lambda`},
	{`select a‸[1]`, `subscript`},
	{`select a ‸at time zone 'UTC'`, `AT TIME ZONE is not supported`},
	{`select 1 limit ‸10%`, `percentage`},
	{`select 1 fetch first 1 row ‸with ties`, `WITH TIES is not supported`},
}

func TestFaults(t *testing.T) {
	for _, test := range faults {
		before, after, _ := strings.Cut(test[0], "‸")
		_, err := Parse(before + after)
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Pos != len(before) || !strings.Contains(fault.Msg, test[1]) {
			t.Errorf("%s: got %#v, want %q at %d", test[0], err, test[1], len(before))
		}
	}
}

func nested(open, inner, closing string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(closing, depth)
}

func TestLargeQueriesParse(t *testing.T) {
	for _, text := range []string{
		"select a in (" + strings.Repeat("1, ", 10_000) + ")",
		"select a" + strings.Repeat(" or a = 1", 1000),
		"from t" + strings.Repeat(" join t on a = b", 64),
		"select 1" + strings.Repeat(" union all select 1", 1000),
		"select " + nested("(", "1", ")", MaxNesting),
		"select " + nested("a in (select ", "1", ")", MaxNesting),
		"select " + nested("case when a then 1 else ", "1", " end", MaxNesting),
		nested("with t as (", "select 1", ") from t", MaxNesting),
	} {
		mustParse(t, text)
	}
}

func TestLimits(t *testing.T) {
	for _, text := range []string{
		strings.Repeat(" ", MaxLength+1),
		"select " + nested("(", "1", ")", MaxNesting+1),
		"select " + nested("case when a then ", "1", " end", 1000),
		"select " + strings.Repeat("~ ", 1000) + "1",
		"select a" + strings.Repeat(" is null", 1000),
		"select " + strings.Repeat("not ", MaxChain+1) + "a",
		"select 1" + strings.Repeat("+1", MaxChain+1),
		"from t" + strings.Repeat(", t", MaxChain),
		"select 1" + strings.Repeat(" union select 1", MaxChain),
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), "the limit is") {
			t.Errorf("%.40s: %v", text, err)
		}
	}
}

// checkOutcome asserts what holds of any text: an error lies in it, and a tree
// holds every number and parameter in it, so that no expression was dropped.
func checkOutcome(t *testing.T, text string) {
	statements, err := Parse(text)
	if err != nil {
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Pos < 0 || fault.Pos > len(text) {
			t.Fatalf("%q: %#v", text, err)
		}
		return
	}
	found := map[int]bool{}
	modifiers := false
	visit(reflect.ValueOf(statements), func(node any) {
		switch node := node.(type) {
		case Param:
			found[node.Pos] = true
		case Literal:
			found[node.Pos+strings.IndexAny(text[node.Pos:], ".0123456789")] = true
		case TypeName:
			modifiers = modifiers || node.Modifiers != nil
		}
	})
	if modifiers || strings.Contains(strings.ToLower(text), "window") { // numbers that are no nodes, or unused
		return
	}
	for _, tok := range lex(text) {
		if (tok.kind == numberToken || tok.kind == paramToken) && !found[tok.pos] {
			t.Fatalf("%q: the tree lacks %s", text, tok.value)
		}
	}
}

func validTexts() (texts []string) {
	for _, test := range expressionTrees {
		texts = append(texts, "select "+test[0])
	}
	for _, test := range append(statementTrees, synonyms...) {
		texts = append(texts, test[0])
	}
	return texts
}

func TestOneTokenDeletedOrDoubled(t *testing.T) {
	for _, text := range validTexts() {
		for _, tok := range lex(text) {
			checkOutcome(t, text[:tok.pos]+" "+text[tok.end:])
			checkOutcome(t, text[:tok.end]+" "+text[tok.pos:])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range validTexts() {
		f.Add(text)
	}
	f.Fuzz(checkOutcome)
}
