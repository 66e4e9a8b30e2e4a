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

// leastGrace is the least time that a search has to stop, once its time is up.
const leastGrace = 10 * time.Second

// enforce ends the process if release is not called by a while after the deadline
// of ctx. Nothing else can stop a handler that never returns, and a store survives
// it as it does any kill. Print no result before release: a pager may keep it waiting.
func (a *app) enforce(ctx context.Context) (release func()) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return func() {}
	}
	return overdue(time.Until(deadline), a.abandon)
}

// overdue calls late once the limit and then a grace have passed, unless it is
// released first. The grace grows with the limit, as the last checkpoint does. It
// has a timer of its own, so that a process that was suspended still gets all of it.
func overdue(limit time.Duration, late func(grace time.Duration)) (release func()) {
	ctx, release := context.WithCancel(context.Background())
	grace := max(leastGrace, (limit / 10).Round(time.Second))
	go func() {
		for _, wait := range []time.Duration{limit, grace} {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
		}
		late(grace)
	}()
	return release
}

func (a *app) abandon(grace time.Duration) {
	a.notef("inconclusive: the time limit ran out %s ago and the search has not stopped, so a handler or a property may never return", grace)
	os.Exit(int(statusInconclusive))
}
