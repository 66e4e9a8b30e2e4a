package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// flags holds the flags that commands share. A command adds the groups that it
// takes, and the rest stay at their zero values.
type flags struct {
	opts     checker.Options
	sizes    []int
	settings []string
	timeout  time.Duration
	faults   *pflag.FlagSet // the fault flags, if the command has them

	json, schedules bool
	files           files
}

// The headings that help lists flags under.
const (
	groupKey    = "group"
	groupModel  = "Model"
	groupFaults = "Faults (each K is a budget for the whole execution)"
	groupSearch = "Search"
	groupOutput = "Output"
)

// group adds the flags that define makes to cmd, under a heading of its help.
func group(cmd *cobra.Command, heading string, define func(*pflag.FlagSet)) {
	set := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	set.SortFlags, cmd.Flags().SortFlags = false, false
	define(set)
	set.VisitAll(func(f *pflag.Flag) { f.Annotations = map[string][]string{groupKey: {heading}} })
	cmd.Flags().AddFlagSet(set)
}

// choice adds a flag that takes one of a few names, and completes them.
func choice[T ~string](cmd *cobra.Command, heading string, target *T, name, what, usage string, valid ...T) {
	group(cmd, heading, func(set *pflag.FlagSet) {
		set.Var(parsed(target, strings.Join(toStrings(valid), "|"), oneOf(what, valid...)), name, usage)
	})
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(toStrings(valid), cobra.ShellCompDirectiveNoFileComp)))
}

// addNetwork adds -n, --labels and --graph, for a command about one size.
func (f *flags) addNetwork(cmd *cobra.Command) {
	group(cmd, groupModel, func(set *pflag.FlagSet) {
		set.VarP(parsed(&f.opts.N, "N", parseSize), "size", "n", "the number of nodes (default: the protocol's own)")
		set.Var(parsed(&f.opts.Labels, "3,1,2", parseInts), "labels", "one ring, by its labels clockwise")
		set.Var(parsed(&f.opts.Graph, "GRAPH", parseGraph), "graph", "one graph: edges (0-1,1-2:7), a shape (ring:5) or a file")
	})
}

// addSizes adds -n for a command about a range of sizes. See [flags.sizesFor].
func (f *flags) addSizes(cmd *cobra.Command) {
	group(cmd, groupModel, func(set *pflag.FlagSet) {
		set.VarP(parsed(&f.sizes, "2..10", parseSizes), "size", "n", "the numbers of nodes (default: 2 to the protocol's own)")
	})
}

// addModel adds --channels, --receive, --timers and --set.
func (f *flags) addModel(cmd *cobra.Command) {
	choice(cmd, groupModel, &f.opts.Channels, "channels", "kind of channel",
		"whether messages may overtake (default: the protocol's own, or fifo)", protocols.FIFO, protocols.Unordered)
	choice(cmd, groupModel, &f.opts.Receive, "receive", "receive mode",
		"blocking makes every poll come back empty at once", state.Blocking, state.NonBlocking)
	choice(cmd, groupModel, &f.opts.Timers, "timers", "timer mode",
		"quiet fires a timer only when no message can be delivered", protocols.AnyTime, protocols.WhenQuiet)
	f.addSet(cmd)
}

// addSet adds --set alone.
func (f *flags) addSet(cmd *cobra.Command) {
	group(cmd, groupModel, func(set *pflag.FlagSet) {
		set.StringArrayVar(&f.settings, "set", nil, "set a parameter of the protocol, as `NAME=VALUE`; may be repeated")
	})
}

// addFaults adds the budgets and --down.
func (f *flags) addFaults(cmd *cobra.Command) {
	group(cmd, groupFaults, func(set *pflag.FlagSet) {
		f.faults = set
		budget := between(0, state.MaxBudget)
		set.Var(parsed(&f.opts.Drops, "K", budget), "drops", "lose a message in flight")
		set.Var(parsed(&f.opts.Duplicates, "K", budget), "duplicates", "put a copy behind a message in flight")
		set.Var(parsed(&f.opts.Crashes, "K", budget), "crashes", "crash a node")
		set.Var(parsed(&f.opts.Restarts, "K", budget), "restarts", "restart a node that is down")
		set.Var(parsed(&f.opts.Cuts, "K", budget), "cuts", "cut a link one way, until it heals, if it does")
		set.Var(parsed(&f.opts.Down, "2,3", parseInts), "down", "start these nodes down, by number from 0 (on a ring: by place, not label)")
	})
}

