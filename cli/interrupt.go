package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// interruptible returns a context that ends at Ctrl-C or SIGTERM, or after the
// timeout unless that is 0. A second signal ends the process, since a handler
// that hangs never sees the context. Call it once per command, and defer stop.
func (a *app) interruptible(timeout time.Duration) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		if _, ok := <-signals; ok {
			cancel(errors.New("it was interrupted"))
		}
		if _, ok := <-signals; ok {
			a.notef("interrupted again: inconclusive")
			os.Exit(int(statusInconclusive))
		}
	}()
	release := func() {}
	if timeout > 0 {
		ctx, release = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the time limit of %s ran out", timeout))
	}
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		release()
		cancel(nil)
	}
}
