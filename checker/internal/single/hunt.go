package single

import (
	"context"
	"errors"

	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/state/memo"
)

// hunt takes random runs: for about as long as the pass has taken, and on while
// they still teach the memo something. It reports whether they ceased to.
func (s *Search) hunt(ctx context.Context) (settled bool) {
	p := &s.Plan
	if p.Growth != "" {
		return false
	}
	p.Hunts++
	h := step.NewHunt(p.Hunts, s.config.Workers, s.newStepper)
	h.Length = s.config.RunLength
	if !s.config.NoReduce { // else counterexamples must be shortest
		h.Watch, h.Found = s.watch(), s.hunted
	}
	const enough, plenty = 1 << 18, 1 << 19
	states := int(min(s.Pass.States, plenty))
	err := step.Guard(func() {
		settled = h.Roam(ctx, min(states, enough), min(256*states, plenty))
		if p.Hunts > 1 && !s.Pass.Ranked {
			h.Dive(ctx)
		}
	})
	s.Met |= h.Met
	if limit, ok := errors.AsType[memo.Limit](err); ok && !limit.Memory {
		p.Growth = limit.Reason
		return false
	}
	step.Must(errors.Join(err, ctx.Err()))
	return settled
}

func (s *Search) hunted(part step.Part, broken step.Mask, hops []step.Hop) (goOn bool) {
	if broken == 0 {
		s.stopped(hops)
	}
	for property := range broken.All {
		s.Refute(property, s.broken(property, part, s.trace(hops, 0)))
	}
	return !s.satisfied()
}
