package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"rfq/vec"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	barCells         = 30
	eraseLine        = "\r\x1b[K"
)

// console keeps results, notes and the progress bar from overwriting each other.
// Only results are worth an error if they cannot be written.
type console struct {
	quiet bool

	mu    sync.Mutex
	timer *time.Timer // draws the bar; nil while there is to be none
	drawn bool
}

// Write writes to standard output. Unless that is a file it ends the bar, since a pager may own the screen.
func (c *console) Write(p []byte) (int, error) {
	if info, err := os.Stdout.Stat(); err != nil || !info.Mode().IsRegular() {
		c.hideProgress()
	}
	return os.Stdout.Write(p)
}

func (c *console) note(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	_, _ = fmt.Fprintln(os.Stderr, "note:", vec.Printable(text))
}

// showProgress draws a bar on a terminal, if hideProgress is not called soon.
func (c *console) showProgress(progress func() (fraction float64, known bool)) {
	if c.quiet || !understandsEscapes(os.Stderr) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	start := time.Now()
	var timer *time.Timer
	timer = time.AfterFunc(progressDelay, func() {
		fraction, known := progress()
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.timer == timer {
			_, _ = os.Stderr.WriteString(eraseLine + progressLine(fraction, known, time.Since(start), terminalWidth(os.Stderr)))
			c.drawn = true
			timer.Reset(progressInterval)
		}
	})
	c.timer = timer
}

func (c *console) hideProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timer != nil {
		c.timer.Stop()
	}
	c.timer = nil
	c.erase()
}

func (c *console) erase() {
	if c.drawn {
		_, _ = os.Stderr.WriteString(eraseLine)
	}
	c.drawn = false
}

// progressLine never fills the width, since a line that wraps cannot be erased.
func progressLine(fraction float64, known bool, elapsed time.Duration, width int) string {
	seconds := fmt.Sprintf(" %.1f s", elapsed.Seconds())
	if !known {
		return "working" + seconds
	}
	fraction = min(max(fraction, 0), 1)
	percent := fmt.Sprintf("%3d%% ", int(100*fraction))
	cells := barCells
	if width > 0 {
		cells = max(min(cells, width-len(percent)-len(seconds)-1), 0)
	}
	done := int(fraction * float64(cells))
	return percent + strings.Repeat("█", done) + strings.Repeat("░", cells-done) + seconds
}
