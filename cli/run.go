package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/render"
)

// prepare resolves PROTOCOL, and reads the flags for it.
func (a *app) prepare(arg string, f *flags) (protocol, checker.Options, error) {
	p, err := a.resolve(arg)
	if err != nil {
		return p, checker.Options{}, err
	}
	opts, err := f.options(p)
	return p, opts, err
}

// check runs one check, and shows its progress if it takes long.
func (a *app) check(ctx context.Context, p protocol, opts checker.Options) (*checker.Result, error) {
	opts.Memory = a.limitMemory(opts.Memory)
	meter := newMeter(a, render.NetworkNoun(p.Topology))
	defer meter.clear()
	defer a.enforce(ctx)()
	opts.Progress = meter.update
	return checker.Check(ctx, p.Spec, opts)
}

// limitMemory makes the garbage collector keep to the cap that the search does,
// and returns that cap. The machine's is read once, however many checks follow.
func (a *app) limitMemory(bytes int64) int64 {
	if bytes == 0 && a.ballast == nil {
		a.ballast = make([]byte, 32<<20)
		a.defaultMemory, _ = checker.DefaultMemory() // the check will report a failure
	}
	if bytes = cmp.Or(bytes, a.defaultMemory); bytes > 0 {
		debug.SetMemoryLimit(bytes)
	}
	return bytes
}

// offerResume prints the command that goes on with a search that was stopped.
func (a *app) offerResume(result *checker.Result) {
	if result.Store != "" && result.Limit != "" {
		fmt.Fprintf(a.stderr, "To go on: %s\n", render.Command(a.name, "resume", result.Store))
	}
}
