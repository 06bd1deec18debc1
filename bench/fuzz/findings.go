package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"
	"sync"
)

// findings collects the outcomes of all workers.
type findings struct {
	mu          sync.Mutex
	agreements  int
	differences groups
	unanswered  groups // the queries that DuckDB gave no answer to
}

// groups holds, for each kind, how often it came up and its shortest example.
type groups map[string]group

type group struct {
	count           int
	example, detail string
}

func newFindings() *findings { return &findings{differences: groups{}, unanswered: groups{}} }

func (f *findings) agreed() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.agreements++
}

func (f *findings) add(d difference, reproduction string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, known := f.differences[d.kind]; !known {
		log.Printf("found %s\n%s", d.kind, reproduction) // A long run need not end before work on it starts.
	}
	f.differences.add(d.kind, reproduction, d.detail)
}

func (f *findings) oracleRefused(reason, sql string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unanswered.add(reason, sql, "")
}

// repeats counts a difference and reports true if its kind is known already.
func (f *findings) repeats(kind string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	known, ok := f.differences[kind]
	if ok {
		f.differences.add(kind, known.example, known.detail)
	}
	return ok
}

func (f *findings) kinds() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.differences)
}

func (f *findings) report(verbose bool) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	text := f.differences.String()
	if verbose {
		text = f.unanswered.String() + text
	}
	return text + fmt.Sprintf("%d agree, %d differ, %d have no answer from DuckDB\n", f.agreements, f.differences.total(), f.unanswered.total())
}

func (g groups) add(kind, example, detail string) {
	entry := g[kind]
	if entry.count++; entry.count == 1 || len(example) < len(entry.example) {
		entry.example, entry.detail = example, detail
	}
	g[kind] = entry
}

func (g groups) total() (count int) {
	for _, entry := range g {
		count += entry.count
	}
	return count
}

// String lists the most frequent kinds first.
func (g groups) String() string {
	var text strings.Builder
	byCount := func(a, b string) int { return cmp.Or(g[b].count-g[a].count, strings.Compare(a, b)) }
	for _, kind := range slices.SortedFunc(maps.Keys(g), byCount) {
		fmt.Fprintf(&text, "# %dx %s\n%s\n", g[kind].count, kind, strings.TrimSpace(g[kind].example))
		lines := slices.Collect(strings.Lines(g[kind].detail))
		for _, line := range lines[:min(len(lines), 12)] {
			fmt.Fprintf(&text, "#   %.300s\n", strings.TrimRight(line, "\n"))
		}
		text.WriteString("\n")
	}
	return text.String()
}
