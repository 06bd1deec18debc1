// Package grammar writes random tables and random queries over them.
//
// Every query has one right answer, up to the ties that package answer allows for: whatever
// depends on order gets a total order, and doubles are small multiples of a power of two, whose
// sums are exact. Numbers that rounding could change appear only in the outermost select list.
// A query is a tree, so that a failing one can be shrunk without losing any of this.
package grammar

import (
	"slices"
	"strings"
)

// Node is a piece of a query. A node that occurs twice, such as a grouping key, shrinks in both places.
type Node struct {
	text      string
	parts     []*Node
	separator string // between the parts that are not empty
	class     class  // a descendant of the same class may take the node's place
	optional  bool   // the node may be left out
}

// class is the type of an expression, or another kind of phrase.
type class string

const (
	integer     class = "int"
	decimal     class = "dec"
	double      class = "dbl"
	text        class = "text"
	boolean     class = "bool"
	date        class = "date"
	timestamp   class = "ts"
	approximate class = "approx" // a double that may differ in its last digits
	query       class = "query"
	source      class = "source"
)

func fixed(text string) *Node { return &Node{text: text} }

// phrase fills each % in the pattern with a part.
func phrase(pattern string, parts ...*Node) *Node {
	n := new(Node)
	for i, between := range strings.SplitN(pattern, "%", len(parts)+1) {
		n.parts = append(n.parts, fixed(between))
		if i < len(parts) {
			n.parts = append(n.parts, parts[i])
		}
	}
	return n
}

// commas joins items of which none may be left out.
func commas(items []*Node) *Node { return &Node{parts: items, separator: ", "} }

// list joins items of which any may be left out.
func list(items []*Node) *Node {
	n := commas(nil)
	for _, item := range items {
		n.parts = append(n.parts, optional(item))
	}
	return n
}

func optional(n *Node) *Node { return &Node{parts: []*Node{n}, optional: true} }

func (n *Node) as(c class) *Node {
	n.class = c
	return n
}

func (n *Node) String() string { return n.write(nil) }

// Narrowed returns the same query with every exact number cast to a type of few digits.
// DuckDB drops decimal places where a common type would need more than 38, and rfq does not.
func (n *Node) Narrowed() string {
	return n.write(map[class]string{integer: "bigint", decimal: "decimal(19, 8)"})
}

func (n *Node) write(casts map[class]string) string {
	texts := make([]string, 0, len(n.parts))
	for _, part := range n.parts {
		if text := part.write(casts); text != "" {
			texts = append(texts, text)
		}
	}
	text := n.text + strings.Join(texts, n.separator)
	if to := casts[n.class]; to != "" {
		return "cast(" + text + " as " + to + ")"
	}
	return text
}

// Shrink makes the query ever shorter, for as long as fails still holds for its text.
// It may propose invalid queries, for which fails must be false.
func (n *Node) Shrink(fails func(sql string) bool) {
	best, tried := n.String(), make(map[string]bool)
	var visit func(at *Node)
	visit = func(at *Node) {
		for _, simpler := range at.simplifications() {
			original := *at
			*at = simpler
			if sql := n.String(); len(sql) < len(best) && !tried[sql] {
				if tried[sql] = true; fails(sql) {
					best = sql
					visit(at)
					return
				}
			}
			*at = original
		}
		for _, part := range at.parts {
			visit(part)
		}
	}
	for previous := ""; previous != best; {
		previous = best
		visit(n)
	}
}

// simplifications lists what could stand for the node, shortest first.
func (n *Node) simplifications() []Node {
	var all []Node
	if n.optional {
		all = append(all, Node{})
	}
	if values := literals[n.class]; values != nil {
		all = append(all, Node{text: values[0], class: n.class}, Node{text: values[1], class: n.class})
	}
	var collect func(*Node)
	collect = func(parent *Node) {
		for _, part := range parent.parts {
			if part.class == n.class {
				all = append(all, *part)
			}
			collect(part)
		}
	}
	if n.class != "" {
		collect(n)
	}
	slices.SortStableFunc(all, func(a, b Node) int { return len(a.String()) - len(b.String()) })
	return all
}
