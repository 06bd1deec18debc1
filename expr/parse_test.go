package expr

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"rfq/sql"
	"rfq/vec"
)

// table is the columns that the tests' expressions refer to by name. Column i has the ID i.
type table struct {
	names  []string
	layout []ColumnID
	*vec.Batch
}

func readTable(t *testing.T) table {
	t.Helper()
	tab := table{Batch: new(vec.Batch)}
	for id, line := range readLines(t, "testdata/table.txt") {
		fields := strings.Split(line, " | ")
		column := new(vec.Vector)
		column.Reset(tab.mustParse(t, "null::"+fields[1]).Type, len(fields[2:]))
		for i, text := range fields[2:] {
			value, ok := vec.Parse(text, column.Type)
			if value.Null = text == "NULL"; !ok && !value.Null {
				t.Fatalf("%q is no %s", text, column.Type)
			}
			column.Set(i, value)
		}
		tab.names, tab.layout = append(tab.names, fields[0]), append(tab.layout, ColumnID(id))
		tab.Cols, tab.N = append(tab.Cols, column), column.N
	}
	return tab
}

func readLines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

func (tab table) name(id ColumnID) string { return tab.names[id] }

func (tab table) mustParse(t *testing.T, text string) *Expr {
	t.Helper()
	e, err := tab.parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return e
}

// parse builds an expression through the constructors.
func (tab table) parse(text string) (*Expr, error) {
	statements, err := sql.Parse("select " + text)
	if err != nil {
		return nil, err
	}
	return tab.build(statements[0].(*sql.Query).Body.(*sql.Select).Items[0].Expr)
}

func (tab table) build(node sql.Expr) (*Expr, error) {
	operands, construct := tab.constructor(node)
	args := make([]*Expr, len(operands))
	for i, operand := range operands {
		var err error
		if args[i], err = tab.build(operand); err != nil {
			return nil, err
		}
	}
	return construct(args)
}

func (tab table) constructor(node sql.Expr) ([]sql.Expr, binder) {
	switch n := node.(type) {
	case *sql.Literal:
		return nil, func([]*Expr) (*Expr, error) { return literal(n) }
	case *sql.Column:
		id := slices.Index(tab.names, n.Parts[0].Name)
		return nil, func([]*Expr) (*Expr, error) { return Column(ColumnID(id), tab.Cols[id].Type), nil }
	case *sql.Unary:
		return []sql.Expr{n.X}, operator(n.Op)
	case *sql.Binary:
		return []sql.Expr{n.Left, n.Right}, operator(n.Op)
	case *sql.Between:
		return []sql.Expr{&sql.Binary{Op: sql.Ge, Left: n.X, Right: n.Low}, &sql.Binary{Op: sql.Le, Left: n.X, Right: n.High}}, operator(sql.And)
	case *sql.In:
		return append([]sql.Expr{n.X}, n.List...), func(args []*Expr) (*Expr, error) { return In(args[0], args[1:]) }
	case *sql.Case:
		var operands []sql.Expr
		for _, when := range n.Whens {
			operands = append(operands, when.Cond, when.Then)
		}
		if n.Else != nil {
			operands = append(operands, n.Else)
		}
		return operands, Case
	case *sql.Cast:
		return []sql.Expr{n.X}, func(args []*Expr) (*Expr, error) {
			to, err := vec.TypeNamed(n.Type.Name, n.Type.Modifiers...)
			switch {
			case err != nil:
				return nil, err
			case n.Try:
				return TryCast(args[0], to)
			}
			return Cast(args[0], to)
		}
	case *sql.Interval:
		return []sql.Expr{n.Count}, callOf("to_" + n.Unit + "s")
	}
	call := node.(*sql.Call)
	return call.Args, callOf(call.Name)
}

func literal(n *sql.Literal) (*Expr, error) {
	switch n.Kind {
	case sql.Null:
		return Const(vec.NullValue(vec.Null.Type())), nil
	case sql.Bool:
		return Const(vec.BoolValue(n.Text == "true")), nil
	case sql.String:
		return Const(vec.TextValue(n.Text)), nil
	}
	number, err := numberLiteral(n.Text)
	if err != nil || number.Type.Scale > 0 {
		return number, err
	}
	for _, kind := range []vec.Kind{vec.Integer, vec.BigInt} {
		if value, exact := convertExactly(number.Value, kind.Type()); exact {
			return Const(value), nil
		}
	}
	return nil, fmt.Errorf("%s is too large", n.Text)
}

func operator(op sql.Op) binder {
	comparisons := map[sql.Op]Op{sql.Eq: OpEq, sql.Ne: OpNe, sql.Lt: OpLt, sql.Le: OpLe, sql.Gt: OpGt, sql.Ge: OpGe, sql.NotDistinct: OpSame}
	return func(args []*Expr) (*Expr, error) {
		switch op {
		case sql.And:
			return And(args...), nil
		case sql.Or:
			return Or(args...), nil
		case sql.Not:
			return Test(OpNot, args...), nil
		case sql.IsNull:
			return Test(OpIsNull, args...), nil
		case sql.IsNotNull:
			return Test(OpNot, Test(OpIsNull, args...)), nil
		case sql.Distinct:
			same, err := Compare(OpSame, args[0], args[1])
			return Test(OpNot, same), err
		}
		if comparison, ok := comparisons[op]; ok {
			return Compare(comparison, args[0], args[1])
		}
		return Call(strings.TrimPrefix(string(op), "unary "), args...)
	}
}
