// Package program builds the programs under comparison and runs them as child processes.
package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// RFQ returns the absolute path of the binary at path or, if that is empty, builds the checkout.
func RFQ(path string) (string, error) {
	if path == "" {
		return build("rfq", "..")
	}
	path, err := exec.LookPath(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// Tool builds one of this module's programs and returns its absolute path.
func Tool(name string) (string, error) { return build(name, name) }

func build(name, source string) (string, error) {
	if _, err := os.Stat("duck"); err != nil {
		return "", errors.New("run this from the bench folder of the checkout")
	}
	path, err := filepath.Abs(filepath.Join("bin", name))
	if err != nil {
		return "", err
	}
	if _, err := (Command{Args: []string{"go", "build", "-buildvcs=false", "-o", path, "."}, Dir: source}).Output(); err != nil {
		return "", fmt.Errorf("building %s: %w", name, err)
	}
	return path, nil
}

// Command is one run of a program.
type Command struct {
	Args    []string
	Dir     string
	Stdin   string
	Timeout time.Duration // zero for none
}

// Failure is the error of a program that did not exit with 0.
type Failure struct {
	Code   int // -1 if a signal ended it
	Stderr string
}

func (f *Failure) Error() string {
	return fmt.Sprintf("exit code %d: %.2000s", f.Code, strings.TrimSpace(f.Stderr))
}

// ErrTimeout is the error of a program that was killed for taking too long.
var ErrTimeout = errors.New("timed out")

// Finished is what is known of a program after its end.
type Finished struct {
	Stderr  string
	Elapsed time.Duration
	State   *os.ProcessState
}

// Run runs the command to its end. A nil stdout is the null device.
func (c Command) Run(stdout io.Writer) (Finished, error) {
	ctx := context.Background()
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	var stderr bytes.Buffer
	child := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	child.Dir, child.Stdout, child.Stderr = c.Dir, stdout, &stderr
	if c.Stdin != "" {
		child.Stdin = strings.NewReader(c.Stdin)
	}
	start := time.Now()
	err := child.Run()
	finished := Finished{Elapsed: time.Since(start), Stderr: stderr.String(), State: child.ProcessState}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if ctx.Err() != nil {
			return finished, fmt.Errorf("%w after %v", ErrTimeout, c.Timeout)
		}
		return finished, &Failure{Code: exit.ExitCode(), Stderr: finished.Stderr}
	}
	return finished, err
}

// Output runs the command and returns what it printed.
func (c Command) Output() (string, error) {
	var stdout strings.Builder
	_, err := c.Run(&stdout)
	return stdout.String(), err
}
