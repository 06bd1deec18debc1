//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// endless keeps every thread busy for hours, over the samples.
const endless = "select max(a.total * b.total + c.total) from orders a, orders b, orders c"

// patience only keeps a broken test from hanging.
const patience = time.Minute

// terminal is a program that runs in a pseudo-terminal.
type terminal struct {
	*exec.Cmd
	t      *testing.T
	device *os.File
	unread string
}

func startInTerminal(t *testing.T, dir string, env []string, program string, args ...string) *terminal {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), testEnvironment, []string{"TERM=xterm", "NO_COLOR=", "RFQ_HISTORY="}, env)
	device, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 110})
	if err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		_, _ = cmd.Process.Kill(), device.Close()
	})
	return &terminal{Cmd: cmd, t: t, device: device}
}

// read reports false once the program has ended.
func (s *terminal) read() bool {
	buf := make([]byte, 4096)
	n, err := s.device.Read(buf)
	s.unread += strings.ReplaceAll(string(buf[:n]), "\r", "")
	return err == nil
}

// expect reads past the next match of a pattern.
func (s *terminal) expect(pattern string) {
	s.t.Helper()
	for re := regexp.MustCompile(pattern); ; {
		if match := re.FindStringIndex(s.unread); match != nil {
			s.unread = s.unread[match[1]:]
			return
		}
		if !s.read() {
			s.t.Fatalf("no %q in %q", pattern, s.unread)
		}
	}
}

// answer types keys and expects the patterns in turn.
func (s *terminal) answer(keys string, patterns ...string) {
	s.t.Helper()
	if _, err := s.device.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
	for _, pattern := range patterns {
		s.expect(pattern)
	}
}

// finish returns the rest of the output and the exit code.
func (s *terminal) finish() (string, int) {
	for s.read() {
	}
	_ = s.Wait() // the exit code tells
	return s.unread, s.ProcessState.ExitCode()
}

func TestShell(t *testing.T) {
	t.Parallel()
	const ctrlC, ctrlD, up = "\x03", "\x04", "\x1b[A"
	history := filepath.Join(t.TempDir(), "history")
	s := startInTerminal(t, "../samples", []string{"RFQ_HISTORY=" + history}, "rfq")
	s.expect(prompt)
	s.answer(".format csv\r", `\n`, prompt)
	s.answer("select 6 * 7\r", `\n\.\.\.> `)
	s.answer("as answer;\r", `answer\n42\n`, prompt)
	s.answer(up+"\r", `answer\n42\n`, prompt)
	s.answer("select nothing;\r", `error: `, prompt)
	s.answer("from 'prod\t sele\t catego\t limit 1;\r", `category\ntea\n`, prompt)
	s.answer("create view dear as from products where price > 20;\r", `\n`, prompt)
	s.answer(".tables\r", `customers\ndear\n`, prompt)
	s.answer("help\r", `Shell commands`, prompt)
	s.answer("half typed", `half typed`) // the prompt appears before the editor turns off the terminal's own Ctrl-C
	s.answer(ctrlC, `\n`, prompt)
	s.answer(endless+";\r", `\d\.\d s`)
	s.answer(ctrlC, `Cancelled`, prompt)
	s.answer(".timer on\r", `\n`, prompt)
	s.answer(".explain on\r", `\n`, prompt)
	s.answer("select 1;\r", `Total: `, `Time: `, prompt)
	s.answer(ctrlD)
	if rest, code := s.finish(); code != 0 {
		t.Errorf("exit code %d after %q", code, rest)
	}
	if saved, _ := os.ReadFile(history); !strings.HasPrefix(string(saved), ".format csv\nselect 6 * 7 as answer;\n") {
		t.Errorf("the history is %q", saved)
	}
}

func TestColourOnlyIfWanted(t *testing.T) {
	for _, noColor := range []string{"", "1"} {
		out, _ := startInTerminal(t, "../samples", []string{"NO_COLOR=" + noColor}, "rfq", "from customers").finish()
		if strings.Contains(out, "\x1b[1m") != (noColor == "") || !strings.Contains(out, "500 rows, the last 460 not shown") {
			t.Errorf("NO_COLOR=%s: got\n%s", noColor, out)
		}
	}
}

func TestSignalLeavesTheOldFileAndNoOther(t *testing.T) {
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			path := filepath.Join(dir, "out.csv")
			if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
				t.Fatal(err)
			}
			s := startInTerminal(t, "../samples", nil, "rfq", endless, "-o", path, "--temp-dir", dir, "--threads", "1")
			s.expect(`\d\.\d s`) // the progress bar
			if err := s.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			_, code := s.finish()
			entries, _ := os.ReadDir(dir)
			if kept, _ := os.ReadFile(path); code != want || len(entries) != 1 || string(kept) != "old" {
				t.Errorf("exit code %d, files %v, contents %q", code, entries, kept)
			}
		})
	}
}
