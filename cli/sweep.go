package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/sweeptable"
	"github.com/mc/mc/state/store"
)

type sweepFlags struct {
	flags
	models bool
	layout sweeptable.Options
}

func (a *app) sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep PROTOCOL...",
		Short: "Check a protocol at each size of a range, and set its costs beside the known bounds",
		Long: `Check a protocol at each size of a range, and print a row per size: the verdict, the
fewest messages, the average over the rings of the most that any delays allow, the most
of all, and the bounds that apply. Several protocols are set side by side.

Each bound is marked "met" or "UNMET". The exit status follows the properties alone.`,
		Example: `  mc sweep chang-roberts -n 2..9
  mc sweep chang-roberts-polling -n 2..5 --models
  mc sweep chang-roberts dolev-klawe-rodeh peterson -n 2..9 --csv
  mc sweep chang-roberts -n 8 --distribution`,
		RunE: func(_ *cobra.Command, args []string) error { return a.runSweep(args, &f) },
	}
	f.addSizes(cmd)
	f.addModel(cmd)
	group(cmd, groupModel, func(set *pflag.FlagSet) {
		set.BoolVar(&f.models, "models", false, "set four models side by side: fifo or unordered, blocking or not")
	})
	f.addFaults(cmd)
	f.addSearch(cmd)
	f.addJSON(cmd)
	addLayout(cmd, &f.layout)
	f.files.addHTML(cmd)
	a.takes(cmd, severalProtocols)
	return cmd
}

// addLayout adds the flags that say how to print a sweep's rows.
func addLayout(cmd *cobra.Command, layout *sweeptable.Options) {
	group(cmd, groupOutput, func(set *pflag.FlagSet) {
		set.BoolVar(&layout.CSV, "csv", false, "print CSV")
		set.BoolVar(&layout.Distribution, "distribution", false, "show how many rings have each worst count")
	})
}

// tableLayout returns the layout that the output flags ask for.
func (f *sweepFlags) tableLayout() (sweeptable.Options, error) {
	layout := f.layout
	if layout.JSON = f.json; layout.JSON && layout.CSV {
		return layout, errors.New("give --json or --csv, not both")
	}
	return layout, nil
}

func (a *app) runSweep(args []string, f *sweepFlags) error {
	if f.models && (f.opts.Channels != "" || f.opts.Receive != "") {
		return errors.New("--models tries every kind of channel and receive mode: leave out --channels and --receive")
	}
	line, sizes, err := a.sweepLine(args, f)
	if err != nil {
		return err
	}
	return a.sweep(line, sizes, f)
}

// sweepLine lists the checks at one size, by protocol and then model, and the sizes.
func (a *app) sweepLine(args []string, f *sweepFlags) (line []sweepJob, sizes []int, err error) {
	for _, arg := range args {
		p, err := a.resolve(arg)
		if err != nil {
			return nil, nil, err
		}
		opts, err := f.options(p)
		if err != nil && len(args) > 1 {
			err = fmt.Errorf("%s: %w", p.Name, err)
		}
		if err != nil {
			return nil, nil, err
		}
		if own := f.sizesFor(p); len(own) > len(sizes) {
			sizes = own
		}
		line = append(line, sweepJob{protocol: p, opts: opts}.under(f.models)...)
	}
	return line, sizes, nil
}

// sweepJobs lists the checks of a line at each size, and their rows.
func sweepJobs(line []sweepJob, sizes []int) (jobs []sweepJob, rows []sweeptable.Row, err error) {
	for _, n := range sizes {
		for _, job := range line {
			job.opts.N = n
			row, err := job.plan()
			if err != nil {
				return nil, nil, err
			}
			jobs, rows = append(jobs, job), append(rows, row)
		}
	}
	return jobs, rows, nil
}

// sweep checks a line at each size, in a store that holds one for each job.
func (a *app) sweep(line []sweepJob, sizes []int, f *sweepFlags) error {
	layout, err := f.tableLayout()
	if err != nil {
		return err
	}
	jobs, rows, err := sweepJobs(line, sizes)
	if err != nil {
		return err
	}
	ctx, stop := a.interruptible(f.timeout)
	defer stop()
	dir, done := a.placeStore(jobs...)
	folder, err := openSweep(dir, line, sizes)
	if err != nil {
		return err
	}
	rows, err = a.runJobs(ctx, folder, jobs, rows, layout)
	stopped := err == nil && rows[len(rows)-1].Result.Limit != ""
	if err := errors.Join(err, folder.Close(stopped)); err != nil {
		return err
	}
	done(stopped)
	a.offerResume(rows[len(rows)-1].Result)
	return cmp.Or(f.files.saveSweep(rows), statusOfRows(rows))
}

// runJobs runs the jobs until one meets a limit, and prints each row as it
// finishes. It returns the rows that it reached.
func (a *app) runJobs(ctx context.Context, folder *store.Store, jobs []sweepJob, rows []sweeptable.Row, layout sweeptable.Options) ([]sweeptable.Row, error) {
	table := sweeptable.New(a.stdout, slices.Clone(rows), layout)
	var result *checker.Result
	for i, job := range jobs {
		var err error
		job.opts.Store = folder.Part(fmt.Sprint(i + 1))
		if job.repeats {
			result = new(*result)
			result.Model.Receive = job.opts.Receive
		} else if result, err = a.check(ctx, job.protocol, job.opts); err != nil {
			return nil, err
		}
		if result.Store = ""; result.Limit != "" {
			result.Store = folder.Dir()
		}
		rows[i].Result, rows[i].Shard = result, a.shardMark(job)
		if err := table.Add(rows[i]); err != nil {
			return nil, err
		}
		if result.Limit != "" {
			return rows[:i+1], table.Close()
		}
	}
	return rows, table.Close()
}

func statusOfRows(rows []sweeptable.Row) error {
	verdicts := make([]checker.Verdict, len(rows))
	for i, row := range rows {
		verdicts[i] = row.Result.Verdict
	}
	return statusOf(verdicts...)
}
