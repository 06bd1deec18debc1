package explain

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func joinReport(file string) *Report {
	measured := 0.0094
	orders := &Node{ID: 2, Name: "Parquet Scan", Detail: file, Rows: 671_809, EstimatedRows: 700_000, Time: 1234 * time.Millisecond,
		Scan: &Scan{Columns: []string{"id", "total"}, RowGroups: 3, TotalRowGroups: 12, Bytes: 2048, TotalBytes: 8192, RemovedByRuntimeFilter: 4_328_191}}
	customers := &Node{ID: 3, Name: "CSV Scan", Detail: "c.csv", Rows: 1, EstimatedRows: 2,
		Scan: &Scan{Columns: []string{"id"}, Condition: "vip", RemovedByCondition: 9, Files: 1, TotalFiles: 2}}
	return &Report{
		Analyzed: true, Mode: "pushdown", Threads: 2, Total: 2 * time.Second, PeakMemory: 1 << 20,
		Root: &Node{ID: 1, Name: "Hash Join", Detail: "o.id = c.id", Rows: 5, EstimatedRows: 7, Inputs: []*Node{orders, customers}},
		Filters: []*Filter{{ID: 1, Source: 1, Key: "c.id", Kind: "bloom", Range: "[3, 917]", Keys: 200, Bytes: 256, Hashes: 7, TargetFPR: 0.01,
			Targets: []*Target{{Node: 2, Key: "o.id", RowsIn: 5_000_000, RowsRemoved: 4_328_191, RowsSkipped: 4_000_000, RowGroups: 9, Pages: 1, MeasuredFPR: &measured}}}},
	}
}

func rendered(t *testing.T, render func(io.Writer, *Report) error, r *Report) string {
	t.Helper()
	var out strings.Builder
	if err := render(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	const want = `Hash Join  o.id = c.id  (5 rows, estimated 7, 0.00 ms)
│  Runtime Filter 1: c.id → o.id in o.parquet
│    Bloom, 200 keys, 256 B, 7 hashes, target rate 0.01, range [3, 917], built in 0.00 ms
├─ Parquet Scan  o.parquet  (671,809 rows, estimated 700,000, 1.23 s)
│     Read: 3 of 12 row groups, 2.0 KiB of 8.0 KiB; columns: id, total
│     Rows Removed by Pushdown Runtime Filter: 4,328,191
│       filter 1 on o.id: removed 4,328,191 of 5,000,000 rows (86.6%) in 0.00 ms
│         skipped 9 row groups and 1 page with 4,000,000 rows
│         false-positive rate 0.0094, target 0.01
└─ CSV Scan  c.csv  (1 row, estimated 2, 0.00 ms)
      Read: 1 of 2 files, 0 B of 0 B; columns: id
      Condition: vip
      Rows Removed by Condition: 9
Total: 2.00 s (planning 0.00 ms), 2 threads, peak memory 1.0 MiB, runtime filters: pushdown
`
	if got := rendered(t, Text, joinReport("o.parquet")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFilesAreNamedJustEnoughToTellThemApart(t *testing.T) {
	for _, c := range []struct{ probe, build, wantProbe, wantBuild string }{
		{"/data/a.parquet", "/data/b.csv", "a.parquet", "b.csv"},
		{"/data/new/a", "/data/newer/a", "new/a", "newer/a"},
		{"/data/a.parquet", "b.csv", "/data/a.parquet", "b.csv"},
	} {
		r := joinReport(c.probe)
		probe, build := r.Root.Inputs[0], r.Root.Inputs[1]
		probe.Scan.TotalFiles, build.Scan.TotalFiles, build.Detail = 1, 1, c.build
		if got := rendered(t, Text, r); !strings.Contains(got, "Parquet Scan  "+c.wantProbe+" ") || !strings.Contains(got, "CSV Scan  "+c.wantBuild+" ") {
			t.Errorf("%v: the tree reads\n%s", c, got)
		}
	}
}

func TestOperatorAndUnanalyzedWording(t *testing.T) {
	r := joinReport("o.parquet")
	r.Root.Inputs[0].Scan = nil
	if got := rendered(t, Text, r); !strings.Contains(got, "Rows Removed by Runtime Filter: 4,328,191\n") {
		t.Errorf("a RuntimeFilter node reads\n%s", got)
	}
	r.Analyzed = false
	if got := rendered(t, Text, r); strings.Contains(got, "Removed") || !strings.Contains(got, "(estimated 7 rows)") {
		t.Errorf("a plan that was not run reads\n%s", got)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	r := joinReport("</title><script>\x1b[2J\n\u202e")
	if got := rendered(t, Text, r); !strings.Contains(got, `</title><script>\x1b[2J\n\u202e`) {
		t.Errorf("the tree reads\n%s", got)
	}
	if got := rendered(t, HTML, r); strings.Contains(got, "<script") || strings.ContainsAny(got, "\x1b\u202e") || !strings.Contains(got, "&lt;script&gt;") {
		t.Errorf("the page reads\n%s", got)
	}
	var back Report
	if err := json.Unmarshal([]byte(rendered(t, JSON, r)), &back); err != nil || !reflect.DeepEqual(&back, r) {
		t.Errorf("JSON reads back as %+v, %v", back, err)
	}
}

func TestNoBoxCoversAnotherOrAnEdge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := []*Node{{}}
		for range rapid.IntRange(0, 40).Draw(t, "nodes") {
			parent, child := rapid.SampledFrom(nodes).Draw(t, "parent"), &Node{}
			parent.Inputs, nodes = append(parent.Inputs, child), append(nodes, child)
		}
		cells, taken := layOut(nodes[:1]), map[cell]bool{}
		for _, node := range nodes {
			at, last := cells[node], cells[node].row
			for _, input := range node.Inputs {
				if cells[input].column == at.column {
					last = cells[input].row - 1
				}
			}
			for ; at.row <= last; at.row++ {
				if taken[at] {
					t.Fatalf("%v is used twice", at)
				}
				taken[at] = true
			}
		}
	})
}

func TestAChainOfJoinsTakesTwoColumns(t *testing.T) {
	root := &Node{}
	for i := range 10 {
		inputs := []*Node{{}, {}}
		inputs[i%2] = root
		root = &Node{Inputs: inputs}
	}
	for _, at := range layOut([]*Node{root}) {
		if at.column > 1 || at.row > 10 {
			t.Errorf("a node is at %v", at)
		}
	}
}
