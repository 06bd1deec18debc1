package bind

import (
	"strconv"
	"strings"
	"unicode"

	"rfq/expr"
	"rfq/sql"
)

// label names a computed column in plans and notes.
func (b *binder) label(e *expr.Expr) string {
	return e.Format(func(id expr.ColumnID) string { return b.Columns[id].Name })
}

// asTyped is label, but a column is spelled as the query has it.
func (b *binder) asTyped(e *expr.Expr) string {
	if spelling := b.spellings[e]; spelling != nil {
		return dotted(spelling.Parts)
	}
	return b.label(e)
}

func (b *binder) callLabel(call *expr.Aggregate) string {
	args := make([]string, len(call.Args))
	for i, arg := range call.Args {
		args[i] = b.label(arg)
	}
	if call.Name == "count" && len(args) == 0 {
		return "count(*)"
	}
	return call.Name + "(" + strings.Join(args, ", ") + ")"
}

// defaultName names an item without an alias: as DuckDB does for the usual kinds
// of expression, and else as it was typed.
func defaultName(entry sql.SelectItem) string {
	if name, ok := spell(entry.Expr); ok {
		return name
	}
	return strings.Join(strings.Fields(entry.Text), " ")
}

// spell returns e in DuckDB's normal form, unless it has a part that spelling does not cover.
func spell(e sql.Expr) (string, bool) {
	var w speller
	w.expr(e)
	return w.String(), !w.incomplete
}

type speller struct {
	strings.Builder
	incomplete bool
}

// write fills each ? of a pattern with an expression.
func (w *speller) write(pattern string, args ...sql.Expr) {
	for _, arg := range args {
		before, after, _ := strings.Cut(pattern, "?")
		w.WriteString(before)
		w.expr(arg)
		pattern = after
	}
	w.WriteString(pattern)
}

func (w *speller) list(items []sql.Expr, separator string) {
	for i, item := range items {
		if i > 0 {
			w.write(separator)
		}
		w.expr(item)
	}
}

func (w *speller) expr(e sql.Expr) {
	switch e := e.(type) {
	case *sql.Literal:
		w.literal(e)
	case *sql.Param:
		w.write("$" + e.Name)
	case *sql.Column:
		for i, part := range e.Parts {
			if i > 0 {
				w.write(".")
			}
			w.write(quoteName(part.Name))
		}
	case *sql.Unary:
		w.unary(e)
	case *sql.Binary:
		operands := []sql.Expr{e.Left, e.Right}
		if e.Op == sql.And || e.Op == sql.Or {
			operands = chain(e.Op, e, nil)
		}
		w.write("(")
		w.list(operands, " "+strings.Replace(string(e.Op), "<>", "!=", 1)+" ")
		w.write(")")
	case *sql.Between:
		w.write("(? BETWEEN ? AND ?)", e.X, e.Low, e.High)
	case *sql.In:
		w.write("(? IN (", e.X)
		w.list(e.List, ", ")
		w.write("))")
	case *sql.Cast:
		w.cast(e)
	case *sql.Call:
		w.call(e)
	default:
		w.incomplete = true
	}
}

func (w *speller) literal(l *sql.Literal) {
	switch l.Kind {
	case sql.Null:
		w.write("NULL")
	case sql.String:
		w.write("'" + strings.ReplaceAll(l.Text, "'", "''") + "'")
	default:
		w.write(l.Text)
	}
}

func (w *speller) unary(e *sql.Unary) {
	switch e.Op {
	case sql.Not:
		w.write("(NOT ?)", e.X)
	case sql.IsNull, sql.IsNotNull:
		w.write("(? "+string(e.Op)+")", e.X)
	default:
		w.write("("+strings.TrimPrefix(string(e.Op), "unary ")+"(?))", e.X)
	}
}

func (w *speller) cast(e *sql.Cast) {
	if e.Try {
		w.write("TRY_")
	}
	name := strings.ToUpper(e.Type.Name)
	if name == "INT" {
		name = "INTEGER"
	}
	w.write("CAST(? AS "+name, e.X)
	separator := "("
	for _, modifier := range e.Type.Modifiers {
		w.write(separator + strconv.Itoa(modifier))
		separator = ", "
	}
	if len(e.Type.Modifiers) > 0 {
		w.write(")")
	}
	w.write(")")
}

func (w *speller) call(e *sql.Call) {
	w.incomplete = w.incomplete || e.Over != nil || e.OrderBy != nil || e.Name == "like" || e.Name == "ilike"
	switch {
	case e.Name == "count" && len(e.Args) == 0:
		w.write("count_star(")
	case e.Name == "coalesce":
		w.write("COALESCE(")
	default:
		w.write(e.Name + "(")
	}
	if e.Distinct {
		w.write("DISTINCT ")
	}
	w.list(e.Args, ", ")
	w.write(")")
	if e.Filter != nil {
		w.write(" FILTER (WHERE ?)", e.Filter)
	}
}

// quoteName returns a name as a query would have to spell it, keywords aside.
func quoteName(name string) string {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return doubleQuoted(name)
		}
	}
	return name
}

func doubleQuoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
