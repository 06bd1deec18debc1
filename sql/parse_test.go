package sql

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) []Statement {
	t.Helper()
	statements, err := Parse(text)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return statements
}

func firstSelect(t *testing.T, text string) *Select {
	t.Helper()
	return mustParse(t, text)[0].(*Query).Body.(*Select)
}

var expressionTrees = [][2]string{
	{`"a""b".c.select`, `"a"b".c.select`},
	{`'it''s \d # // -- "'`, `'it's \d # // -- "'`},
	{`E'a\tb\x41\101\u00e9\''`, "'a\tbAAé''"},
	{`E'\U0001F600\ubad'`, `'😀ubad'`},
	{`$x$a'$$b$x$`, `'a'$$b'`},
	{`-1_000.50e+3`, `-1000.50e+3`},
	{`- -1`, `Unary(Op=unary - X=-1)`},
	{`02134 /* a /* nested */ comment */`, `02134`},
	{`größe`, `größe`},
	{`$limit`, `Param(Name=limit)`},
	{`a || b`, `Binary(Op=|| Left=a Right=b)`},
	{`a // 2`, `Binary(Op=// Left=a Right=2)`},
	{`a is not distinct from b`, `Binary(Op=IS NOT DISTINCT FROM Left=a Right=b)`},
	{`a not between 1 and 2`, `Unary(Op=NOT X=Between(X=a Low=1 High=2))`},
	{`(a, b) in ((1, 2),)`, `In(X=Row(Items=[a b]) List=[Row(Items=[1 2])])`},
	{`a in (1)`, `In(X=a List=[1])`},
	{`a > all (values (1))`, `Quantified(X=a Op=> All=true Query=Query(Body=Values(Rows=[[1]])))`},
	{`case a when 1 then 2 else 3 end`, `Case(Operand=a Whens=[When(Cond=1 Then=2)] Else=3)`},
	{`try_cast(a as DECIMAL(15, 2))`, `Cast(X=a Type=TypeName(Name=decimal Modifiers=[15 2]) Try=true)`},
	{`interval (n + 1) Days`, `Interval(Count=Binary(Op=+ Left=n Right=1) Unit=day)`},
	{`F(distinct a, b := 1 order by c desc nulls first ignore nulls) filter (where d)`,
		`Call(Name=f Args=[a] Named=[NamedArg(Name=b Value=1)] Distinct=true OrderBy=[OrderItem(Expr=c Desc=true NullsFirst=true)] IgnoreNulls=true Filter=d)`},
	{`mode() within group (order by a)`, `Call(Name=mode OrderBy=[OrderItem(Expr=a)] WithinGroup=true)`},
	{`f() over (partition by a range between 1 preceding and unbounded following exclude ties)`,
		`Call(Name=f Over=Window(PartitionBy=[a] Frame=Frame(Unit=RANGE Start=Bound(Kind=1 Offset=1) End=Bound(Kind=4) Exclude=TIES)))`},
	{`{'a': [1, 2], b: []}`, `Struct(Fields=[NamedArg(Name="a" Value=List(Items=[1 2])) NamedArg(Name=b Value=List())])`},
	{`t.* exclude (a, t.b) replace (1 as c)`, `Star(Table=[t] Exclude=[a t.b] Replace=[SelectItem(Expr=1 Alias=c)])`},
}

