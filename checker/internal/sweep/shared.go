package sweep

import (
	"context"
	"errors"

	"github.com/mc/mc/checker/internal/explicit"
	"github.com/mc/mc/checker/internal/learn"
	"github.com/mc/mc/checker/internal/report"
	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/state"
	"github.com/mc/mc/state/memo"
)

// shared is what the rings of a size have in common. Node i of each memo has the
// label i+1.
type shared struct {
	// mode is the one to try first.
	mode step.Mode
	// plain has no guesses. guessing, if set, has those from a fixed set of
	// random runs: a ring that goes beyond them is searched again on plain.
	plain, guessing *memo.Memo
}

// renew makes the shared memos, with the reactions that were known before.
func (s *Sweep) renew(ctx context.Context) {
	c := &s.config
	s.Memos, s.shared = s.Save().Memos, nil
	sh := &shared{mode: step.Mode{Reduce: !c.NoReduce, MergeEnds: !c.NoReduce, Watch: 1<<len(c.Claims) - 1}}
	if c.Networks.graphs == nil {
		system, err := state.NewSystem(c.Networks.protocol, c.Networks.model)
		step.Must(err)
		sh.plain = memo.New(system, c.Claims, c.MemoBudget()/2)
		for _, snapshot := range s.Memos {
			_, err := sh.plain.Restore(snapshot)
			step.Must(err)
		}
		if sh.mode.Reduce && s.probe(ctx, sh) {
			sh.guessing = s.warmUp(ctx, system)
		}
	}
	s.shared = sh
}

// probe searches a little of the last ring. It tightens the mode as that calls
// for, and reports whether the ring has enough states for guesses to save any.
func (s *Sweep) probe(ctx context.Context, sh *shared) bool {
	search := explicit.New(nil, step.New(sh.plain, s.config.Claims))
	search.Limit, search.Stepper.Mode = int(min(s.config.WarmUp, 16)), sh.mode
	order := make([]int, len(sh.plain.Nodes))
	s.config.Networks.ring(order, s.share.total-1)
	search.Stepper.Wire(order)
	search.Stepper.Coins = s.coins(nil, sh.plain.System, 0)
	fits := within(func() { search.Build(ctx) })
	sh.mode = sh.mode.Tighten(&search.Stepper.Tally)
	return sh.mode.Reduce && !fits
}

// warmUp returns a memo that has learnt from random runs on random rings.
func (s *Sweep) warmUp(ctx context.Context, system *state.System) *memo.Memo {
	m := memo.New(system, s.config.Claims, s.config.MemoBudget()/2)
	h := step.NewHunt(0, s.config.Workers, func() *step.Stepper { return step.New(m, s.config.Claims) })
	h.Length, h.Shuffle = s.config.RunLength, true
	least := 8 * int(s.config.WarmUp)
	most := int(min(s.share.total, 1<<10)) * least
	if !within(func() { h.Roam(ctx, least, most) }) {
		return nil
	}
	learn.New(m, s.config.Workers).Learn(m.Reactions(), true, false)
	return m
}

// within runs f, and reports whether it kept within the limits on one network.
func within(f func()) bool {
	err := step.Guard(f)
	if err == nil {
		return true
	}
	if limit, ok := errors.AsType[memo.Limit](err); !ok || limit.Memory {
		step.Must(err)
	}
	return false
}

// memos lists those that there are.
func (sh *shared) memos() []*memo.Memo {
	switch {
	case sh == nil || sh.plain == nil:
		return nil
	case sh.guessing == nil:
		return []*memo.Memo{sh.plain}
	default:
		return []*memo.Memo{sh.plain, sh.guessing}
	}
}

func (sh *shared) snapshots() (all []memo.Snapshot) {
	for _, m := range sh.memos() {
		all = append(all, m.Snapshot(false))
	}
	return all
}

func (sh *shared) audit() (err error) {
	for _, m := range sh.memos() {
		if err == nil {
			err = report.Audit(m)
		}
	}
	return err
}

func (sh *shared) fullest() (fullest *memo.Memo) {
	for _, m := range sh.memos() {
		if fullest == nil || len(m.Reactions()) > len(fullest.Reactions()) {
			fullest = m
		}
	}
	return fullest
}
