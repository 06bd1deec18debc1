// Meter runs one command, given as JSON on standard input, and prints its time and peak memory.
//
// Linux starts a child's peak resident size at its parent's. The benchmark holds whole
// results in memory, so it has this small process start each program that it measures.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"syscall"

	"rfq/bench/program"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	var command program.Command
	if err := json.NewDecoder(os.Stdin).Decode(&command); err != nil {
		return err
	}
	finished, err := command.Run(nil)
	if err != nil {
		return err
	}
	peak := finished.State.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return json.NewEncoder(os.Stdout).Encode(program.Usage{Elapsed: finished.Elapsed, Peak: peak, Stderr: finished.Stderr})
}