func TestExpressionTrees(t *testing.T) {
	for _, test := range expressionTrees {
		if got := dump(firstSelect(t, "select "+test[0]).Items[0].Expr); got != test[1] {
			t.Errorf("%s\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

var statementTrees = [][2]string{
	{`select distinct on (a) b c from 'x.csv' t(d) where e group by f having g qualify h order by all desc offset 1 limit 2`,
		`Query(Body=Select(Distinct=true DistinctOn=[a] Items=[SelectItem(Expr=b Alias=c)] From=TableName(Name=x.csv String=true Alias=Alias(Name=t Columns=[d]))` +
			` Where=e GroupBy=[f] Having=g Qualify=h) OrderBy=[OrderItem(Expr=Star() Desc=true)] Limit=2 Offset=1)`},
	{`select 1 from a anti join b using (k) natural full join "my file".csv group by all`,
		`Query(Body=Select(Items=[SelectItem(Expr=1)] From=Join(Kind=FULL Left=Join(Kind=ANTI Left=TableName(Name=a) Right=TableName(Name=b) Using=[k])` +
			` Right=TableName(Name=my file.csv) Natural=true) GroupByAll=true))`},
	{`from read_csv('a', delim = ';', header => true), lateral (values (1)) v`,
		`Query(Body=Select(Items=[SelectItem(Expr=Star())] From=Join(Kind=CROSS Left=TableFunc(Name=read_csv Args=['a'] Named=[NamedArg(Name=delim Value=';') NamedArg(Name=header Value=true)])` +
			` Right=Derived(Query=Query(Body=Values(Rows=[[1]])) Alias=Alias(Name=v)))))`},
	{`with recursive t(a) as not materialized (values (1)) values (2) union all by name (values (3) limit 4)`,
		`Query(With=[CTE(Name=t Columns=[a] Materialized=2 Query=Query(Body=Values(Rows=[[1]])))] Recursive=true` +
			` Body=SetOp(Kind=UNION All=true ByName=true Left=Values(Rows=[[2]]) Right=Query(Body=Values(Rows=[[3]]) Limit=4)))`},
	{`select 1 group by (a, b), rollup (c, (d, e)), cube (f, g), grouping sets ((), h, rollup (i))`,
		`Query(Body=Select(Items=[SelectItem(Expr=1)] GroupBy=[a b Grouping(Sets=[[c d e] [c] []]) Grouping(Sets=[[f g] [f] [g] []]) Grouping(Sets=[[] [h] [i] []])]))`},
	{`explain analyze values (1)`, `Explain(Analyze=true Statement=Query(Body=Values(Rows=[[1]])))`},
	{`create or replace temp view v(a) as values (1)`, `CreateView(Name=v Columns=[a] OrReplace=true Query=Query(Body=Values(Rows=[[1]])))`},
	{`drop view if exists v`, `DropView(Name=v IfExists=true)`},
	{`copy (values (1)) to 'o' (format csv, header, n 3, by (a, b))`,
		`Copy(Query=Query(Body=Values(Rows=[[1]])) Path=o Options=[NamedArg(Name=format Value='csv') NamedArg(Name=header Value=true) NamedArg(Name=n Value=3) NamedArg(Name=by Value=List(Items=['a' 'b']))])`},
	{`; values (1);; values (2); -- done`, `Query(Body=Values(Rows=[[1]])) Query(Body=Values(Rows=[[2]]))`},
	{` /* nothing */ `, ``},
}

func TestStatementTrees(t *testing.T) {
	for _, test := range statementTrees {
		if got := dump(mustParse(t, test[0])); got != "["+test[1]+"]" {
			t.Errorf("%s\n got %s\nwant [%s]", test[0], got, test[1])
		}
	}
}

// synonyms pairs a text with a plainer one that must give the same tree.
var synonyms = [][2]string{
	{`select a or b and not c = d`, `select a or (b and (not (c = d)))`},
	{`select a is null = b is null`, `select ((a is null) = b) is null`},
	{`select not a = b is not null and c isnull or d not null`, `select (not ((a = b) is not null)) and (c is null) or (d is not null)`},
	{`select a = b is distinct from c = d is null`, `select ((a = b) is distinct from (c = d)) is null`},
	{`select a = not b = c and d`, `select (a = (not (b = c))) and d`},
	{`select a like b || c = d in (e) in (f)`, `select (a like (b || c)) = ((d in (e)) in (f))`},
	{`select a between b + 1 and c and d`, `select (a between (b + 1) and c) and d`},
	{`select a || b << c | d & e + f`, `select a || (((b << c) | d) & (e + f))`},
	{`select a - b - c * d // e % f ^ g ** h`, `select (a - b) - (((c * d) // e) % pow(pow(f, g), h))`},
	{`select -a ^ 2, -a::int, ~a + 1 & b, @a - b`, `select pow((-a), 2), -(cast(a as int)), (~(a + 1)) & b, abs(a - b)`},
	{`select a + 1 = any (select 1) = b, a in (1)::int`, `select ((a + 1) in (select 1)) = b, cast(a in (1) as int)`},
	{`select a != b, a == b, a is not true`, `select a <> b, a = b, a::boolean is distinct from true`},
	{`select a not ilike b escape c, a ~~ b, a !~ b, a ~* b`, `select not ilike(a, b, c), like(a, b), not regexp_matches(a, b), regexp_matches(a, b, 'i')`},
	{`select a similar to b, a ^@ b`, `select regexp_full_match(a, b), starts_with(a, b)`},
	{`select date '1', timestamp with time zone '2', double precision '3', interval '4'`, `select '1'::date, '2'::timestamptz, '3'::double, '4'::interval`},
	{`select extract(YEAR from a), position(a in b), count(*), sum(all a), current_date`, `select date_part('year', a), strpos(b, a), count(), sum(a), current_date()`},
	{`select substring(a from b for c), substring(a for c)`, `select substring(a, b, c), substring(a, 1, c)`},
	{`select trim(both a from b), trim(leading from a), trim(trailing a from b)`, `select trim(b, a), ltrim(a), rtrim(b, a)`},
	{`select all b: a, c d, from t, group by a, order by a,`, `select a as b, c as d from t group by a order by a asc nulls last`},
	{`from t select a where b`, `select a from t where b`},
	{`table t offset 1 rows fetch first row only`, `select * from t limit 1 offset 1`},
	{`((select 1)) limit all`, `select 1`},
	{`select 1 union select 2 intersect select 3 intersect select 4 except select 5`, `(select 1 union distinct ((select 2 intersect select 3) intersect select 4)) except select 5`},
	{`select ((select 1) + 1), ((select 1) union select 2)`, `select (select 1) + 1, (select 1 union select 2)`},
	{`from a, b join c on x left outer join d on y`, `from a cross join ((b inner join c on x) left join d on y)`},
	{`from a join b cross join c join d on x on y`, `from a join ((b cross join c) join d on x) on y`},
	{`from (a join b on x) j, values (1), (2) v`, `from (select * from a join b on x) as j, (values (1), (2)) v`},
	{`select f() over V, f() over (w rows 1 preceding) window w as (partition by a), v as (w order by b) order by f() over w`,
		`select f() over (partition by a order by b), f() over (partition by a rows between 1 preceding and current row) order by f() over (partition by a)`},
	{`describe orders.csv`, `describe select * from orders.csv`},
	{`copy t to 'o'`, `copy (from t) to 'o'`},
}

func TestSynonyms(t *testing.T) {
	for _, pair := range synonyms {
		if got, want := dump(mustParse(t, pair[0])), dump(mustParse(t, pair[1])); got != want {
			t.Errorf("%s\n got %s\nwant %s", pair[0], got, want)
		}
	}
}

func TestKeywordsAsNames(t *testing.T) {
	names := "key index values date time timestamp interval year day row rows range filter over partition first name" +
		" value exists position rollup cube grouping set update div mod regexp use force lock dual next escape replace top"
	for name := range strings.FieldsSeq(names) {
		text := strings.ReplaceAll("select @, @ + 1 as @, @.@ from @ @ where @ > 1 group by @ order by @ desc", "@", name)
		if got := dump(firstSelect(t, text).Items[0].Expr); got != name || NeedsQuotes(name) {
			t.Errorf("%s: the first item is %s", text, got)
		}
	}
	for _, name := range []string{"Order", "left", "a b", "1a", "", " a"} {
		if !NeedsQuotes(name) {
			t.Errorf("%q needs quotes", name)
		}
	}
}

func TestItemText(t *testing.T) {
	var got []string
	for _, item := range firstSelect(t, "from t select ( a+ 1 ) /* no */ , Count( * ) n, 'é' -- no").Items {
		got = append(got, item.Text)
	}
	if want := []string{"( a+ 1 )", "Count( * )", "'é'"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPositions(t *testing.T) {
	const text = "from é left join b on x is null select -y::int || f(z) where u not in (1)"
	var got []string
	visit(reflect.ValueOf(mustParse(t, text)), func(node any) {
		switch node.(type) {
		case Join, TableName, Unary, Binary, Cast, Call, Column, In, Literal:
			pos := node.(interface{ Position() int }).Position()
			got = append(got, text[pos:pos+lex(text[pos:])[0].end])
		}
	})
	if want := "|| - :: y f z left é b is x not not u 1"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIsComplete(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "select 1": false, "select ';": false, "select 1 /* ;": false, "select 1 -- ;": false,
		"select 1; select": false, "select $$;": false, "select 1; -- done": true, "select ` (;\n": true,
	} {
		if IsComplete(text) != want {
			t.Errorf("IsComplete(%q) should be %v", text, want)
		}
	}
}

func TestKeywordsAreSorted(t *testing.T) {
	if words := Keywords(); !slices.IsSorted(words) || !slices.Contains(words, "QUALIFY") {
		t.Error(words)
	}
}
