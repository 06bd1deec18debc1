package explain

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"rfq/vec"
)

// lineWidth is where a long condition or list of columns is cut. JSON has all of it.
const lineWidth = 200

// Text writes the plan as an indented tree.
func Text(w io.Writer, r *Report) error {
	_, err := io.WriteString(w, narrate(r).tree())
	return err
}

// JSON writes the report as one object.
func JSON(w io.Writer, r *Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

func (n *narrator) tree() string {
	var out strings.Builder
	for _, root := range n.roots() {
		n.branch(&out, root, "", "")
	}
	for _, line := range append(n.fileFilters(), n.totals()) {
		out.WriteString(clip(line, lineWidth) + "\n")
	}
	return out.String()
}

// branch writes a node's heading after lead, and all below it after indent.
func (n *narrator) branch(out *strings.Builder, node *Node, lead, indent string) {
	heading := strings.TrimSpace(node.Name + "  " + n.detail(node))
	out.WriteString(lead + clip(heading, lineWidth) + "  (" + n.figures(node) + ")\n")
	margin := "   "
	if len(node.Inputs) > 0 {
		margin = "│  "
	}
	for _, line := range n.facts(node) {
		out.WriteString(indent + margin + clip(line, lineWidth) + "\n")
	}
	for i, input := range node.Inputs {
		if i < len(node.Inputs)-1 {
			n.branch(out, input, indent+"├─ ", indent+"│  ")
		} else {
			n.branch(out, input, indent+"└─ ", indent+"   ")
		}
	}
}

// clip makes the user's text one harmless line of at most width columns.
func clip(text string, width int) string {
	measure := runewidth.Condition{StrictEmojiNeutral: true}
	return measure.Truncate(vec.Printable(text), width, "…")
}
