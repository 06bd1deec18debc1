package explain

// cell is a node's place in the picture's grid.
type cell struct{ column, row int }

// layOut puts each node's first input straight below it, and its other inputs as
// near to the right as they fit. A chain of joins so takes two columns, however long.
func layOut(roots []*Node) map[*Node]cell {
	return beside(roots, 0).cells
}

// shape is a laid-out forest.
type shape struct {
	cells map[*Node]cell
	// left and right are the first and last column in use in each row, by boxes or by the edges into them.
	left, right []int
}

// beside lays out trees from left to right, with their roots in the given row.
func beside(roots []*Node, row int) shape {
	all := shape{cells: map[*Node]cell{}}
	for _, root := range roots {
		below := beside(root.Inputs, row+1)
		below.cells[root] = cell{0, row}
		reach := 0 // of the edge to the last input
		if n := len(root.Inputs); n > 0 {
			reach = below.cells[root.Inputs[n-1]].column
		}
		all.place(shape{below.cells, append([]int{0}, below.left...), append([]int{reach}, below.right...)})
	}
	return all
}

// place adds a tree at the right of s.
func (s *shape) place(tree shape) {
	shift := 0
	for i := range min(len(s.right), len(tree.left)) {
		shift = max(shift, s.right[i]+1-tree.left[i])
	}
	for node, c := range tree.cells {
		s.cells[node] = cell{c.column + shift, c.row}
	}
	for i := range tree.left {
		if i == len(s.left) {
			s.left, s.right = append(s.left, tree.left[i]+shift), append(s.right, 0)
		}
		s.right[i] = tree.right[i] + shift
	}
}
