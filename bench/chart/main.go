// Chart draws the tables of "go run . time --markdown", read from standard input,
// as an SVG picture: a line for each table, and on it a dot for each query's speed-up.
package main

import (
	"fmt"
	"html"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// series is one table's speed-ups.
type series struct {
	title    string
	formats  []string
	speedUps []float64
	mean     float64
}

func main() {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	all := parse(string(text))
	if len(all) == 0 {
		log.Fatal("no table with a speed-up column on standard input")
	}
	fmt.Print(draw(all))
}

// parse takes the first speed-up column of each table.
func parse(markdown string) (all []series) {
	for _, section := range strings.Split(markdown, "### ")[1:] {
		title, rest, _ := strings.Cut(section, "\n")
		s, column := series{title: title}, -1
		for line := range strings.Lines(rest) {
			cells := strings.Split(line, "|")
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			if column < 0 {
				column = slices.IndexFunc(cells, func(cell string) bool { return strings.HasSuffix(cell, "speed-up") })
			} else if column < len(cells) {
				s.add(cells[1], cells[2], cells[column])
			}
		}
		if len(s.speedUps) > 0 {
			all = append(all, s)
		}
	}
	return all
}

func (s *series) add(query, format, cell string) {
	switch speedUp, err := strconv.ParseFloat(strings.TrimSuffix(cell, "x"), 64); {
	case err != nil:
	case query == "geometric mean":
		s.mean = speedUp
	case format != "":
		if s.speedUps = append(s.speedUps, speedUp); !slices.Contains(s.formats, format) {
			s.formats = append(s.formats, format)
		}
	}
}

func draw(all []series) string {
	const width, labels, rowHeight, top, perDoubling, least = 820, 200, 44, 36, 96, 0.25
	x := func(speedUp float64) float64 { return labels + perDoubling*math.Log2(speedUp/least) }
	bottom := top + rowHeight*len(all)
	var svg strings.Builder
	put := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	put(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13">`, width, bottom+30)
	put(`<rect width="100%%" height="100%%" fill="white"/>`)
	put(`<text x="%d" y="20">Speed-up over the faster peer: a dot for each query, a bar for the geometric mean</text>`, labels)
	for tick := least; x(tick) < width; tick *= 2 {
		colour := "#ddd"
		if tick == 1 {
			colour = "#555"
		}
		put(`<path d="M%.0f %dV%d" stroke="%s"/><text x="%.0[1]f" y="%[5]d" text-anchor="middle">%gx</text>`, x(tick), top, bottom, colour, bottom+18, tick)
	}
	for row, s := range all {
		middle := top + rowHeight*row + rowHeight/2
		formats := s.formats[0]
		if len(s.formats) > 1 {
			formats = fmt.Sprintf("%d formats", len(s.formats))
		}
		put(`<text x="8" y="%d">%s</text>`, middle+4, html.EscapeString(s.title+", "+formats))
		for i, speedUp := range s.speedUps {
			colour := "#1f6fb2"
			if speedUp < 1 {
				colour = "#c8402f"
			}
			put(`<circle cx="%.1f" cy="%d" r="3.5" fill="%s" opacity=".6"/>`, x(speedUp), middle-12+i*7%25, colour)
		}
		put(`<path d="M%.1f %dv34" stroke="black" stroke-width="2"/>`, x(s.mean), middle-17)
	}
	put(`</svg>`)
	return svg.String()
}
