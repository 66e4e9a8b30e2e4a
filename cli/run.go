package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/internal/resultjson"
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
	a.limitMemory(opts.Memory)
	meter := newMeter(a, render.NetworkNoun(p.Topology))
	defer meter.clear()
	opts.Progress = meter.update
	return checker.Check(ctx, p.Spec, opts)
}

// limitMemory makes the garbage collector keep to the cap that the search does.
func (a *app) limitMemory(bytes int64) {
	if bytes == 0 && a.ballast == nil {
		a.ballast = make([]byte, 32<<20)
		bytes, _ = checker.DefaultMemory() // the check will report a failure
	}
	if bytes > 0 {
		debug.SetMemoryLimit(bytes)
	}
}

// report prints one result as the output flags ask, and returns its status.
func (a *app) report(p protocol, result *checker.Result, f *flags) error {
	var err error
	if f.json {
		document := resultjson.From(result)
		document.Shard = a.shardMark(sweepJob{protocol: p, opts: f.opts})
		err = resultjson.Write(a.stdout, document)
	} else {
		err = a.print(render.Result(p.Protocol, result, f.schedules))
	}
	if err != nil {
		return err
	}
	a.offerResume(result)
	return cmp.Or(a.saveResult(p, result, f.files), statusOf(result.Verdict))
}

// offerResume prints the command that goes on with a search that was stopped.
func (a *app) offerResume(result *checker.Result) {
	if result.Store != "" && result.Limit != "" {
		fmt.Fprintf(a.stderr, "To go on: %s\n", render.Command(a.name, "resume", result.Store))
	}
}

// print writes to standard output.
func (a *app) print(text string) error {
	_, err := fmt.Fprint(a.stdout, text)
	return err
}