// addSearch adds the flags that say what to search, and those of addLimits.
func (f *flags) addSearch(cmd *cobra.Command) {
	f.addExtent(cmd)
	group(cmd, groupSearch, func(set *pflag.FlagSet) {
		set.Var(parsed(&f.opts.Shard, "I/N", parseShard), "shard", "check share I, from 0, of N shares of the rings")
		set.Var(parsed(&f.opts.Store, "DIR", parseText), "store", "keep the search in this folder, and go on from it")
	})
	f.addLimits(cmd)
}

// addExtent adds --keep-going and --no-reduce.
func (f *flags) addExtent(cmd *cobra.Command) {
	group(cmd, groupSearch, func(set *pflag.FlagSet) {
		set.BoolVar(&f.opts.KeepGoing, "keep-going", false, "after a violation, judge every property and finish the counts")
		set.BoolVar(&f.opts.NoReduce, "no-reduce", false, "visit every state; counterexamples are then shortest")
	})
}

// addLimits adds the flags that never change a finished result.
func (f *flags) addLimits(cmd *cobra.Command) {
	f.addTimeLimits(cmd)
	group(cmd, groupSearch, func(set *pflag.FlagSet) {
		set.Var(parsed(&f.opts.Memory, "256MB", parseMemory), "memory", "use at most so much memory (default: a share of the machine's)")
		set.Var(parsed(&f.opts.MaxStates, "N", parseCount), "max-states", "stop after so many states, as inconclusive")
	})
}

// addTimeLimits adds --workers and --timeout alone.
func (f *flags) addTimeLimits(cmd *cobra.Command) {
	group(cmd, groupSearch, func(set *pflag.FlagSet) {
		set.Var(parsed(&f.opts.Workers, "N", between(1, checker.MaxWorkers)), "workers", "search on so many cores (default: all)")
		set.Var(parsed(&f.timeout, "10m", parseDuration), "timeout", "stop after so long, as inconclusive")
	})
}

// addJSON adds --json alone.
func (f *flags) addJSON(cmd *cobra.Command) {
	group(cmd, groupOutput, func(set *pflag.FlagSet) { set.BoolVar(&f.json, "json", false, "print JSON") })
}

// addOutput adds the flags that [app.report] reads.
func (f *flags) addOutput(cmd *cobra.Command) {
	f.addJSON(cmd)
	group(cmd, groupOutput, func(set *pflag.FlagSet) {
		set.BoolVar(&f.schedules, "schedules", false, "show a schedule for the best and for the worst message count")
		set.BoolVar(&f.opts.Outcomes, "outcomes", false, "list the ways that a run can end, by who follows whom")
		set.BoolVar(&f.opts.Stats, "stats", false, "say where the states come from, and what each reduction saved")
	})
	f.files.addAll(cmd)
}

// options returns what the flags ask for, for this protocol.
func (f *flags) options(p protocol) (checker.Options, error) {
	opts := f.opts
	opts.Source = p.source
	if f.faults != nil && !anyGiven(f.faults) {
		opts.Faults = p.faults()
	}
	if opts.Shard.Count > 0 && len(opts.Labels)+len(opts.Graph) > 0 {
		return opts, errors.New("--shard divides the networks of a size, but only one network is given: use -n instead")
	}
	var err error
	if opts.Params, err = parseSettings(f.settings, p.Params); err != nil {
		return opts, fmt.Errorf("--set: %w", err)
	}
	return opts, nil
}

func anyGiven(set *pflag.FlagSet) (given bool) {
	set.VisitAll(func(f *pflag.Flag) { given = given || f.Changed })
	return given
}

// sizesFor returns the sizes that -n asks for, or the default ones.
func (f *flags) sizesFor(p protocol) []int {
	if len(f.sizes) > 0 {
		return f.sizes
	}
	own := p.Size()
	return sizeRange(min(2, own), own)
}
