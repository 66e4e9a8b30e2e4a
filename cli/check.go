package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/internal/resultjson"
)

func (a *app) checkCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "check PROTOCOL",
		Short: "Judge a protocol's properties, and count its messages at best and at worst",
		Long: `Search every execution of a protocol, judge its properties, and count its messages
at best and at worst. PROTOCOL is a name, or the path of a .star file.

With -n, a ring protocol is checked on every ring of that size.`,
		Example: `  mc check chang-roberts --labels 3,1,2
  mc check chang-roberts -n 6 --channels unordered
  mc check le-lann -n 2 --channels unordered
  mc check bully -n 4 --down 3 --restarts 1`,
		RunE: func(_ *cobra.Command, args []string) error { return a.runCheck(args[0], &f) },
	}
	f.addNetwork(cmd)
	f.addModel(cmd)
	f.addFaults(cmd)
	f.addSearch(cmd)
	f.addOutput(cmd)
	a.takes(cmd, oneProtocol)
	return cmd
}

func (a *app) runCheck(arg string, f *flags) error {
	p, opts, err := a.prepare(arg, f)
	if err != nil {
		return err
	}
	return a.checkAndReport(p, opts, f)
}

func (a *app) checkAndReport(p protocol, opts checker.Options, f *flags) error {
	if err := f.files.checkPick(p, opts); err != nil {
		return err
	}
	ctx, stop := a.interruptible(f.timeout)
	defer stop()
	job := sweepJob{protocol: p, opts: opts}
	dir, done := a.placeStore(job)
	opts.Store = dir
	result, err := a.check(ctx, p, opts)
	if err != nil {
		return errors.Join(err, saveFailure(p, err, f.files))
	}
	if done(result.Limit != "") {
		result.Store = ""
	}
	return a.report(job, result, f)
}

// report prints one result as the output flags ask, and returns its status.
func (a *app) report(job sweepJob, result *checker.Result, f *flags) error {
	p := job.protocol
	var err error
	if f.json {
		document := resultjson.From(result)
		document.Shard = a.shardMark(job)
		err = resultjson.Write(a.stdout, document)
	} else {
		err = a.print(render.Result(p.Protocol, a.noteDefaults(job, *result), f.schedules))
	}
	if err != nil {
		return err
	}
	a.offerResume(result)
	return cmp.Or(a.saveResult(p, result, f.files), statusOf(result.Verdict))
}

// noteDefaults keeps a "holds" at a size that nobody chose from being taken for more.
func (a *app) noteDefaults(job sweepJob, result checker.Result) *checker.Result {
	if m := job.opts.Model; result.Verdict == checker.Holds && m.N+len(m.Labels)+len(m.Graph) == 0 {
		note := fmt.Sprintf("only the default size of %s was checked, under the model above: -n sets the size, and `%s matrix` varies the model",
			render.Count(result.Model.N, "node"), a.name)
		result.Vacuous = append(slices.Clip(result.Vacuous), note)
	}
	return &result
}
