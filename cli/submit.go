package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/shards"
	"github.com/mc/mc/internal/slurm"
	"github.com/mc/mc/protocols"
)

type submitFlags struct {
	sweepFlags
	sweep slurm.Sweep
	print bool
}

func (a *app) submitCommand() *cobra.Command {
	f := submitFlags{sweep: slurm.Sweep{MaxArray: 1001}}
	cmd := &cobra.Command{
		Use:   "submit PROTOCOL... --shards N --dir DIR [-- SBATCH-OPTION...]",
		Short: "Run a sweep on a Slurm cluster",
		Long: `Submit a sweep to Slurm: an array with a task for each shard, and a job that merges
them into DIR/result.txt and DIR/result.json. What follows -- goes to sbatch.

Run again, it submits only the shards that are neither finished nor in the queue, and
those go on from their checkpoints. Every node must see DIR, this program and the protocol.`,
		Example:               "  mc submit chang-roberts -n 2..14 --shards 200 --dir cr14 -- --partition=short --time=1:00:00",
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return a.runSubmit(cmd, args, &f) },
	}
	f.addSizes(cmd)
	f.addModel(cmd)
	f.addFaults(cmd)
	f.addSearch(cmd)
	cobra.CheckErr(errors.Join(cmd.Flags().MarkHidden("shard"), cmd.Flags().MarkHidden("store")))
	const mostTasks = 4_000_000 // Slurm's own limit on an array
	cmd.Flags().Var(parsed(&f.sweep.Shards, "N", between(1, mostTasks)), "shards", "divide the rings into so many shares")
	cmd.Flags().Var(parsed(&f.sweep.Dir, "DIR", parseText), "dir", "keep the results, checkpoints and logs in this folder")
	cmd.Flags().Var(parsed(&f.sweep.MaxArray, "N", between(1, mostTasks)), "max-array", "the cluster's MaxArraySize (default: 1001)")
	cmd.Flags().BoolVar(&f.print, "print", false, "print the script that submits the jobs, and do not run it")
	a.takes(cmd, severalProtocols)
	return cmd
}

func (a *app) runSubmit(cmd *cobra.Command, args []string, f *submitFlags) error {
	sweep := &f.sweep
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, sweep.Options = args[:dash], args[dash:]
	}
	switch {
	case len(args) == 0:
		return a.needsProtocol(cmd)
	case f.opts.Shard.Count > 0 || f.opts.Store != "":
		return errors.New("submit sets --shard and --store for each task: give --shards and --dir")
	case sweep.Shards == 0 || sweep.Dir == "":
		return errors.New("submit needs --shards N and --dir DIR")
	}
	if err := a.describeSweep(cmd.Flags(), args, f); err != nil {
		return err
	}
	if err := sweep.Check(); err != nil {
		return err
	}
	// The queue comes first: a task that ends in between is then seen in one place or the other.
	queue, err := sweep.Queued(cmd.Context())
	if err != nil {
		return err
	}
	missing, err := missingShards(*sweep, queue)
	if err != nil {
		return err
	}
	a.notef("shards: %d finished, %d in the queue and %d to submit", sweep.Shards-len(queue.Shards)-len(missing), len(queue.Shards), len(missing))
	switch script := sweep.Script(missing, queue); {
	case len(missing) == 0 && len(queue.Shards) > 0:
		return nil
	case f.print:
		return a.print(script)
	default:
		return slurm.Submit(cmd.Context(), script, a.stdout, a.stderr)
	}
}

// describeSweep turns the flags back into arguments for the tasks, once they
// have passed the checks that a task would make.
func (a *app) describeSweep(given *pflag.FlagSet, args []string, f *submitFlags) error {
	line, sizes, err := a.sweepLine(args, &f.sweepFlags)
	if err != nil {
		return err
	}
	if _, _, err := sweepJobs(line, sizes); err != nil {
		return err
	}
	sweep := &f.sweep
	sweep.Code = build()
	for _, job := range line {
		if p := job.protocol; !p.Topology.IsRing() && p.Topology != protocols.Graph {
			return fmt.Errorf("%s runs on one network of each size, so there is nothing to divide", p.Name)
		}
		sweep.Args = append(sweep.Args, job.protocol.source)
		sweep.Code = strings.TrimSpace(sweep.Code + " " + job.protocol.Digest)
	}
	given.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || flag.Annotations[groupKey] == nil {
			return
		}
		list, values := &sweep.Args, []string{flag.Value.String()}
		if slices.Contains([]string{"workers", "memory", "timeout", "max-states"}, flag.Name) {
			list = &sweep.Limits
		}
		if repeated, ok := flag.Value.(pflag.SliceValue); ok {
			values = repeated.GetSlice()
		}
		for _, value := range values {
			*list = append(*list, "--"+flag.Name+"="+value)
		}
	})
	if sweep.Dir, err = filepath.Abs(sweep.Dir); err != nil {
		return err
	}
	sweep.Program, err = os.Executable()
	return err
}

func missingShards(sweep slurm.Sweep, queue slurm.Queue) ([]int, error) {
	var dirs []string
	if _, err := os.Stat(sweep.Dir); err == nil {
		dirs = []string{sweep.Dir}
	}
	set, err := shards.Read(dirs)
	if err != nil {
		return nil, err
	}
	var missing []int
	for i := range sweep.Shards {
		if !set.Finished(i) && !queue.Shards[i] {
			missing = append(missing, i)
		}
	}
	return missing, nil
}
