package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rfq/expr"
	"rfq/reader"
	"rfq/sql"
	"rfq/vec"
)

// origin is the file column from which a plan's column has its values.
type origin struct {
	*reader.Column
	table *reader.Table
	field int
}

func (b *binder) originOf(e *expr.Expr) (origin, bool) {
	o, ok := b.origins[e.Column]
	return o, ok && e.Op == expr.OpColumn
}

// confirm makes the type of a file's column final.
func (b *binder) confirm(id expr.ColumnID) error {
	o, ok := b.origins[id]
	if !ok || b.env.Confirm == nil {
		return nil
	}
	if err := b.env.Confirm(o.table, []int{o.field}); err != nil {
		return err
	}
	o.Column = &o.table.Columns()[o.field]
	b.origins[id] = o
	return nil
}

// confirmEmpty checks the operands that are columns with no value so far. What is
// computed from one folds to NULL, so that no scan would read it and find a late value.
func (b *binder) confirmEmpty(operands ...*expr.Expr) error {
	for _, e := range operands {
		if e.Op == expr.OpColumn && e.Type.Kind == vec.Null {
			if err := b.confirm(e.Column); err != nil {
				return err
			}
		}
	}
	return nil
}

// typed returns the result of one of expr's constructors, whose operands were args.
func (s *scope) typed(pos int, result *expr.Expr, err error, args ...*expr.Expr) (*expr.Expr, error) {
	if err != nil {
		return nil, s.typeError(pos, err, args...)
	}
	if result.Op == expr.OpConst && slices.ContainsFunc(args, func(arg *expr.Expr) bool { return !isConstant(arg) }) {
		s.foldedByType = true
	}
	if err := s.checkAmbiguous(pos, result); err != nil {
		return nil, err
	}
	return result, s.checkAmbiguous(pos, result.Args...)
}

// typeError places err in the query, and says why an operand from a file is text.
func (s *scope) typeError(pos int, err error, args ...*expr.Expr) error {
	for _, id := range expr.Columns(args...) {
		if err := s.confirm(id); err != nil {
			return err
		}
	}
	if misused, ok := errors.AsType[*expr.TextAsNumberError](err); ok && misused.Text != nil {
		args = []*expr.Expr{misused.Text}
		if _, fromFile := s.originOf(misused.Text); fromFile && s.whyText(misused.Text) == "" {
			return sql.Errorf(pos, "column %q: %v", s.label(misused.Text), err)
		}
	}
	for _, arg := range args {
		if reason := s.whyText(arg); reason != "" {
			return sql.Errorf(pos, "%v; %s", err, reason)
		}
		if hint := s.quotesHint(arg); hint != "" {
			return sql.Errorf(pos, "%v%s", err, hint)
		}
	}
	return sql.Errorf(pos, "%v", err)
}

// whyText explains a file's column that looks like numbers or dates but is text, and else returns "".
func (b *binder) whyText(e *expr.Expr) string {
	if o, ok := b.originOf(e); ok && isText(e) && o.TextBecause != "" {
		return fmt.Sprintf("column %q is text: %s", o.Name, o.TextBecause)
	}
	return ""
}

// checkAmbiguous refuses any of exprs that casts text which reads two ways to a date or a number.
func (s *scope) checkAmbiguous(pos int, exprs ...*expr.Expr) error {
	for _, e := range exprs {
		if (e.Op == expr.OpCast || e.Op == expr.OpTryCast) && e.Type.Physical() != vec.Str && s.isAmbiguous(e.Args[0]) {
			return s.typeError(pos, fmt.Errorf("cannot use text as %s", e.Type), e.Args[0])
		}
	}
	return nil
}

func (b *binder) isAmbiguous(e *expr.Expr) bool {
	o, ok := b.originOf(e)
	return ok && o.Ambiguous
}

