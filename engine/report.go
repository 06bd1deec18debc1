package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"rfq/explain"
	"rfq/expr"
	"rfq/plan"
	"rfq/reader"
	"rfq/rf"
)

// reporter turns a runner's plan and counters into an explain.Report.
type reporter struct {
	*runner
	ids, filteringIDs map[plan.Node]int
	lastID            int
}

func (r *runner) report(analyzed bool) *explain.Report {
	p := &reporter{runner: r, ids: map[plan.Node]int{}, filteringIDs: map[plan.Node]int{}}
	report := &explain.Report{
		Analyzed: analyzed, Mode: r.options.Filters.Mode.String(), Threads: r.ctx.Threads,
		PeakMemory: r.ctx.Memory.Peak(), SpilledBytes: r.ctx.Memory.Spilled(), Root: p.tree(r.q.Root),
	}
	for _, shared := range r.q.SharedPlans() {
		node := p.newNode("Shared", shared.Name)
		input := p.tree(shared.Root)
		node.Inputs, node.Rows, node.EstimatedRows = []*explain.Node{input}, input.Rows, input.EstimatedRows
		counters := &r.sharedState(shared).counters
		node.Time, node.SpilledBytes = time.Duration(counters.Nanos.Load()), counters.Spilled.Load()
		report.Shared = append(report.Shared, node)
	}
	report.Filters = p.storedFilters()
	for _, filter := range r.filters {
		report.Filters = append(report.Filters, p.filter(filter, analyzed))
	}
	slices.SortStableFunc(report.Filters, func(a, b *explain.Filter) int { return a.Source - b.Source })
	for i, filter := range report.Filters {
		filter.ID = i + 1
	}
	return report
}

func (p *reporter) newNode(name, detail string) *explain.Node {
	p.lastID++
	return &explain.Node{ID: p.lastID, Name: name, Detail: detail}
}

func (p *reporter) tree(n plan.Node) *explain.Node {
	counters := p.state(n).filtering
	if counters == nil {
		return p.node(n)
	}
	node := p.newNode("RuntimeFilter", "")
	p.filteringIDs[n] = node.ID
	node.Inputs = []*explain.Node{p.node(n)}
	node.Rows, node.Time, node.EstimatedRows = counters.Rows.Load(), time.Duration(counters.Nanos.Load()), node.Inputs[0].EstimatedRows
	return node
}

func (p *reporter) node(n plan.Node) *explain.Node {
	state := p.state(n)
	if project, ok := n.(*plan.Project); ok && len(computedIn(project)) == 0 {
		return p.tree(project.Input)
	}
	node := p.newNode(p.title(n))
	p.ids[n] = node.ID
	node.EstimatedRows = int64(min(math.Round(p.q.Estimates[n]), math.MaxInt64/2))
	node.Rows, node.Notes = state.Rows.Load(), state.notes
	node.Time = time.Duration(state.Nanos.Load() + state.helpers.Nanos.Load())
	node.SpilledBytes = state.Spilled.Load() + state.helpers.Spilled.Load()
	for _, input := range n.Inputs() {
		node.Inputs = append(node.Inputs, p.tree(*input))
	}
	switch n := n.(type) {
	case *plan.Project: // nobody may have asked for what it computes
		node.Rows = node.Inputs[0].Rows
	case *plan.Scan:
		node.Scan = p.scan(state.scan)
	case *plan.Join:
		if n.NoFilter != "" {
			node.Notes = append(node.Notes, "no runtime filter: "+n.NoFilter)
		}
	}
	return node
}

func computedIn(n *plan.Project) []*expr.Expr {
	return slices.DeleteFunc(slices.Clone(n.Exprs), func(e *expr.Expr) bool { return e.Op == expr.OpColumn || e.Op == expr.OpConst })
}

func (p *reporter) scan(s *scanState) *explain.Scan {
	n, c := s.node, &s.counters
	scan := &explain.Scan{
		Columns: []string{}, Files: int64(s.files), TotalFiles: int64(len(n.Table.Files)), Bytes: c.Bytes.Load(),
		RowGroups: c.RowGroups.Load(), TotalRowGroups: c.TotalRowGroups.Load(),
	}
	for _, file := range n.Table.Files {
		scan.TotalBytes += file.Size()
	}
	scan.TotalBytes = cmp.Or(c.TotalBytes.Load(), scan.TotalBytes)
	columns := n.Table.Columns()
	for _, field := range n.Fields {
		scan.Columns = append(scan.Columns, columns[field].Name)
	}
	if ordinary, _ := splitConditions(n.Conditions); len(ordinary) > 0 {
		scan.Condition = p.sql(expr.And(ordinary...))
	}
	for _, filter := range s.stored {
		scan.RemovedByRuntimeFilter += filter.condition.Counters.Dropped()
	}
	for _, condition := range s.static {
		scan.RemovedByCondition += condition.Counters.Dropped()
	}
	if p.pushesDown() {
		for _, target := range p.targetsAt(n) {
			scan.RemovedByRuntimeFilter += target.condition.Counters.Dropped()
		}
	}
	return scan
}

func (p *reporter) filter(f *filterState, analyzed bool) *explain.Filter {
	var keys []*expr.Expr
	for _, key := range f.Keys {
		keys = append(keys, key.Build)
	}
	filter := &explain.Filter{Source: p.ids[f.Source], Key: p.sql(keys...), BuildTime: f.buildTime}
	built := f.built
	if f.moving != nil {
		built = f.moving.Filter()
	}
	switch {
	case built != nil:
		filter.Kind, filter.Keys, filter.Bytes, filter.Hashes = built.Kind(), int64(built.Keys), built.Bytes(), built.Hashes()
		filter.TargetFPR, filter.Notes = built.TargetFPR, built.Notes
		filter.Range = spellRanges(built.Ranges)
	case analyzed:
		filter.Notes = []string{cmp.Or(f.skipped, "not built: the query did not get to its join")}
	}
	for _, target := range f.targets {
		filter.Targets = append(filter.Targets, p.target(target))
	}
	return filter
}

func spellRanges(ranges []rf.Range) string {
	var parts []string
	for _, r := range ranges {
		parts = append(parts, r.String())
	}
	return strings.Join(parts, " ")
}

func newTarget(node int, key string, c *reader.ConditionCounters) *explain.Target {
	return &explain.Target{
		Node: node, Key: key,
		RowsIn: c.Skipped.Load() + c.Tested.Load() + c.Unchecked.Load(), RowsRemoved: c.Dropped(), RowsSkipped: c.Skipped.Load(),
		Files: c.Files.Load(), RowGroups: c.RowGroups.Load(), Pages: c.Pages.Load(), Time: time.Duration(c.Nanos.Load()),
	}
}

func (p *reporter) target(t *targetState) *explain.Target {
	c := &t.condition.Counters
	target := newTarget(cmp.Or(p.filteringIDs[t.Node], p.ids[t.Node]), p.sql(t.Keys...), c)
	if t.use != nil {
		if rate, ok := t.use.MeasuredFPR(); ok {
			target.MeasuredFPR = &rate
		}
	}
	if unchecked := c.Unchecked.Load(); unchecked > 0 {
		target.Notes = []string{fmt.Sprintf("paused for %s rows, since it removed under a tenth of those it tested", humanize.Comma(unchecked))}
	}
	return target
}
