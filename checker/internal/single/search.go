// Package single checks one network.
//
// It searches in passes. The first assumes nothing; each later one knows more of
// the protocol, and so skips more states or takes them in a better order. Only a
// pass whose assumptions all still stand at its end can say that a property
// holds. A counterexample counts from any pass, since it is run on the plain model.
package single

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker/internal/learn"
	"github.com/mc/mc/checker/internal/levels"
	"github.com/mc/mc/checker/internal/report"
	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
	"github.com/mc/mc/state/memo"
)

// A Store holds the states of one pass.
type Store interface {
	levels.Blocks
	Reset() error
}

// Config says what to check, and with what.
type Config struct {
	System *state.System
	Claims []specs.Property

	KeepGoing, NoReduce, Outcomes bool
	// Prefix, if set, is where every execution begins.
	Prefix *state.Trace
	// Coins, if set, is as in a step.Stepper.
	Coins []int

	Workers   int
	Memory    int64
	MaxStates uint64
	// WarmUp is the number of states after which to learn for the first time.
	WarmUp uint64
	// RunLength, if set, cuts the random runs short, so that they teach too little.
	RunLength int
	Store     Store
	// Visited is kept up to date with the states of the present pass.
	Visited *atomic.Uint64
	// Rest, if set, is called at each point from which the search could be resumed.
	Rest func() error
}

// MemoBudget returns the share of the memory that memos may take.
func (c *Config) MemoBudget() int64 { return max(c.Memory/2, 16<<20) }

// TooMany is the error for a search that has reached Config.MaxStates.
type TooMany uint64

func (e TooMany) Error() string {
	return fmt.Sprintf("it reached the limit of %s states", humanize.Comma(int64(e)))
}

// Progress is all that is needed, with the store, to go on with a search.
type Progress struct {
	report.Report
	// Spare holds counterexamples that may not be the shortest, where those were
	// asked for. They stand in if the search is stopped.
	Spare map[int]report.Violation
	Plan  Plan
	Pass  levels.Progress
	// Done says that the pass has no level left.
	Done bool
	Memo memo.Snapshot
}

// A Search is the check of one network.
type Search struct {
	Progress
	Memo *memo.Memo

	config   Config
	learner  *learn.Learner
	steppers []*step.Stepper
	levels   *levels.Search
	origin   *step.State
	// busy is set while Progress and the memo do not make a point to resume from.
	busy bool
}

// New returns a search that has not begun.
func New(config Config) *Search {
	m := memo.New(config.System, config.Claims, config.MemoBudget())
	return &Search{Memo: m, config: config, learner: learn.New(m, config.Workers), busy: true}
}

// Run searches until it has finished or, unless it is to keep going, found a
// violation. If saved is set it goes on from there. After an error, Report is
// still true.
func (s *Search) Run(ctx context.Context, saved *Progress) error {
	defer s.close()
	return step.Guard(func() {
		if saved == nil {
			s.begin()
		} else {
			s.resume(saved)
		}
		for !s.Finished && !s.satisfied() {
			s.busy = false
			s.advance(ctx)
		}
		step.Must(report.Audit(s.Memo))
	})
}

func (s *Search) satisfied() bool { return len(s.Violations) > 0 && !s.config.KeepGoing }

func (s *Search) begin() {
	s.equip()
	s.Plan.Pause = s.config.WarmUp
	s.judgePrefix()
	s.restart(false)
}

func (s *Search) resume(saved *Progress) {
	s.Progress = *saved
	s.Progress.Memo = memo.Snapshot{}
	learnt, err := s.Memo.Restore(saved.Memo)
	step.Must(err)
	s.equip()
	s.learner.Learn(learnt, s.Plan.Guessing, s.Pass.Ranked)
	s.open()
}

// equip makes the steppers. That adds cells, so a memo must be restored first.
func (s *Search) equip() {
	if t := s.config.Prefix; t != nil {
		s.origin = &step.State{Cells: s.Memo.Adopt(t)}
		for i, kind := range state.FaultKinds() {
			s.origin.Spent[i] = uint16(*t.Last().Spent.Of(kind))
		}
	}
	for range s.config.Workers {
		s.steppers = append(s.steppers, s.newStepper())
	}
}

func (s *Search) newStepper() *step.Stepper {
	stepper := step.New(s.Memo, s.config.Claims)
	if stepper.Coins, stepper.Origin = s.config.Coins, s.origin; s.origin != nil {
		stepper.OriginCost = s.config.Prefix.Last().Sent
	}
	return stepper
}

// open starts the levels that follow s.Pass.
func (s *Search) open() {
	s.close()
	for _, stepper := range s.steppers {
		stepper.Mode, stepper.Tally = s.Plan.Mode, step.Tally{}
	}
	c := s.config
	s.levels = levels.New(levels.Config{Steppers: s.steppers, Blocks: c.Store, Memory: c.Memory / 2, Outcomes: c.Outcomes, Visited: c.Visited}, s.Pass)
}

func (s *Search) close() {
	if s.levels != nil {
		s.levels.Close()
	}
}

// advance does the next thing that is due.
func (s *Search) advance(ctx context.Context) {
	if s.config.Rest != nil {
		step.Must(s.config.Rest())
	}
	switch most := s.config.MaxStates; {
	case s.Done:
		s.conclude(ctx)
	case most > 0 && s.Pass.States >= most:
		step.Must(TooMany(most))
	case s.Pass.States >= s.Plan.Pause:
		s.pause(ctx)
	default:
		s.level(ctx)
	}
}

func (s *Search) level(ctx context.Context) {
	found, done, err := s.levels.Next(ctx)
	if errors.Is(err, levels.ErrRegress) {
		s.regress()
		return
	}
	step.Must(err)
	s.busy, s.Pass, s.Done = true, s.levels.Progress, done
	s.States, s.Transitions, s.Tally, s.Met = s.Pass.States, s.Pass.Transitions, s.Pass.Tally, s.Met|s.Pass.Met
	s.settle(found)
	if !s.satisfied() {
		s.review()
	}
}

// Save returns a point to resume from, or nil if the search is between two.
func (s *Search) Save() *Progress {
	if s.busy {
		return nil
	}
	saved := s.Progress
	saved.Memo = s.Memo.Snapshot(true)
	return &saved
}

// Result returns all that was found, once Run has returned.
func (s *Search) Result() report.Report {
	r := s.Report
	r.Violations = nil
	for _, violations := range []map[int]report.Violation{s.Spare, s.Violations} {
		for property, v := range violations {
			r.Refute(property, v)
		}
	}
	r.Notes.Read(s.Memo)
	return r
}
