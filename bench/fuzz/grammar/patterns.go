package grammar

// In a pattern, {int} and the like stand for an expression of that class, {T} for one of the
// pattern's own class, and {U} for one of any class, the same throughout. [a;b] is a choice.

var exactClasses = []class{integer, integer, integer, text, text, decimal, double, boolean, date, timestamp}

var typeNames = map[class]string{
	integer: "bigint", decimal: "decimal(9, 2)", double: "double", text: "varchar",
	boolean: "boolean", date: "date", timestamp: "timestamp", approximate: "double",
}

// literals are also the values in the tables. They are few, so that keys meet.
var literals = map[class][]string{
	integer: {"1", "0", "2", "3", "4", "5", "(-1)", "(-3)", "10", "250"},
	decimal: {"1.00", "0.00", "1.50", "2.25", "(-0.75)", "3.00", "0.10", "19.99", "(-12.35)"},
	double:  {"1e0", "0e0", "5e-1", "2e0", "(-1.5e0)", "2.25e0", "3e0", "1.6e1"},
	text:    {"'a'", "''", "'b'", "'ab'", "'abc'", "'B'", "'a b'", "'é'", "'a,b'", "'it''s'", "'a longer text than most'", "'a longer text, too'"},
	boolean: {"true", "false"},
	date:    {"date '2020-01-01'", "date '2020-01-31'", "date '2020-02-29'", "date '2021-01-03'", "date '1999-12-31'", "date '1969-07-20'"},
	timestamp: {
		"timestamp '2020-01-01 00:00:00'", "timestamp '2020-01-31 23:59:59'", "timestamp '2020-02-29 12:30:00.25'",
		"timestamp '2021-01-03 06:05:04'", "timestamp '1969-12-31 23:00:01'",
	},
}

const (
	comparison = " [=;=;<>;<;<=;>;>=] "
	datePart   = "[year;quarter;month;day]"
	timePart   = "[hour;minute;second]"
	likeShape  = "'[a%;%b;%a%;_;a_%;%;%o%t%;A%;ab;]'"
	regexShape = "'[a;^a.*;b$;(a|b)+;o.*t;.]'"
)

// anyScalar holds for every exact class.
var anyScalar = []string{
	"case when {bool} then {T} [else {T} ;else null ;]end",
	"case when {bool} then {T} when {bool} then {T} else {T} end",
	"case {U} when {U} then {T} [when {U} then {T} ;]else {T} end",
	"coalesce({T}, {T}[;, {T}])", "nullif({T}, {T})", "[greatest;least]({T}, {T})",
}

