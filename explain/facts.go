package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// Walk visits every node, each before its inputs.
func (r *Report) Walk(visit func(*Node)) {
	var walk func(nodes ...*Node)
	walk = func(nodes ...*Node) {
		for _, n := range nodes {
			visit(n)
			walk(n.Inputs...)
		}
	}
	walk(r.roots()...)
}

func (r *Report) roots() []*Node {
	if r.Root == nil {
		return r.Shared
	}
	return append([]*Node{r.Root}, r.Shared...)
}

// narrator puts a report into the words that the tree and the page share. They
// hold the user's text as it is.
type narrator struct {
	*Report
	folder  string // left out of file names
	nodes   map[int]*Node
	built   map[int][]*Filter // by the node that builds them
	applied map[int][]use     // by the node that applies them
}

type use struct {
	filter *Filter
	*Target
}

func narrate(r *Report) *narrator {
	n := &narrator{r, r.sharedFolder(), map[int]*Node{}, map[int][]*Filter{}, map[int][]use{}}
	r.Walk(func(node *Node) { n.nodes[node.ID] = node })
	for _, f := range r.Filters {
		if f.Source != 0 {
			n.built[f.Source] = append(n.built[f.Source], f)
		}
		for _, t := range f.Targets {
			n.applied[t.Node] = append(n.applied[t.Node], use{f, t})
		}
	}
	return n
}

// continued starts a line that belongs to the one above.
const continued = "  "

func (n *narrator) figures(node *Node) string {
	estimate := "estimated " + humanize.Comma(node.EstimatedRows)
	if !n.Analyzed {
		return "estimated " + count(node.EstimatedRows, "row")
	}
	return fmt.Sprintf("%s, %s, %s", count(node.Rows, "row"), estimate, Duration(node.Time))
}

// facts returns the lines below a node's heading.
func (n *narrator) facts(node *Node) []string {
	var lines []string
	if node.Scan != nil {
		lines = n.scanFacts(node.Scan)
	}
	lines = append(lines, n.removals(node)...)
	for _, f := range n.built[node.ID] {
		lines = append(lines, n.filterFacts(f)...)
	}
	if node.SpilledBytes > 0 {
		lines = append(lines, "Spilled to disk: "+size(node.SpilledBytes))
	}
	return append(lines, node.Notes...)
}

func (n *narrator) scanFacts(s *Scan) []string {
	columns := cmp.Or(strings.Join(s.Columns, ", "), "none")
	lines := []string{"Columns: " + columns}
	if n.Analyzed {
		read := "Read: "
		if s.TotalFiles > 1 {
			read += humanize.Comma(s.Files) + " of " + count(s.TotalFiles, "file") + ", "
		}
		if s.TotalRowGroups > 0 {
			read += humanize.Comma(s.RowGroups) + " of " + count(s.TotalRowGroups, "row group") + ", "
		}
		lines[0] = read + size(s.Bytes) + " of " + size(s.TotalBytes) + "; columns: " + columns
	}
	if s.Condition != "" {
		lines = append(lines, "Condition: "+s.Condition)
		if n.Analyzed {
			lines = append(lines, "Rows Removed by Condition: "+humanize.Comma(s.RemovedByCondition))
		}
	}
	return lines
}

// removals says what runtime filters did at a node.
func (n *narrator) removals(node *Node) []string {
	var lines []string
	for _, u := range n.applied[node.ID] {
		if n.unbuilt(u.filter) {
			continue
		}
		heading := fmt.Sprintf("filter %d on %s", u.filter.ID, u.Key)
		if !n.Analyzed {
			lines = append(lines, "Applies runtime "+heading)
			continue
		}
		lines = append(lines, continued+heading+": "+u.effect())
		for _, detail := range u.details() {
			lines = append(lines, continued+continued+detail)
		}
	}
	if !n.Analyzed || lines == nil {
		return lines
	}
	label := "Rows Removed by Runtime Filter: "
	if node.Scan != nil {
		label = "Rows Removed by Pushdown Runtime Filter: "
	}
	return append([]string{label + humanize.Comma(n.removed(node))}, lines...)
}

func (n *narrator) unbuilt(f *Filter) bool { return n.Analyzed && f.Kind == "" }

// removed returns the rows that all runtime filters removed at a node.
func (n *narrator) removed(node *Node) (rows int64) {
	if node.Scan != nil {
		return node.Scan.RemovedByRuntimeFilter
	}
	for _, u := range n.applied[node.ID] {
		rows += u.RowsRemoved
	}
	return rows
}

