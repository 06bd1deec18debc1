package sql

// Op is an operator, in its usual spelling.
type Op string

// The operators of Unary.
const (
	Not       Op = "NOT"
	Negate    Op = "unary -"
	Identity  Op = "unary +"
	BitNot    Op = "~"
	IsNull    Op = "IS NULL"
	IsNotNull Op = "IS NOT NULL"
)

// The operators of Binary.
const (
	And         Op = "AND"
	Or          Op = "OR"
	Eq          Op = "="
	Ne          Op = "<>"
	Lt          Op = "<"
	Le          Op = "<="
	Gt          Op = ">"
	Ge          Op = ">="
	Distinct    Op = "IS DISTINCT FROM"
	NotDistinct Op = "IS NOT DISTINCT FROM"
	Add         Op = "+"
	Sub         Op = "-"
	Mul         Op = "*"
	Div         Op = "/"
	IntDiv      Op = "//"
	Mod         Op = "%"
	Concat      Op = "||"
	BitAnd      Op = "&"
	BitOr       Op = "|"
	ShiftLeft   Op = "<<"
	ShiftRight  Op = ">>"
)

// Unary applies a prefix or postfix operator.
type Unary struct {
	Node
	Op Op
	X  Expr
}

// Binary applies an infix operator. Chains lean left.
type Binary struct {
	Node
	Op          Op
	Left, Right Expr
}
