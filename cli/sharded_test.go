//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestShardedJoinGivesTheRowsOfTheDirectJoin(t *testing.T) {
	if _, err := exec.LookPath("parallel"); err != nil {
		t.Skip("GNU parallel is not installed")
	}
	t.Parallel()
	samples, err := filepath.Abs("../samples")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	run := func(program string, args ...string) []string {
		t.Helper()
		var complaints strings.Builder
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Stderr = dir, &complaints
		command.Env = slices.Concat(os.Environ(), testEnvironment, []string{"HOME=" + dir, "WHERE=reason <> 'late'"})
		out, err := command.Output()
		if err != nil || complaints.Len() > 0 {
			t.Fatalf("%s %q: %v\n%s", program, args, err, &complaints)
		}
		return slices.Sorted(strings.Lines(string(out)))
	}
	// The last shard of each table is empty.
	const shards = 5
	for table, extension := range map[string]string{"complaints": "csv", "orders": "parquet"} {
		var list, copies string
		for i := range shards {
			path := fmt.Sprintf("%s %d.%s", table, i, extension)
			list += path + "\n"
			copies += fmt.Sprintf("copy (from %s where substr(order_id, 3)::int // %d %% %d = %d) to '%s';", table, len(table), shards-1, i, path)
		}
		run("rfq", copies, "--dir", samples)
		if err := os.WriteFile(filepath.Join(dir, table+".txt"), []byte(list), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := run(filepath.Join(samples, "sharded-join.sh"), "order_id", "300", "complaints.txt", "orders.txt", "--jobs", "2")
	want := run("rfq", "from orders join (from complaints where reason <> 'late') using (order_id)", "--dir", samples)
	if len(want) < 100 || !slices.Equal(got, want) {
		t.Errorf("got %d lines, want %d:\n%s\n%s", len(got), len(want), got[:min(len(got), 3)], want[:min(len(want), 3)])
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "rfq-join.*")); left != nil {
		t.Errorf("the script left %s behind", left)
	}
}
