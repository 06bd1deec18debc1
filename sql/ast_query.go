package sql

// Query is a body with the clauses that apply to the body as a whole.
type Query struct {
	Node
	With      []CTE
	Recursive bool // WITH RECURSIVE: any of With may refer to itself
	Body      Body
	// OrderBy of ORDER BY ALL is one item whose Expr is a *Star.
	OrderBy []OrderItem
	Limit   Expr // nil if absent or LIMIT ALL; FETCH FIRST arrives here too
	Offset  Expr // nil if absent
}

// CTE is one named query of a WITH clause.
type CTE struct {
	Name         Ident
	Columns      []Ident
	Materialized Materialization
	Query        *Query
}

// Materialization is a CTE's [NOT] MATERIALIZED hint.
type Materialization uint8

// The hints.
const (
	MaterializeByCost Materialization = iota
	MaterializeAlways
	MaterializeNever
)

// OrderItem is one sort key. NULLs sort last in both directions by default.
type OrderItem struct {
	Expr       Expr
	Desc       bool
	NullsFirst bool
}

// Body is a *Select, *SetOp, *Values, or a parenthesised *Query that has
// clauses of its own.
type Body interface {
	Position() int
	body()
}

// Select is one SELECT block. A FROM-first query without a select list
// arrives with the single item *.
type Select struct {
	Node
	Distinct   bool // also set with DistinctOn
	DistinctOn []Expr
	Items      []SelectItem
	From       Table // nil if absent; commas arrive as left-deep cross joins
	Where      Expr
	// GroupBy holds expressions and *Grouping nodes; the grouping sets are
	// their cross product. GROUP BY (a, b) arrives as GROUP BY a, b.
	GroupBy    []Expr
	GroupByAll bool
	Having     Expr
	Qualify    Expr
	// A WINDOW clause leaves no trace: each Call has its complete Window.
}

// SelectItem is one entry of a select list.
type SelectItem struct {
	Expr  Expr
	Alias Ident
	Text  string // the expression as the user typed it
}

// SetOp is UNION, INTERSECT or EXCEPT.
type SetOp struct {
	Node
	Kind        SetKind
	All         bool
	ByName      bool
	Left, Right Body
}

// SetKind names a set operation.
type SetKind string

// The set operations.
const (
	Union     SetKind = "UNION"
	Intersect SetKind = "INTERSECT"
	Except    SetKind = "EXCEPT"
)

// Values is a VALUES list. Its rows are equally long and not empty.
type Values struct {
	Node
	Rows [][]Expr
}

func (*Select) body() {}
func (*SetOp) body()  {}
func (*Values) body() {}
func (*Query) body()  {}

// Table is a *TableName, *TableFunc, *Derived or *Join. A parenthesised join
// with an alias arrives as the Derived table SELECT * FROM the join.
type Table interface {
	Position() int
	table()
}

// Alias is the optional AS name(columns) of a table.
type Alias struct {
	Name    Ident
	Columns []Ident
}

// TableName names a CTE, view, table or file.
type TableName struct {
	Node
	// Name is the path of 'a.csv', or the parts of orders.csv joined by dots.
	Name   string
	String bool // written in single quotes
	Alias  Alias
}

// TableFunc is a call such as read_csv('a.csv', delim = ';').
type TableFunc struct {
	Node
	Name  string // lower case
	Args  []Expr
	Named []NamedArg // written with =, := or =>
	Alias Alias
}

// Derived is a subquery in FROM. As in DuckDB, it may refer to the tables on
// its left whether or not LATERAL was written.
type Derived struct {
	Node
	Query *Query
	Alias Alias
}

// Join has exactly one of On, Using and Natural, or none if it is a CrossJoin.
type Join struct {
	Node
	Kind        JoinKind
	Left, Right Table
	On          Expr
	Using       []Ident
	Natural     bool
}

// JoinKind names a join.
type JoinKind string

// The joins.
const (
	CrossJoin JoinKind = "CROSS"
	InnerJoin JoinKind = "INNER"
	LeftJoin  JoinKind = "LEFT"
	RightJoin JoinKind = "RIGHT"
	FullJoin  JoinKind = "FULL"
	SemiJoin  JoinKind = "SEMI"
	AntiJoin  JoinKind = "ANTI"
)

func (*TableName) table() {}
func (*TableFunc) table() {}
func (*Derived) table()   {}
func (*Join) table()      {}