var scalars = map[class][]string{
	integer: {
		"({int} [+;-;*] {int})", "({int} [+;-] {int})", "({int} [+;-] {int} * {int} - {int})", "(- {int})",
		"({int} [%;//] nullif({int}, 0))", "[abs;sign]({int})", "length({text})", "strpos({text}, {text})",
		"cast([{dec};{dbl};{bool}] as [integer;bigint])", "try_cast(cast({int} as varchar) || '[;0;x]' as bigint)",
		"extract([year;quarter;month;day;dow;doy;week] from [{date};{ts}])", "[year;month;day]({date})",
		"extract(" + timePart + " from {ts})", "({date} - {date})",
		"date_diff('" + datePart + "', {date}, {date})", "date_diff('[day;hour;minute]', {ts}, {ts})",
	},
	decimal: {
		"({dec} [+;-;*] [{dec};{int}])", "({int} [+;-;*] {dec})", "(- {dec})", "[abs;floor;ceil;round]({dec})", "round({dec}, 1)",
		"cast([{int};{dec}] as decimal([12, 1;18, 3;30, 4]))", "coalesce({dec}, {int})",
	},
	double: {
		"({dbl} [+;-;*] [{dbl};{int}])", "(- {dbl})", "[abs;floor;ceil;round]({dbl})", "cast({int} as double)",
		"([{int};{dbl}] / [2;4])", "coalesce({dbl}, {int})",
	},
	text: {
		"({text} || {text})", "concat({text}, [{text};{int}])", "concat_ws('-', {text}, {text})",
		"[upper;lower;trim;ltrim;rtrim;reverse]({text})", "substring({text}, {int}[;, 2])", "substring({text} from [1;2] for [0;1;3])",
		"[left;right]({text}, {int})", "replace({text}, {text}, {text})", "[lpad;rpad]({text}, [0;2;5], '[x;xy]')",
		"repeat({text}, [0;2])", "split_part({text}, '[ ;,;b]', [1;2])", "cast([{int};{bool};{date};{ts}] as varchar)",
		"regexp_replace({text}, " + regexShape + ", 'x'[;, 'g'])", "regexp_extract({text}, " + regexShape + ")",
		"strftime([{date};{ts}], '[%Y-%m;%d/%m/%y;%H:%M:%S;%a %b %j]')",
	},
	boolean: {
		"({U}" + comparison + "{U})", "({U}" + comparison + "{U})", "({U}" + comparison + "{U})",
		"([{int};{dec};{dbl}]" + comparison + "[{int};{dec};{dbl}])", "({date}" + comparison + "{ts})",
		"({int} / nullif({int}, 0)" + comparison + "{dbl})",
		"({bool} [and;or] {bool})", "({bool} [and;or] {bool})", "({bool} or {bool} and not {bool})", "(not {bool})",
		"({U} is [;not ]null)", "({bool} is [;not ][true;false])", "({U} is [;not ]distinct from {U})",
		"({U} [;not ]between {U} and {U})", "({U} [;not ]in ({U}, {U}[;, {U};, null]))",
		"({text} [;not ][like;ilike] " + likeShape + ")", "({text} like {text} || '%')",
		"[starts_with;ends_with;contains]({text}, {text})", "regexp_matches({text}, " + regexShape + ")",
	},
	date: {
		"({date} [+;-] [1;30;365])", "cast({ts} as date)", "last_day({date})", "try_cast(cast({date} as varchar) || '[;x]' as date)",
		"cast(date_trunc('[year;quarter;month;week]', {date}) as date)", "cast({date} [+;-] interval [1;13] [day;month;year] as date)",
	},
	timestamp: {
		"({ts} [+;-] interval '[1;25]' [year;month;day;hour;minute;second])", "cast({date} as timestamp)",
		"date_trunc('[year;month;week;day;hour;minute]', {ts})", "({date} + interval '[1 day;2 months;36 hours]')",
	},
	approximate: {
		"([{int};{dec};{dbl}] / nullif([{int};{dec};{dbl}], 0))", "sqrt(abs([{int};{dbl}]))", "[ln;log10;log2](abs({dbl}) + 1)",
		"power({dbl}, [2;3])", "({dec} * {dbl})", "cast({dec} as double)",
	},
}

var anyAggregate = []string{"[min;max]({T})", "[min;max]({T})", "quantile_disc({T}, [0.25;0.5;1])"}

// aggregates do not depend on the order of their input.
var aggregates = map[class][]string{
	integer:     {"count(*)", "count([;distinct ]{U})", "sum([;;distinct ]{int})", "sum({int})", "[count_if({bool});bit_[and;or;xor](cast({int} as bigint))]"},
	decimal:     {"sum([;;distinct ]{dec})"},
	double:      {"sum({dbl})", "median([{int};{dbl}])", "quantile_cont({dbl}, [0.25;0.5])"},
	boolean:     {"[bool_and;bool_or]({bool})"},
	approximate: {"avg([;;distinct ][{int};{dec};{dbl}])", "[stddev_samp;stddev_pop;var_samp;var_pop]([{int};{dbl}])", "[covar_pop;covar_samp]({dbl}, {int})"},
}

// Window functions that treat tied rows alike, and those that need a total order.
var (
	rankings = map[class][]string{integer: {"[rank;dense_rank]()"}, approximate: {"[percent_rank;cume_dist]()"}}

	numberings = map[class][]string{integer: {"row_number()", "ntile([1;2;3;7])"}}
	anyOffset  = []string{"[lag;lead]({T}[;, 2;, 0;, 1, {T}])"}
	anyInFrame = []string{"[first_value;last_value]({T}[;;; ignore nulls])", "nth_value({T}, [1;2;3])"}
)

const (
	direction  = "[;; asc; desc][;;; nulls first; nulls last]"
	peerFrame  = "[;; range unbounded preceding; range between current row and unbounded following; range between unbounded preceding and unbounded following; groups " + bounds + "]"
	bounds     = "between [unbounded preceding;3 preceding;1 preceding;current row] and [current row;1 following;2 following;unbounded following]"
	rowsFrame  = " rows [" + bounds + ";" + bounds + ";2 preceding;between 3 preceding and 1 preceding;between 1 following and 2 following]"
	valueFrame = " range " + bounds
)
