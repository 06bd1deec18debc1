package sql

// Expr is an expression. Parentheses leave no node, and many spellings arrive
// as others:
//
//	x NOT IN, NOT LIKE, NOT BETWEEN ...  Not around the positive form
//	x IS [NOT] NULL, ISNULL, NOTNULL     Unary IsNull, IsNotNull
//	x IS [NOT] TRUE, FALSE               x::BOOLEAN IS [NOT] DISTINCT FROM the literal
//	x IN (query)                         Quantified: x = ANY (query)
//	x = ANY ([a, b]), x <> ALL ([a, b])  In, and Not around it
//	x LIKE p [ESCAPE e], ILIKE           like(x, p[, e]), ilike(x, p[, e])
//	x SIMILAR TO p                       regexp_full_match(x, p)
//	x ~ p, x ~* p                        regexp_matches(x, p[, 'i'])
//	x ^ y, x ** y                        pow(x, y)
//	x ^@ y, @x                           starts_with(x, y), abs(x)
//	DATE '2020-01-01', x::DATE           Cast
//	INTERVAL '1 day'                     Cast of the string to INTERVAL
//	INTERVAL 3 DAY, INTERVAL '3' DAY     Interval
//	EXTRACT(year FROM x)                 date_part('year', x)
//	SUBSTRING(x FROM a FOR b)            substring(x, a, b)
//	POSITION(a IN b)                     strpos(b, a)
//	TRIM([BOTH|LEADING|TRAILING] c FROM x)  trim, ltrim or rtrim(x[, c])
//	CURRENT_DATE, CURRENT_TIMESTAMP ...  current_date(), current_timestamp() ...
//	count(*)                             count()
//	f(a) WITHIN GROUP (ORDER BY x)       f(a ORDER BY x) with WithinGroup set
//
// COALESCE, NULLIF and GROUPING are ordinary calls.
type Expr interface {
	Position() int
	expr()
}

// Literal is a constant.
type Literal struct {
	Node
	Kind LiteralKind
	// Text is a string's value, "true" or "false", or a number as typed (02134,
	// 1.50, 1e3) without underscores. A minus directly before a number is part of it.
	Text string
}

// LiteralKind is how a constant was written.
type LiteralKind uint8

// The kinds of literal.
const (
	Null LiteralKind = iota
	Bool
	Number
	String
)

// Param is $Name.
type Param struct {
	Node
	Name string
}

// Column is a name of one or more dotted parts, the column's own last.
type Column struct {
	Node
	Parts []Ident
}

// Star is * or t.*, as a whole select item, or the ALL of ORDER BY ALL.
type Star struct {
	Node
	Table   []Ident // the dotted parts before .*
	Exclude []*Column
	Replace []SelectItem // each has an Alias: the column to replace
	Rename  []Renaming
}

// Renaming is From AS To.
type Renaming struct{ From, To Ident }

// Between is X BETWEEN Low AND High.
type Between struct {
	Node
	X, Low, High Expr
}

// In is X IN (List). X and the entries may be *Row.
type In struct {
	Node
	X    Expr
	List []Expr
}

// Case is CASE [Operand] WHEN ... [ELSE Else] END.
type Case struct {
	Node
	Operand Expr // nil if absent
	Whens   []When
	Else    Expr // nil if absent
}

// When is one branch of a Case.
type When struct{ Cond, Then Expr }

// Cast is CAST, TRY_CAST, :: or a typed literal.
type Cast struct {
	Node
	X    Expr
	Type TypeName
	Try  bool
}

// TypeName is a type such as decimal(15, 2). Name is one lower-case word:
// DOUBLE PRECISION is double, CHARACTER VARYING is varchar, and TIMESTAMP WITH
// TIME ZONE is timestamptz. Whether it exists is for the binder to say.
type TypeName struct {
	Node
	Name      string
	Modifiers []int
}

// Interval is INTERVAL Count Unit. Count is any expression, often a String
// literal. Unit is singular and lower case: millennium, century, decade, year,
// quarter, month, week, day, hour, minute, second, millisecond or microsecond.
type Interval struct {
	Node
	Count Expr
	Unit  string
}

// Call is a scalar, aggregate or window function call.
type Call struct {
	Node
	Name        string // lower case
	Args        []Expr
	Named       []NamedArg
	Distinct    bool
	OrderBy     []OrderItem
	WithinGroup bool
	IgnoreNulls bool
	Filter      Expr    // nil if absent
	Over        *Window // nil if absent
}

// NamedArg is name := value, a struct literal's field, or an option of COPY.
type NamedArg struct {
	Name  Ident
	Value Expr
}

// Subquery is a query used as a value.
type Subquery struct {
	Node
	Query *Query
}

// Exists is EXISTS (Query).
type Exists struct {
	Node
	Query *Query
}

// Quantified is X Op ANY (Query), or ALL. Op is one of the six comparisons,
// and X may be a *Row.
type Quantified struct {
	Node
	X     Expr
	Op    Op
	All   bool
	Query *Query
}

// Row is (a, b) or ROW(a, b).
type Row struct {
	Node
	Items []Expr
}

// List is [a, b].
type List struct {
	Node
	Items []Expr
}

// Struct is {'a': x, b: y}.
type Struct struct {
	Node
	Fields []NamedArg
}

// Grouping appears only in Select.GroupBy. It holds ROLLUP, CUBE, GROUPING SETS
// or the empty (), already expanded into the sets that it stands for. Sets
// share their expressions.
type Grouping struct {
	Node
	Sets [][]Expr
}

func (*Literal) expr()    {}
func (*Param) expr()      {}
func (*Column) expr()     {}
func (*Star) expr()       {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*Between) expr()    {}
func (*In) expr()         {}
func (*Case) expr()       {}
func (*Cast) expr()       {}
func (*Interval) expr()   {}
func (*Call) expr()       {}
func (*Subquery) expr()   {}
func (*Exists) expr()     {}
func (*Quantified) expr() {}
func (*Row) expr()        {}
func (*List) expr()       {}
func (*Struct) expr()     {}
func (*Grouping) expr()   {}
