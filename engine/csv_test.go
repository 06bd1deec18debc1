package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rfq/sql"
	"rfq/writer"
)

// queryFiles runs a query on a table t of the given files, and returns its rows as CSV, or its error.
func queryFiles(t *testing.T, query string, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i, content := range files {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%02d.csv", i)), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	statements, err := sql.Parse(query)
	if err != nil {
		t.Fatal(err)
	}
	session := NewSession(Options{Tables: map[string]string{"t": dir}, Threads: 3, TempDir: t.TempDir()})
	defer session.Close()
	var out strings.Builder
	if _, err := session.Run(context.Background(), statements[0], writer.Stream(&out, "csv", writer.Options{NoHeader: true})); err != nil {
		return err.Error()
	}
	return strings.TrimSpace(out.String())
}

// TestOddRowAnywhere puts one odd row far from the rows that types and dialect are guessed from.
func TestOddRowAnywhere(t *testing.T) {
	const header, splitBytes = "k,v\n", 256 << 10
	for name, c := range map[string]struct {
		usual, odd string
		// What the usual and the odd value read as. If there is a fault, it follows the odd row's line.
		want, wantOdd, fault string
	}{
		"decimal among integers":   {usual: "2", odd: "0.25", want: "2.00", wantOdd: "0.25"},
		"more places":              {usual: "2.5", odd: "-0.125", want: "2.500", wantOdd: "-0.125"},
		"letter among integers":    {usual: "12", odd: "12B", want: "12", wantOdd: "12B"},
		"leading zero":             {usual: "4.50", odd: "0042", want: "4.50", wantOdd: "0042"},
		"long ID":                  {usual: "7", odd: "31415926535897932384", want: "7", wantOdd: "31415926535897932384"},
		"word for NULL":            {usual: "7", odd: "NA", want: "7"},
		"word among NAs":           {usual: "NA", odd: "NO", want: "NA", wantOdd: "NO"},
		"first value":              {odd: "1.5", wantOdd: "1.5"},
		"day first":                {usual: "02/03/2031", odd: "13/03/2031", want: "2031-03-02", wantOdd: "2031-03-13"},
		"month first":              {usual: "02/03/2031", odd: "03/13/2031", want: "2031-02-03", wantOdd: "2031-03-13"},
		"time among dates":         {usual: "2031-03-02", odd: "2031-03-02 10:00:00", want: "2031-03-02 00:00:00", wantOdd: "2031-03-02 10:00:00"},
		"decimal comma":            {usual: `"1,250"`, odd: `"0,5"`, want: "1.250", wantOdd: "0.500"},
		"quoted comma":             {usual: "x", odd: `"y, z"`, want: "x", wantOdd: `"y, z"`},
		"inch mark":                {usual: "x", odd: `5" y`, want: "x", wantOdd: `"5"" y"`},
		"line breaks like rows":    {usual: "x", odd: "\"\nu,x\nu,x\n\"", want: "x", wantOdd: "\"\nu,x\nu,x\n\""},
		"ragged row":               {usual: "x", odd: "y,z", fault: "this row has 3 fields"},
		"unclosed quote":           {usual: "x", odd: `"y`, fault: "a quote opens a field here and is never closed"},
		"text that is not Unicode": {usual: "x", odd: "\xe5", fault: "the text is not valid UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			row, odd := "u,"+c.usual+"\n", "o,"+c.odd+"\n"
			before := (splitBytes - 1) / len(row)
			many, few := header+strings.Repeat(row, before), header+strings.Repeat(row, 100)
			for place, files := range map[string][]string{
				"in the last row":      {many + row + odd},
				"across two splits":    {many + odd + strings.Repeat(row, 500)},
				"in the second of ten": {few, many + row + odd, few, few, few, few, few, few, few, few},
			} {
				all := strings.Join(files, "")
				usualRows := strings.Count(strings.Replace(all, odd, "", 1), row)
				for query, want := range map[string]string{
					"select v, count(*) from t group by k, v order by k": fmt.Sprintf("%s,1\n%s,%d", c.wantOdd, c.want, usualRows),
					"select distinct k, v from t where k = 'u'":          "u," + c.want,
					"select k, v from t where k = 'u'":                   strings.TrimSpace(strings.Repeat("u,"+c.want+"\n", usualRows)),
				} {
					got := queryFiles(t, query, files...)
					if c.fault != "" {
						above, _, _ := strings.Cut(files[min(1, len(files)-1)], odd)
						want = fmt.Sprintf(".csv, line %d: %s", strings.Count(above, "\n")+1, c.fault)
					}
					if got != want && (c.fault == "" || !strings.Contains(got, want)) {
						t.Errorf("%s, %s:\n got %.200q\nwant %.200q", place, query, got, want)
					}
				}
			}
		})
	}
}
