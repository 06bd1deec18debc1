package engine

import (
	"errors"
	"slices"
	"time"

	"rfq/exec"
	"rfq/explain"
	"rfq/plan"
	"rfq/plan/bind"
	"rfq/plan/optimize"
	"rfq/reader"
	"rfq/sql"
	"rfq/vec"
	"rfq/writer"
)

// retyping calls attempt again for as long as a guess at a column's type proves
// wrong. That ends, since each such failure makes some types final.
func (st *statement) retyping(attempt func() error) error {
	for {
		if err := attempt(); !errors.Is(err, reader.ErrRetyped) {
			return err
		}
	}
}

// bind returns the query's plan, and notes that hold only if its types do.
func (st *statement) bind(query *sql.Query) (q *plan.Query, notes []string, err error) {
	q, err = bind.Query(query, &bind.Env{
		Open: st.tables.Open, OpenFilter: st.tables.OpenFilter, Views: st.views, Params: st.Options.Params,
		Confirm: func(table *reader.Table, columns []int) error { return table.Confirm(st.ctx, columns) },
		Note:    func(text string) { notes = append(notes, text) },
	})
	return q, notes, err
}

func (st *statement) query(query *sql.Query, out writer.Output) (report *explain.Report, err error) {
	start := time.Now()
	err = st.retyping(func() error {
		q, notes, err := st.bind(query)
		if err != nil {
			return err
		}
		if st.Options.BeforeLargeQuery != nil && !looksSmall(q) {
			st.Options.BeforeLargeQuery()
		}
		used, err := st.optimize(q)
		if err != nil {
			return err
		}
		r := newRunner(st.ctx, q, &st.Options)
		defer r.close()
		result, planning := r.compile(q.Root, q.Output), time.Since(start)
		if !st.planOnly {
			st.running.Store(r)
			defer st.running.Store(nil)
			if err := r.write(result, out, used); err != nil {
				return err
			}
		}
		for _, note := range notes {
			st.notes.add(note)
		}
		if st.ctx.Timed {
			report = r.report(!st.planOnly)
			report.Planning, report.Total = planning, time.Since(start)
		}
		if !st.planOnly && st.Options.Note != nil {
			for _, hint := range r.hints() {
				st.notes.add(hint)
			}
		}
		return nil
	})
	return report, err
}

// optimize returns the columns that the plan reads. It first confirms the types
// of those that the query uses but no scan will check.
func (st *statement) optimize(q *plan.Query) (columnsInUse, error) {
	var used columnsInUse
	err := optimize.Optimize(q, optimize.Options{
		Context: st.ctx, Filters: st.Options.Filters, Disabled: st.Options.DisabledPasses, Estimate: st.ctx.Timed,
		BeforeFolding: func(q *plan.Query) { used = scannedBy(q) },
	})
	if err != nil {
		return nil, err
	}
	read := scannedBy(q)
	for i, use := range used {
		columns, scanned := use.table.Columns(), read.of(use.table).fields
		used[i].fields = slices.DeleteFunc(use.fields, func(field int) bool {
			return slices.Contains(scanned, field) && columns[field].Type.Kind != vec.Null
		})
	}
	return read, used.confirm(st.ctx)
}

// write runs the result's flow into out.
func (r *runner) write(result flow, out writer.Output, used columnsInUse) error {
	sink, err := out.Open(r.ctx, r.q.Names, r.types(r.q.Output), func() error { return used.confirm(r.ctx) })
	if err != nil {
		return err
	}
	defer sink.Close()
	err = drain(result, sink, new(exec.Counters))
	var fileError *exec.FileError
	if err != nil && !errors.As(err, &fileError) && !errors.Is(err, reader.ErrRetyped) && r.ctx.Err() == nil {
		// The fault, a failed cast for one, may rest on a wrong guess.
		if retyped := used.confirm(r.ctx); errors.Is(retyped, reader.ErrRetyped) {
			return retyped
		}
	}
	return err
}

// columnsInUse lists columns by table.
type columnsInUse []tableUse

type tableUse struct {
	table  *reader.Table
	fields []int
}

func scannedBy(q *plan.Query) (used columnsInUse) {
	for _, root := range q.Roots() {
		plan.Walk(*root, func(n plan.Node) {
			if scan, ok := n.(*plan.Scan); ok {
				use := used.of(scan.Table)
				use.fields = slices.Compact(slices.Sorted(slices.Values(append(use.fields, scan.Fields...))))
			}
		})
	}
	return used
}

// of returns a table's entry, adding it if there is none.
func (c *columnsInUse) of(table *reader.Table) *tableUse {
	i := slices.IndexFunc(*c, func(use tableUse) bool { return use.table == table })
	if i < 0 {
		i, *c = len(*c), append(*c, tableUse{table: table})
	}
	return &(*c)[i]
}

func (c columnsInUse) confirm(ctx *exec.Context) error {
	for _, use := range c {
		if len(use.fields) > 0 {
			if err := use.table.Confirm(ctx, use.fields); err != nil {
				return err
			}
		}
	}
	return nil
}
