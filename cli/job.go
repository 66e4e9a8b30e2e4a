package cli

import (
	"github.com/mc/mc/bounds"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/sweeptable"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A sweepJob is one check, of a sweep or alone.
type sweepJob struct {
	protocol protocol
	opts     checker.Options
	// repeats says that the job before it has the same executions.
	repeats bool
}

// under returns the job under each of the appendix's four models, or as it is.
func (job sweepJob) under(fourModels bool) []sweepJob {
	if !fourModels {
		return []sweepJob{job}
	}
	var jobs []sweepJob
	for _, job.opts.Channels = range []protocols.Channels{protocols.FIFO, protocols.Unordered} {
		for _, job.opts.Receive = range []state.Receive{state.Blocking, state.NonBlocking} {
			job.repeats = job.opts.Receive == state.NonBlocking && !job.protocol.Program.Handles(protocols.OnEmpty)
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// plan returns the job's row, as far as it is known before the check.
func (job sweepJob) plan() (sweeptable.Row, error) {
	p := job.protocol
	model, err := job.opts.Resolve(p.Protocol)
	row := sweeptable.Row{Result: &checker.Result{Protocol: p.Name, Model: model}, Protocol: p.Protocol}
	if err == nil && job.opts.Shard.Count <= 1 { // a bound speaks of all rings
		row.Bounds, err = bounds.Known(p.Spec, model)
	}
	return row, err
}
