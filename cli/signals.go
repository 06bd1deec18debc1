package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// signalGrace is how long a cancelled run has to clean up. It may be stuck in a
// read or write on a pipe, which nothing interrupts.
const signalGrace = 200 * time.Millisecond

// signalled is the cause of a run that a signal ended.
type signalled struct{ signal syscall.Signal }

func (s signalled) Error() string { return s.signal.String() }
func (s signalled) exitCode() int { return exitSignal + int(s.signal) }

// endOn returns a context that any of the signals cancels, shortly before it ends the process.
func endOn(signals ...os.Signal) context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	received := make(chan os.Signal, 1)
	for _, s := range signals {
		if s != syscall.SIGHUP || !signal.Ignored(s) { // by nohup
			signal.Notify(received, s)
		}
	}
	go func() {
		cause := signalled{(<-received).(syscall.Signal)}
		cancel(cause)
		time.Sleep(signalGrace)
		os.Exit(cause.exitCode())
	}()
	return ctx
}
