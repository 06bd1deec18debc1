package engine

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/vec"
	"rfq/writer"
)

// describe writes a row for each of the query's columns, with its final type.
// Facts about its files become notes.
func (st *statement) describe(query *sql.Query, out writer.Output) error {
	var q *plan.Query
	err := st.retyping(func() (err error) {
		if q, _, err = st.bind(query); err != nil {
			return err
		}
		return scannedBy(q).confirm(st.ctx)
	})
	if err != nil {
		return err
	}
	for _, use := range scannedBy(q) {
		facts, err := use.table.Format.Describe(st.ctx)
		if err != nil {
			return err
		}
		for _, fact := range facts {
			st.notes.add(use.table.Name + ": " + fact)
		}
	}
	described := &plan.Query{Names: []string{"column_name", "column_type", "note"}}
	rows := new(plan.Values)
	for _, name := range described.Names {
		rows.Columns = append(rows.Columns, described.NewColumn(name, vec.Varchar.Type()))
	}
	for i, id := range q.Output {
		rows.Rows = append(rows.Rows, []*expr.Expr{
			expr.Const(vec.TextValue(q.Names[i])), expr.Const(vec.TextValue(q.Columns[id].Type.String())), expr.Const(whyText(q.Root, id)),
		})
	}
	described.Root, described.Output = rows, rows.Columns
	r := newRunner(st.ctx, described, &st.Options)
	return r.write(r.compile(rows, rows.Columns), out, nil)
}

// whyText returns what made a column text, if it comes unchanged from a file and has such a reason, else NULL.
func whyText(n plan.Node, id expr.ColumnID) vec.Value {
	switch i := slices.Index(n.Outputs(), id); n := n.(type) {
	case *plan.Scan:
		if why := n.Table.Columns()[n.Fields[i]].TextBecause; why != "" {
			return vec.TextValue(why)
		}
	case *plan.Project:
		if e := n.Exprs[i]; e.Op == expr.OpColumn {
			return whyText(n.Input, e.Column)
		}
	case *plan.Aggregate:
		if key := slices.Index(n.KeyColumns, id); key >= 0 && n.Keys[key].Op == expr.OpColumn {
			return whyText(n.Input, n.Keys[key].Column)
		}
	case *plan.SharedScan:
		if n.Shared.Root != nil { // a recursion's own rows have no plan
			return whyText(n.Shared.Root, n.Shared.Columns[n.Fields[i]])
		}
	default:
		for _, input := range n.Inputs() {
			if slices.Contains((*input).Outputs(), id) {
				return whyText(*input, id)
			}
		}
	}
	return vec.NullValue(vec.Varchar.Type())
}
