package explain

import (
	"path/filepath"
	"strings"
)

// sharedFolder returns the start, up to a separator, that the paths of all single files in the plan have in common.
func (r *Report) sharedFolder() (folder string) {
	first := true
	r.Walk(func(node *Node) {
		if !node.scansOneFile() {
			return
		}
		if first {
			folder, _ = filepath.Split(node.Detail)
		}
		for first = false; !strings.HasPrefix(node.Detail, folder); {
			folder = folder[:1+strings.LastIndexAny(folder[:len(folder)-1], "/"+string(filepath.Separator))]
		}
	})
	return folder
}

func (n *Node) scansOneFile() bool { return n.Scan != nil && n.Scan.TotalFiles == 1 }

// detail is a node's Detail, with a file named no more fully than tells it from the others.
func (n *narrator) detail(node *Node) string {
	if node.scansOneFile() {
		return strings.TrimPrefix(node.Detail, n.folder)
	}
	return node.Detail
}