func (u use) effect() string {
	if u.RowsIn == 0 {
		return "tested no rows"
	}
	return fmt.Sprintf("removed %s of %s (%s) in %s",
		humanize.Comma(u.RowsRemoved), count(u.RowsIn, "row"), share(u.RowsRemoved, u.RowsIn), Duration(u.Time))
}

func (u use) details() []string {
	var lines, skipped []string
	for _, unit := range []struct {
		n    int64
		noun string
	}{{u.Files, "file"}, {u.RowGroups, "row group"}, {u.Pages, "page"}} {
		if unit.n > 0 {
			skipped = append(skipped, count(unit.n, unit.noun))
		}
	}
	if skipped != nil {
		line := "skipped " + strings.Join(skipped, " and ")
		if u.RowsSkipped > 0 { // the rows of an unread file are not known
			line += " with " + count(u.RowsSkipped, "row")
		}
		lines = append(lines, line)
	}
	if u.MeasuredFPR != nil {
		lines = append(lines, "false-positive rate "+rate(*u.MeasuredFPR)+", target "+rate(u.filter.TargetFPR))
	}
	return append(lines, u.Notes...)
}

// filterFacts says where a filter comes from and goes to, and what it is made of.
func (n *narrator) filterFacts(f *Filter) []string {
	heading := fmt.Sprintf("Runtime Filter %d: %s", f.ID, f.Key)
	for i, t := range f.Targets {
		if i == 0 {
			heading += " → "
		} else {
			heading += ", "
		}
		heading += n.place(t)
	}
	lines := []string{heading}
	if n.Analyzed && (f.Kind != "" || len(f.Notes) == 0) { // else its notes say why it was not built
		lines = append(lines, continued+f.makeup())
	}
	for _, note := range f.Notes {
		lines = append(lines, continued+note)
	}
	return lines
}

func (n *narrator) place(t *Target) string {
	switch node := n.nodes[t.Node]; {
	case node == nil:
		return t.Key
	case node.Scan != nil:
		return t.Key + " in " + n.detail(node)
	case len(node.Inputs) == 1 && node.Inputs[0].Scan != nil:
		return t.Key + " above " + n.detail(node.Inputs[0])
	default:
		return t.Key + " in " + node.Name
	}
}

func (f *Filter) makeup() string {
	var parts []string
	switch f.Kind {
	case "":
		return "not built"
	case "empty":
		return "no keys, so no row passes"
	case "range":
		return strings.TrimSpace("range " + f.Range)
	case "bloom":
		parts = []string{"Bloom", count(f.Keys, "key"), size(f.Bytes), count(int64(f.Hashes), "hash")}
		if f.TargetFPR > 0 {
			parts = append(parts, "target rate "+rate(f.TargetFPR))
		}
	default:
		parts = []string{"exact " + f.Kind, count(f.Keys, "key"), size(f.Bytes)}
	}
	if f.Range != "" {
		parts = append(parts, "range "+f.Range)
	}
	if f.Source != 0 {
		parts = append(parts, "built in "+Duration(f.BuildTime))
	}
	return strings.Join(parts, ", ")
}

// fileFilters returns the facts of the filters that no node builds.
func (n *narrator) fileFilters() []string {
	var lines []string
	for _, f := range n.Filters {
		if f.Source == 0 {
			lines = append(lines, n.filterFacts(f)...)
		}
	}
	return lines
}

func (n *narrator) totals() string {
	mode := "runtime filters: " + n.Mode
	if !n.Analyzed {
		return "Planned in " + Duration(n.Planning) + ", not run; " + mode
	}
	text := fmt.Sprintf("Total: %s (planning %s), %s, peak memory %s",
		Duration(n.Total), Duration(n.Planning), count(int64(n.Threads), "thread"), size(n.PeakMemory))
	if n.SpilledBytes > 0 {
		text += ", spilled " + size(n.SpilledBytes)
	}
	return text + ", " + mode
}

// FilterTotals returns the size of all runtime filters, and the rows that they removed.
func (r *Report) FilterTotals() (bytes, rowsRemoved int64) {
	for _, f := range r.Filters {
		bytes += f.Bytes
		for _, t := range f.Targets {
			rowsRemoved += t.RowsRemoved
		}
	}
	return bytes, rowsRemoved
}
