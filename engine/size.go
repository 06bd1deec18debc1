package engine

import "rfq/plan"

// smallInputBytes take less time to read than a process takes to start.
const smallInputBytes = 1 << 20

// looksSmall reports whether a bound plan reads only small files, and generates no rows.
func looksSmall(q *plan.Query) bool {
	var bytes int64
	for _, root := range q.Roots() {
		plan.Walk(*root, func(n plan.Node) {
			switch n := n.(type) {
			case *plan.Scan:
				for _, file := range n.Table.Files {
					bytes += file.Size()
				}
			case *plan.Series, *plan.Recursive:
				bytes += smallInputBytes
			}
		})
	}
	return bytes < smallInputBytes
}
