package explain

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"rfq/vec"
)

//go:embed page.html
var pageTemplate string

// The picture's measures, in pixels.
const (
	boxWidth, boxHeight = 290, 72
	columnGap, rowGap   = 90, 32
	leftMargin, margin  = 150, 16
	thickestEdge        = 26
	boxCharacters       = 38
)

// HTML writes one self-contained page, without scripts, that draws the plan.
func HTML(w io.Writer, r *Report) error {
	t, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, draw(narrate(r)))
}

// page is what the template shows.
type page struct {
	Totals, Tree        string
	Width, Height       int
	LeastWidth          int // to which the picture may shrink and still be read
	BoxWidth, BoxHeight int
	Boxes               []box
	Edges               []edge
	Arrows              []arrow
}

type box struct {
	X, Y                              int
	Name, Time, Detail, Rows, Removed string
	Tooltip                           string
	IsScan                            bool
	TimeBar                           int // in pixels
}

type edge struct {
	Path, Thickness string
	Unfiltered      string // the thickness with the rows that runtime filters removed, if any
	Label           string
	LabelX, LabelY  int
}

type arrow struct {
	Path, Tooltip string
	Idle          bool // it removed nothing
}

type artist struct {
	*narrator
	cells       map[*Node]cell
	mostRows    int64
	longestTime time.Duration
}

func draw(n *narrator) page {
	a := artist{narrator: n, cells: layOut(n.roots()), mostRows: 1, longestTime: 1}
	n.Walk(func(node *Node) {
		a.mostRows, a.longestTime = max(a.mostRows, a.rows(node)+a.removed(node)), max(a.longestTime, node.Time)
	})
	p := page{Totals: n.totals(), Tree: n.tree(), BoxWidth: boxWidth, BoxHeight: boxHeight}
	n.Walk(func(node *Node) {
		b := a.box(node)
		p.Boxes = append(p.Boxes, b)
		p.Width, p.Height = max(p.Width, b.X+boxWidth+columnGap), max(p.Height, b.Y+boxHeight+margin)
		for _, input := range node.Inputs {
			p.Edges = append(p.Edges, a.edge(input, node))
		}
		for i, u := range n.applied[node.ID] {
			if source := n.nodes[u.filter.Source]; source != nil && u.filter.Source != 0 && !n.unbuilt(u.filter) {
				p.Arrows = append(p.Arrows, a.arrow(u, source, node, i))
			}
		}
	})
	p.LeastWidth = p.Width * 2 / 3
	return p
}

func (a *artist) rows(node *Node) int64 {
	if a.Analyzed {
		return node.Rows
	}
	return node.EstimatedRows
}

// corner returns the top left of a node's box.
func (a *artist) corner(node *Node) (x, y int) {
	c := a.cells[node]
	return leftMargin + c.column*(boxWidth+columnGap), margin + c.row*(boxHeight+rowGap)
}

func (a *artist) box(node *Node) box {
	b := box{
		Name:    clip(node.Name, boxCharacters),
		Detail:  clip(a.detail(node), boxCharacters),
		Rows:    "estimated " + count(node.EstimatedRows, "row"),
		Tooltip: tooltip(append([]string{node.Name + "  " + node.Detail, a.figures(node)}, a.facts(node)...)),
		IsScan:  node.Scan != nil,
	}
	b.X, b.Y = a.corner(node)
	if !a.Analyzed {
		return b
	}
	b.Rows, b.Time = count(node.Rows, "row"), Duration(node.Time)
	b.TimeBar = int(boxWidth * float64(node.Time) / float64(a.longestTime))
	if removed := a.removed(node); removed > 0 {
		b.Removed = humanize.Comma(removed) + " removed"
	}
	return b
}

// edge is as thick as the square root of its rows, so that small flows stay visible.
func (a *artist) edge(from, to *Node) edge {
	x, y := a.corner(from)
	toX, toY := a.corner(to)
	const level = boxHeight / 3 // at which an edge meets a box's side, clear of the arrows
	path := fmt.Sprintf("M%d %dV%d", x+boxWidth/2, y, toY+boxHeight)
	labelX, labelY := x+boxWidth/2+thickestEdge+8, y-rowGap/3
	if x != toX {
		path = fmt.Sprintf("M%d %dh-%dV%dH%d", x, y+level, columnGap/2, toY+level, toX+boxWidth)
		labelX, labelY = x-columnGap/2, y+level-thickestEdge/2-4
	}
	thickness := func(rows int64) string {
		return fmt.Sprintf("%.1f", 1.5+thickestEdge*math.Sqrt(float64(rows)/float64(a.mostRows)))
	}
	e := edge{Path: path, Thickness: thickness(a.rows(from)), LabelX: labelX, LabelY: labelY}
	if removed := a.removed(from); removed > 0 {
		e.Unfiltered = thickness(a.rows(from) + removed)
	}
	if strings.HasSuffix(to.Name, "Join") && from == to.Inputs[1] {
		e.Label = "build"
	}
	return e
}

// arrow curves to the target's side, where it is the nth of those that end there.
func (a *artist) arrow(u use, source, target *Node, nth int) arrow {
	x, y := a.corner(source)
	toX, toY := a.corner(target)
	y += boxHeight * 3 / 4
	toY += boxHeight/2 + boxHeight/2*(nth+1)/(len(a.applied[target.ID])+1)
	out, in := -columnGap, -columnGap // how far the curve swings beyond each end
	switch {
	case toX > x:
		x, out = x+boxWidth, columnGap
	case toX < x:
		toX, in = toX+boxWidth, columnGap
	default:
		out = -min(leftMargin, columnGap/2+max(toY-y, y-toY)/8)
		in = out
	}
	lines := a.filterFacts(u.filter)
	if a.Analyzed {
		lines = append(append(lines, a.place(u.Target)+": "+u.effect()), u.details()...)
	}
	return arrow{
		Path:    fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x, y, x+out, y, toX+in, toY, toX, toY),
		Tooltip: tooltip(lines),
		Idle:    a.Analyzed && u.RowsRemoved == 0,
	}
}

func tooltip(lines []string) string {
	for i, line := range lines {
		lines[i] = vec.Printable(line)
	}
	return strings.Join(lines, "\n")
}
