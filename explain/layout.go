package explain

import "slices"

// cell is a node's place in the picture's grid.
type cell struct{ column, row int }

// layOut stacks the trees. A node's deepest input goes straight below it, and its other inputs are
// stacked at its right. A chain of joins so takes two columns, whichever sides they build on.
func layOut(roots []*Node) map[*Node]cell {
	cells := map[*Node]cell{}
	var stack func(nodes []*Node, at cell) (nextRow int)
	stack = func(nodes []*Node, at cell) int {
		for _, node := range nodes {
			cells[node] = at
			inputs := slices.SortedStableFunc(slices.Values(node.Inputs), func(a, b *Node) int { return depth(b) - depth(a) })
			below, aside := inputs[:min(1, len(inputs))], inputs[min(1, len(inputs)):]
			at.row = max(at.row+1, stack(aside, cell{at.column + 1, at.row}))
			at.row = stack(below, at)
		}
		return at.row
	}
	stack(roots, cell{})
	return cells
}

func depth(node *Node) (levels int) {
	for _, input := range node.Inputs {
		levels = max(levels, depth(input))
	}
	return levels + 1
}
