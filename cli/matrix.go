package cli

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/checker/matrix"
	"github.com/mc/mc/internal/page"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/internal/resultjson"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

func (a *app) matrixCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "matrix PROTOCOL",
		Short: "Find the channels, receive modes, timers and faults that break a protocol",
		Long: `Check a protocol under every kind of channel, receive mode, timer mode and single
fault, at each size. A row gives the smallest size that fails, the property, and the
command that shows it. A mode that a flag gives is not varied, nor are the faults if a
flag allows any.`,
		Example: `  mc matrix le-lann -n 2..4
  mc matrix bully -n 2..3 --channels fifo --timeout 2s`,
		RunE: func(_ *cobra.Command, args []string) error { return a.runMatrix(args[0], &f) },
	}
	f.addSizes(cmd)
	f.addModel(cmd)
	f.addFaults(cmd)
	f.addExtent(cmd)
	f.addLimits(cmd)
	cmd.Flag("keep-going").Usage = "judge every property, and go on past a cell that hit a limit"
	cmd.Flag("timeout").Usage = "the time limit of each cell (default " + matrix.DefaultCellTime.String() + ")"
	cmd.Flag("max-states").Usage = "the most states for each cell"
	f.addJSON(cmd)
	f.files.addHTML(cmd)
	a.takes(cmd, oneProtocol)
	return cmd
}

func (a *app) runMatrix(arg string, f *flags) error {
	p, opts, err := a.prepare(arg, f)
	if err != nil {
		return err
	}
	opts.Faults = f.opts.Faults // those of a gallery entry would leave only one row of faults
	ctx, stop := a.interruptible(0)
	defer stop()
	table, err := a.fillMatrix(ctx, p, matrix.Options{Check: opts, Sizes: f.sizesFor(p), CellTime: cmp.Or(f.timeout, matrix.DefaultCellTime)})
	if err != nil {
		return err
	}
	command := func(m state.Model) string {
		words := append([]string{a.name, "check", arg}, modelArgs(p, m)...)
		if opts.KeepGoing {
			words = append(words, "--keep-going")
		}
		return render.Command(words...)
	}
	if f.json {
		err = resultjson.Write(a.stdout, resultjson.FromMatrix(table, command))
	} else {
		err = a.print(render.Matrix(p.Protocol, table, command))
	}
	switch err := cmp.Or(err, save(f.files.html, func() ([]byte, error) { return page.Matrix(p.Protocol, table) })); {
	case err != nil:
		return err
	case table.Outcome() == matrix.Failed:
		return statusError
	default:
		return statusOf(checker.Verdict(table.Outcome()))
	}
}

// fillMatrix shows the progress, and holds each cell to its time as [app.enforce] does.
func (a *app) fillMatrix(ctx context.Context, p protocol, opts matrix.Options) (*matrix.Table, error) {
	opts.Check.Memory = a.limitMemory(opts.Check.Memory)
	meter := newMeter(a, "cell")
	defer meter.clear()
	done, release := uint64(0), overdue(opts.CellTime, a.abandon)
	defer func() { release() }()
	opts.Progress = func(progress checker.Progress) {
		if progress.Done != done {
			release()
			done, release = progress.Done, overdue(opts.CellTime, a.abandon)
		}
		meter.update(progress)
	}
	return matrix.Run(ctx, p.Spec, opts)
}

// modelArgs returns the flags that ask for every network of m's size under m,
// less those that p has by default.
func modelArgs(p protocol, m state.Model) []string {
	args := []string{"-n", strconv.Itoa(m.N)}
	add := func(differs bool, flag, value string) {
		if differs {
			args = append(args, flag, value)
		}
	}
	add(m.Channels != cmp.Or(p.Channels, protocols.FIFO), "--channels", string(m.Channels))
	add(m.Receive == state.Blocking && p.Program.Handles(protocols.OnEmpty), "--receive", string(m.Receive))
	add(m.Timers != cmp.Or(p.Timers, protocols.AnyTime), "--timers", string(m.Timers))
	add(len(m.Down) > 0, "--down", render.Ints(m.Down))
	usual := p.faults()
	for _, kind := range state.FaultKinds() {
		add(*m.Of(kind)+*usual.Of(kind) > 0, "--"+render.Plural(string(kind)), strconv.Itoa(*m.Of(kind)))
	}
	for _, param := range p.Params {
		value, given := m.Params[param.Name]
		add(given && value != param.Default, "--set", render.Setting(param, value))
	}
	return args
}
