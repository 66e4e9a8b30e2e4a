package checker

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker/internal/report"
	"github.com/mc/mc/checker/internal/single"
	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/checker/internal/sweep"
	"github.com/mc/mc/specs"
)

// The limits of Options.Workers and Options.Memory.
const (
	MaxWorkers = 1024
	MinMemory  = 16_000_000
)

const (
	// workerMemory is how much of the cap each worker needs for its caches and buffers.
	workerMemory = MinMemory / 2
	// usualWarmUp is the number of states that is searched before anything is learnt.
	usualWarmUp = 1 << 9
)

// DefaultMemory returns the cap for Options.Memory of 0: half of what the
// machine, or the process's cgroup, allows.
func DefaultMemory() (int64, error) {
	bytes, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		return 0, fmt.Errorf("cannot tell how much memory there is, so give a cap: %w", err)
	}
	return max(MinMemory, int64(bytes/2)), nil
}

// configure refuses what makes no sense, and fills in the defaults.
func (c *check) configure(opts Options) (err error) {
	if opts.Model, err = opts.Resolve(c.spec.Protocol); err != nil {
		return err
	}
	if err := cmp.Or(checkClaims(c.spec.Claims()), opts.checkLimits()); err != nil {
		return err
	}
	if opts.Memory == 0 {
		if opts.Memory, err = DefaultMemory(); err != nil {
			return err
		}
	}
	opts.KeepGoing = opts.KeepGoing || opts.Outcomes
	c.opts = opts
	workers := int(min(int64(cmp.Or(opts.Workers, runtime.GOMAXPROCS(0))), opts.Memory/workerMemory))
	c.config = single.Config{
		Claims: c.spec.Claims(), KeepGoing: opts.KeepGoing, NoReduce: opts.NoReduce, Outcomes: opts.Outcomes,
		Workers: workers, Memory: cmp.Or(opts.tuning.memory, opts.Memory), MaxStates: opts.MaxStates,
		WarmUp: cmp.Or(opts.tuning.warmUp, usualWarmUp), RunLength: opts.tuning.runLength,
	}
	if sweep.Covers(c.spec.Protocol, opts.Model) {
		return c.configureAll()
	}
	return c.configureOne()
}

func (c *check) configureAll() (err error) {
	switch {
	case c.opts.Outcomes:
		return errors.New("outcomes are listed for one network: give its labels, or its graph")
	case len(c.opts.Prefix) > 0:
		return errors.New("a schedule to begin with is of one network: give its labels, or its graph")
	}
	c.networks, err = sweep.Enumerate(c.spec.Protocol, c.opts.Model)
	return err
}

func (c *check) configureOne() (err error) {
	if c.opts.Shard.Count > 0 {
		return errors.New("a shard is a share of all the rings or graphs of a size, but this check is of one network")
	}
	if c.config.System, err = c.system(); err != nil || len(c.opts.Prefix) == 0 {
		return err
	}
	prefix := report.Schedule{Labels: c.opts.Labels, Graph: c.opts.Graph, Events: c.opts.Prefix}
	t, err := prefix.Trace(c.spec.Protocol, c.opts.Model)
	if err != nil {
		return err
	}
	switch _, unstarted := t.NextStart(); {
	case t.Stop() != nil:
		return fmt.Errorf("nothing can follow the schedule, whose last step does not complete: %s", t.Stop().Text)
	case unstarted:
		return errors.New("the schedule to begin with must start every node")
	}
	c.config.Prefix, c.config.System = t, t.System
	return nil
}

func (o *Options) checkLimits() error {
	switch shard := o.Shard; {
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return fmt.Errorf("the number of workers must be from 1 to %d, not %d", MaxWorkers, o.Workers)
	case o.Memory != 0 && o.Memory < MinMemory:
		return fmt.Errorf("the cap on memory must be at least %s", humanize.Bytes(MinMemory))
	case shard != Shard{} && (shard.Index < 0 || shard.Index >= shard.Count):
		return fmt.Errorf("there is no shard %d of %d: they are counted from 0", shard.Index, shard.Count)
	}
	return nil
}

func checkClaims(claims []specs.Property) error {
	if len(claims) > step.MaxProperties {
		return fmt.Errorf("%d properties are claimed, and the limit is %d", len(claims), step.MaxProperties)
	}
	for i, p := range claims {
		switch {
		case p.Name == "":
			return fmt.Errorf("property %d has no name", i+1)
		case p.Name == Assertions:
			return fmt.Errorf("no property may be named %q, which stands for the handlers' own", Assertions)
		case slices.ContainsFunc(claims[:i], func(q specs.Property) bool { return q.Name == p.Name }):
			return fmt.Errorf("two properties are named %q", p.Name)
		case p.Always == nil && p.AtEnd == nil && p.Sometimes == nil && p.Reachable == nil && p.Messages == nil && !p.Terminates:
			return fmt.Errorf("property %q has no test", p.Name)
		}
	}
	return nil
}
