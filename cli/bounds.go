package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/bounds"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/boundstable"
	"github.com/mc/mc/internal/outfile"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/internal/resultjson"
	"github.com/mc/mc/protocols/script"
)

type boundsFlags struct {
	flags
	algorithm string
}

func (a *app) boundsCommand() *cobra.Command {
	var f boundsFlags
	cmd := &cobra.Command{
		Use:   "bounds [PROTOCOL]",
		Short: "Compute the lower bounds A(n) and W(n), or a protocol's exhaustive set",
		Long: `Compute what Pachl, Korach and Rotem (1981) prove of elections on one-way rings.

With no protocol: A(n) and W(n), the lower bounds on the average and on the worst case,
and the inequalities of section 5. W(n) is exact up to n = 8, and above that an interval.

With a protocol: its set E of Theorem 3.3, the counts N(s,E), and a test of each claim
of section 3. The set is the same for every kind of channel and receive mode.`,
		Example: `  mc bounds -n 2..7
  mc bounds dolev-klawe-rodeh -n 2..8
  mc bounds -n 6 --algorithm best.star`,
		RunE: func(_ *cobra.Command, args []string) error { return a.runBounds(args, &f) },
	}
	f.addSizes(cmd)
	cmd.Flags().Lookup("size").Usage = "the numbers of nodes (default: 2..7)"
	f.addModel(cmd)
	f.addTimeLimits(cmd)
	f.addJSON(cmd)
	group(cmd, groupOutput, func(set *pflag.FlagSet) {
		set.Var(parsed(&f.algorithm, "FILE.star", parseText), "algorithm", "write the election that the last size's set describes")
	})
	a.takes(cmd, optionalProtocol)
	return cmd
}

// A boundsSource computes the row for a size, and the set that it is about.
type boundsSource func(ctx context.Context, n int) (boundstable.Row, *bounds.Set, error)

func (a *app) runBounds(args []string, f *boundsFlags) error {
	if len(f.sizes) == 0 {
		f.sizes = sizeRange(2, 7)
	}
	if err := f.validate(len(args) > 0); err != nil {
		return err
	}
	source := a.optima(f.opts.Workers)
	if len(args) > 0 {
		var err error
		if source, err = a.derivations(args[0], f); err != nil {
			return err
		}
	}
	ctx, stop := a.interruptible(f.timeout)
	defer stop()
	out := boundsOutput{app: a, json: f.json, Format: resultjson.Format, Results: []boundstable.Row{}}
	var set *bounds.Set
	for _, n := range f.sizes {
		var row boundstable.Row
		var err error
		if err = ctx.Err(); err == nil || len(out.Results) == 0 {
			release := a.enforce(ctx)
			row, set, err = source(ctx, n)
			release()
		}
		if err != nil && errors.Is(err, ctx.Err()) {
			out.Limit, set = fmt.Sprintf("stopped at n = %d, since %s", n, context.Cause(ctx)), nil
			break
		}
		if err == nil {
			err = out.add(row)
		}
		if err != nil {
			return err
		}
	}
	if err := errors.Join(out.close(), a.writeAlgorithm(f.algorithm, set)); err != nil {
		return err
	}
	return out.status()
}

func (f *boundsFlags) validate(hasProtocol bool) error {
	if last := f.sizes[len(f.sizes)-1]; last > bounds.MaxSize {
		return fmt.Errorf("--size: bounds takes sizes up to %d, not %d", bounds.MaxSize, last)
	}
	if !hasProtocol && len(f.settings) > 0 {
		return errors.New("--set needs a protocol")
	}
	if f.algorithm == "" {
		return nil
	}
	if !hasScriptExt(f.algorithm) {
		return fmt.Errorf("--algorithm: the name of a protocol file ends in .star, but %s does not", f.algorithm)
	}
	if _, err := os.Lstat(f.algorithm); err == nil {
		return fmt.Errorf("--algorithm: %s is already there: remove it, or give another name", f.algorithm)
	}
	return outfile.Check(f.algorithm)
}

func (a *app) optima(workers int) boundsSource {
	solver := &bounds.Solver{Workers: workers}
	return func(ctx context.Context, n int) (boundstable.Row, *bounds.Set, error) {
		meter := newMeter(a, "tournament")
		defer meter.clear()
		var mutex sync.Mutex
		solver.Progress = func(done, total int) {
			mutex.Lock()
			defer mutex.Unlock()
			meter.update(checker.Progress{Done: uint64(done), Total: uint64(total)})
		}
		o, err := solver.Solve(ctx, n)
		if err != nil {
			return nil, nil, err
		}
		return boundstable.FromOptima(o, solver.Products(n)), o.Witness, nil
	}
}

func (a *app) derivations(arg string, f *boundsFlags) (boundsSource, error) {
	p, opts, err := a.prepare(arg, &f.flags)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, n int) (boundstable.Row, *bounds.Set, error) {
		d, err := bounds.Derive(ctx, p.Spec, n, opts.Params)
		if err != nil {
			return nil, nil, err
		}
		title := []string{p.Name}
		for _, param := range p.Params {
			value, given := opts.Params[param.Name]
			if !given {
				value = param.Default
			}
			title = append(title, render.Setting(param, value))
		}
		return boundstable.FromDerivation(strings.Join(title, " "), d), d.Set, nil
	}, nil
}

func (a *app) writeAlgorithm(path string, set *bounds.Set) error {
	if path == "" {
		return nil
	}
	if set == nil {
		a.notef("%s was not written: the last size did not finish", path)
		return nil
	}
	text, err := set.Algorithm()
	if err == nil {
		err = outfile.Write(path, []byte(text))
	}
	if err != nil {
		return fmt.Errorf("--algorithm: %w", err)
	}
	if _, err := script.Load(path); err != nil {
		return errors.Join(fmt.Errorf("--algorithm: take a smaller size: %w", err), os.Remove(path))
	}
	a.notef("wrote %s. To check it: %s", path, render.Command(a.name, "check", path))
	return nil
}
