package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/page"
	"github.com/mc/mc/internal/page/diagram"
	"github.com/mc/mc/internal/replay"
	"github.com/mc/mc/internal/resultjson"
	"github.com/mc/mc/internal/tracefile"
	"github.com/mc/mc/state"
)

type replayFlags struct {
	flags
	until                int
	states, search, step bool
}

func (a *app) replayCommand() *cobra.Command {
	f := replayFlags{until: tracefile.MaxBytes}
	cmd := &cobra.Command{
		Use:   "replay TRACE.json [PROTOCOL]",
		Short: "Run a saved schedule again, step by step",
		Long: `Run a schedule that --trace saved, print each step, and say what it violates. With
PROTOCOL, run it on that one instead, and say where the two part. "-" reads standard input.

Exit status: 1 if the schedule violates a property, 2 if a step cannot be taken, else 0,
which says nothing of other schedules. With --search it is that of the search.`,
		Example: `  mc replay bug.json --states
  mc replay bug.json mended.star
  mc replay bug.json mended.star --until 4 --search`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 {
				return errors.New("replay takes a trace, as --trace saves it, and perhaps a protocol to run it on")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.conflict(cmd); err != nil {
				return err
			}
			return a.runReplay(args, &f)
		},
	}
	cmd.Flags().Var(parsed(&f.until, "K", between(0, tracefile.MaxBytes)), "until", "take only the first K steps")
	cmd.Flags().BoolVar(&f.states, "states", false, "show every node's state, with its tables, after each step")
	cmd.Flags().BoolVar(&f.step, "step", false, "go on by hand from the end, as the step command does")
	cmd.Flags().BoolVar(&f.search, "search", false, "then search every execution that begins with the schedule")
	f.addExtent(cmd)
	f.addLimits(cmd)
	f.addOutput(cmd)
	return cmd
}

// conflict refuses flags that would be ignored.
func (f *replayFlags) conflict(cmd *cobra.Command) (err error) {
	if f.step && (f.search || f.json) {
		return errors.New("--step cannot go with --search or --json")
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		searches := slices.Contains(flag.Annotations[groupKey], groupSearch) ||
			slices.Contains([]string{"schedules", "outcomes", "stats", "pick"}, flag.Name)
		if searches && !f.search {
			err = fmt.Errorf("--%s needs --search", flag.Name)
		}
	})
	return err
}

func (a *app) runReplay(args []string, f *replayFlags) error {
	file, p, err := a.loadTrace(args)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	if f.until < len(file.Steps) {
		file.Steps, file.Loop = file.Steps[:f.until], 0
	}
	run, err := file.Replay(p.Protocol)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	report, err := replay.NewReport(p.Spec, file, run)
	switch {
	case err != nil:
	case !f.json:
		err = report.Write(a.stdout, f.states)
	case !f.search:
		err = resultjson.Write(a.stdout, report.Document())
	}
	switch {
	case err != nil:
		return err
	case run.Stuck != nil:
		return errors.Join(fmt.Errorf("%s: %w", args[0], run.Stuck), f.files.saveJudged(p, report.Judgement))
	case f.step:
		return a.drive(p, run.Trace, f.files)
	case f.search:
		return a.searchOn(p, report.Judgement, &f.flags)
	}
	return cmp.Or(f.files.saveJudged(p, report.Judgement), judgedStatus(report.Judgement))
}

// loadTrace reads a trace, and finds the protocol to run it on.
func (a *app) loadTrace(args []string) (*tracefile.File, protocol, error) {
	in := a.stdin
	if args[0] != "-" {
		opened, err := os.Open(args[0])
		if err != nil {
			return nil, protocol{}, errors.Unwrap(err) // the caller names the file
		}
		defer opened.Close()
		in = opened
	}
	file, err := tracefile.Read(in)
	if err != nil {
		return nil, protocol{}, err
	}
	if len(args) > 1 {
		p, err := a.resolve(args[1])
		return file, p, err
	}
	if file.Source == "" && file.Protocol == "" {
		return nil, protocol{}, errors.New(`the trace has no "protocol": name one after the trace`)
	}
	prefix, source := splitSource(filepath.FromSlash(file.Source))
	if source != "" && !filepath.IsAbs(source) {
		source = filepath.Join(filepath.Dir(args[0]), source)
	}
	p, err := a.resolve(cmp.Or(prefix+source, file.Protocol))
	if err != nil {
		err = fmt.Errorf("%w\nTo run the trace on another protocol, name it after the trace", err)
	}
	return file, p, err
}

// searchOn checks every execution that begins with a schedule. A violation in
// the schedule itself is one in them all.
func (a *app) searchOn(p protocol, j replay.Judgement, f *flags) error {
	opts := f.opts
	opts.Model, opts.Source = j.Trace.System.Model, p.source
	for _, step := range slices.Concat(j.Trace.Start, j.Trace.Steps) {
		opts.Prefix = append(opts.Prefix, step.Event)
	}
	if !f.json {
		if err := a.print("\nWhat follows covers only the executions that begin with this schedule.\n\n"); err != nil {
			return err
		}
	}
	return a.checkAndReport(p, opts, f)
}

func judgedSchedule(j replay.Judgement) page.Schedule {
	s := page.Schedule{Name: "schedule", Trace: j.Trace}
	for _, v := range j.Violations {
		s.Violations = append(s.Violations, diagram.Violation{Step: v.Step, Text: v.String()})
	}
	return s
}

func (f *files) saveJudged(p protocol, j replay.Judgement) error {
	return f.saveSingle(p, judgedSchedule(j), j.Verdict())
}

func judgedStatus(j replay.Judgement) error {
	if stop := j.Trace.Stop(); stop != nil && stop.Kind == state.Broken {
		return errors.New(stop.Text)
	}
	if len(j.Violations) > 0 {
		return statusViolated
	}
	return nil
}
