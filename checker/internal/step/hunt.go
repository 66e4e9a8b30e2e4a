package step

import (
	"cmp"
	"context"

	"github.com/mc/mc/state/memo"
)

// A Hunt takes random runs. They fill the memo ahead of the search, reach
// violations too deep for it, and run into what grows without end. They never
// show that anything holds.
//
// The runs go in rounds, which the workers share. A run depends only on its number
// and on the rounds before it, so a hunt is the same with any number of workers.
type Hunt struct {
	// Watch holds the properties to judge. Each leaves it once it is settled.
	Watch Mask
	// Found is called with each run that breaks a watched property, or that ends in
	// a step which does not complete (part is then 0 and broken empty). It reports
	// whether to go on.
	Found func(part Part, broken Mask, hops []Hop) bool
	// Met collects the "sometimes" properties that were met.
	Met Mask
	// Length, if set, cuts every run short at so many steps. Such runs settle nothing.
	Length int
	// Shuffle gives each run a ring that is wired at random.
	Shuffle bool

	memo        *memo.Memo
	walkers     []*walker
	seed        uint64
	runs, steps int
	over        bool // Found has said no
}

// NewHunt returns a hunt whose runs depend only on the seed. It asks for a new
// stepper for each worker.
func NewHunt(seed uint64, workers int, stepper func() *Stepper) *Hunt {
	h := &Hunt{seed: seed, Found: func(Part, Mask, []Hop) bool { return true }}
	for range workers {
		h.walkers = append(h.walkers, newWalker(stepper()))
	}
	h.memo = h.walkers[0].s.Memo
	return h
}

// Roam takes runs of at least `least` steps in all, and on until the memo has
// settled: its last new reaction came in the first half of them. It gives up at
// `most` steps. It panics as a Stepper does.
func (h *Hunt) Roam(ctx context.Context, least, most int) (settled bool) {
	n, known, news := len(h.memo.Nodes), len(h.memo.Reactions()), 0
	for ; h.steps < most && (h.steps < least || !settled) && !h.over; settled = h.steps > 2*news {
		// A short round is not worth waking the workers for, and a long one overshoots.
		steps := min(max(h.steps/6, min(least, 4096)/2), most-h.steps)
		h.round(ctx, 1+min(steps/h.usual(), 1+4*h.runs), func(w *walker) { w.walk(cmp.Or(h.Length, 500+8*n*n)) })
		if len(h.memo.Reactions()) > known {
			known, news = len(h.memo.Reactions()), h.steps
		}
	}
	return settled && h.Length == 0
}

// Dive follows one run for as long as it can be made to do something new. If
// anything grows without end, the memo's limits stop it.
func (h *Hunt) Dive(ctx context.Context) {
	if h.Length == 0 && !h.over {
		h.round(ctx, 1, func(w *walker) { w.dive(ctx) })
	}
}

// usual returns the mean length of a run.
func (h *Hunt) usual() int { return (h.steps + 8) / (h.runs + 1) }

// round takes so many runs, each from an initial state and then as walk says.
func (h *Hunt) round(ctx context.Context, count int, walk func(*walker)) {
	logs := make([]log, count)
	Must(Share(len(h.walkers), count, func(worker, run int) {
		Must(ctx.Err())
		w := h.walkers[worker]
		w.reset(h, h.runs+run)
		// The round goes on past a limit, so that it leaves the same memo every time.
		w.log.err = Guard(func() {
			if w.begin() {
				walk(w)
			}
		})
		w.log.steps = len(w.path) + 1
		logs[run] = w.log
	}))
	for i := 0; i < count && !h.over; i++ {
		h.read(&logs[i])
	}
}

func (h *Hunt) read(l *log) {
	h.runs, h.steps, h.Met = h.runs+1, h.steps+l.steps, h.Met|l.met
	for _, f := range l.finds {
		if broken := f.broken & h.Watch; broken != 0 || f.broken == 0 {
			h.Watch &^= broken
			h.over = !h.Found(f.part, broken, f.hops) || h.over
		}
	}
	h.Watch &^= l.met
	Must(l.err)
}