// checkTextComparison guards a comparison of e, if it is text and no literal, with other.
func (s *scope) checkTextComparison(op expr.Op, e, other *expr.Expr, pos int) error {
	if !isText(e) || isConstant(e) {
		return nil
	}
	if s.isAmbiguous(e) {
		if t := impliedType(other, op); t.Kind != vec.Varchar && t.Kind != vec.Null {
			return s.typeError(pos, fmt.Errorf("cannot compare text with %s", t), e)
		}
	}
	if !isEquality(op) {
		s.noteTextOrder(e)
	}
	if isEquality(op) && other.Type.IsNumber() && !isConstant(other) {
		s.note(fmt.Sprintf("%s is text and %s is a number, so they are compared as text: 0042 is not 42; cast one to compare them otherwise", s.asTyped(e), s.asTyped(other)))
	}
	return nil
}

// noteZeros warns of a number without leading zeros against a column that is text for having them, as in month=02.
func (b *binder) noteZeros(e *expr.Expr, other operand) {
	if number, ok := other.literal(sql.Number); ok && number.Text[0] != '0' {
		if reason := b.whyText(e); strings.Contains(reason, `"0`) {
			b.note(fmt.Sprintf("%s is compared as typed, so it is not 0%[1]s; %s", number.Text, reason))
		}
	}
}

// impliedType is the type of e, or the type that a string literal in a comparison is evidently meant as.
func impliedType(e *expr.Expr, op expr.Op) vec.Type {
	if e.Op == expr.OpConst && isText(e) && !e.Value.Null {
		if _, ok := vec.ParseMoment(e.Value.Str); ok {
			return vec.Date.Type()
		}
		if _, ok := vec.ParseFloat(e.Value.Str, 64); ok && !isEquality(op) {
			return vec.Double.Type()
		}
	}
	return e.Type
}

// noteTextOrder warns that a column which looks like numbers or dates is ordered as text.
func (b *binder) noteTextOrder(e *expr.Expr) {
	if reason := b.whyText(e); reason != "" {
		b.note("ordered alphabetically, since " + reason)
	}
}

// quotesHint returns the end of a message if e is a string literal that spells a column's name.
func (s *scope) quotesHint(e *expr.Expr) string {
	if e.Op != expr.OpConst || !isText(e) || e.Value.Null {
		return ""
	}
	var name string
	if found := s.columns.named(e.Value.Str); found != nil && isOffered(found[0]) {
		name = found[0].name
	} else if it := s.block.alias(reference(0, e.Value.Str)); it != nil && s.clause.name == "ORDER BY" {
		name = it.name
	} else {
		return ""
	}
	return fmt.Sprintf("; '%s' in single quotes is text; for the column, write %s", e.Value.Str, doubleQuoted(name))
}

// withDateHint adds to a fault in a comparison that one of its operands is a date without quotes.
func withDateHint(err error, operands ...sql.Expr) error {
	fault, ok := errors.AsType[*sql.Error](err)
	if !ok {
		return err
	}
	for _, operand := range operands {
		var parts []string
		for _, term := range chain("-", operand, nil) {
			if l, ok := term.(*sql.Literal); ok && l.Kind == sql.Number {
				parts = append(parts, l.Text)
			}
		}
		date := strings.Join(parts, "-")
		if _, notDate := time.Parse(time.DateOnly, date); notDate == nil {
			return sql.Errorf(fault.Pos, "%s is a subtraction; for the date, write '%s' in single quotes", date, date)
		}
	}
	return err
}

// noteQuotedName is for places where a column is far likelier than constant text.
func (s *scope) noteQuotedName(e sql.Expr) {
	if l, ok := e.(*sql.Literal); ok && l.Kind == sql.String {
		if hint := s.quotesHint(text(l.Text)); hint != "" {
			s.note(strings.TrimPrefix(hint, "; "))
		}
	}
}

// key binds a term by which rows are partitioned or sorted.
func (s *scope) key(e sql.Expr) (*expr.Expr, error) {
	s.noteQuotedName(e)
	return s.expr(e)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
