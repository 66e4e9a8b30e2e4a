package page_test

import (
	"context"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mc/mc/bounds"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/checker/matrix"
	"github.com/mc/mc/internal/page"
	"github.com/mc/mc/internal/sweeptable"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/protocols/catalog"
	"github.com/mc/mc/state"
)

func TestBrowser(t *testing.T) {
	ctx := browser(t)
	for name, test := range map[string]func(context.Context, *testing.T){
		"stepping": stepping, "exercise": exercise, "long": long, "markup": markupStaysText,
		"counterexample": counterexample, "outcomes": outcomes, "one-for-both": oneForBoth, "sweep": sweep, "matrix": grid,
	} {
		t.Run(name, func(t *testing.T) { test(ctx, t) })
	}
}

func single(t *testing.T, s page.Schedule) []byte { return must(page.Single(s, "One schedule"))(t) }

func stepping(ctx context.Context, t *testing.T) {
	b := open(ctx, t, single(t, eventful(t)), "run/1")
	b.shows(".caption", "Step 1 of 11 · 8 messages sent, 7 in flight", "node 1 receives 2 from node 0: it overtook 1")
	b.shows(".card.fresh .changed", "Last 2", "from node 0: 1, 3, 4")
	b.shows(".network text", "follows 0")
	b.is(`document.querySelectorAll(".message.flying").length`, "7")
	b.is(`[...document.querySelectorAll(".lane, .shaft, .cross")].some(e => getComputedStyle(e).stroke === "none")`, "false")

	b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft))
	b.shows(".caption", "Step 3 of 11", "drops 3")
	b.is("location.hash", "#run/3")
	b.is(`document.querySelector(".permalink").hash`, "#run/3")

	b.click("button.violated")
	b.shows(".caption", "node 0 crashes", "node 0 is missed")
	b.click(`[data-go="next"]`)
	b.shows(".caption", "Step 6 of 11")
	b.click(`.row[data-step="8"] text`)
	b.shows(".caption", "node 0 restarts", "16 messages sent")
	b.click(`input`) // the middle of the slider
	b.is(`["#run/5", "#run/6"].includes(location.hash)`, "true")

	b.do(chromedp.KeyEvent(kb.Home + kb.ArrowLeft))
	b.shows(".caption", "Step 0 of 11")
	b.eval(`location.hash = "run/999"`)
	b.shows(".caption", "Step 11 of 11 ↺ in the loop")
	b.is(`document.querySelectorAll(".caption.shown, .card.shown").length`, "4")
	b.fits()
}

func exercise(ctx context.Context, t *testing.T) {
	s := wander(t, catalog.CoordinatorTotalOrder().Protocol, state.Model{N: 4})
	b := open(ctx, t, single(t, s), "run/0")
	b.shows(".card", "clock 11", "clock 22", "timestamp sender body acknowledgedBy 34 2 Coordinator [2]", "45 3 Coordinator [3]")
	b.do(chromedp.KeyEvent(kb.End))
	b.is(`[...document.querySelectorAll(".card.shown h3")].filter(h => h.innerText.includes("output 2,3")).length`, "4")
	b.eval(`location.hash = "run/12"`)
	b.fits()
}

func long(ctx context.Context, t *testing.T) {
	p := protocols.Protocol{Name: "relay", Topology: protocols.Ring, Program: protocols.Handlers[relay, int]()}
	b := open(ctx, t, single(t, wander(t, p, state.Model{N: 12})), "run/400")
	b.shows(".caption", "Step 400 of 504 · 412 messages sent, 12 in flight")
	b.is(`((row, pane) => pane.top < row.top && row.bottom < pane.bottom)(
		...[".row.now", ".time"].map(s => document.querySelector(s).getBoundingClientRect()))`, "true")
	b.is(`(pane => pane.scrollWidth <= pane.clientWidth)(document.querySelector(".time"))`, "true") // all 12 lanes
	b.fits()
}

func markupStaysText(ctx context.Context, t *testing.T) {
	b := open(ctx, t, single(t, noisySchedule(t)), "")
	text, _, _ := strings.Cut(markup, "\n")
	for _, selector := range []string{"h1", "h2", ".caption b", ".caption .violated", ".card .value", ".card td", ".inbox"} {
		b.shows(selector, text)
	}
	b.shows(".diagram .label", "</script><img")
	b.is(`[document.images.length, document.scripts.length, window.hurt]`, "0,1,")
	b.fits()
}

func counterexample(ctx context.Context, t *testing.T) {
	spec := catalog.LeLann()
	r := must(checker.Check(ctx, spec, checker.Options{Model: state.Model{N: 2, Channels: protocols.Unordered}, KeepGoing: true}))(t)
	b := open(ctx, t, must(page.Check(spec.Protocol, r))(t), "")
	b.shows("header", "Verdict: violated", "unordered channels")
	b.shows(".caption .violated", "is violated")
	b.fits()
	b.click(`a[href="#worst"]`)
	b.shows(".viewer h2", "The worst schedule (messages: 4)")
	b.shows(".caption", "4 messages sent")
}

func oneForBoth(ctx context.Context, t *testing.T) {
	spec := catalog.ChangRoberts()
	r := must(checker.Check(ctx, spec, checker.Options{Model: state.Model{Labels: []int{3, 2, 1}}}))(t)
	b := open(ctx, t, must(page.Check(spec.Protocol, r))(t), "best/2")
	b.is(`document.querySelectorAll(".panes").length`, "1")
	b.shows(".viewer h2", "The best schedule (messages: 9)")
	b.shows(".caption", "Step 2 of 9")
	b.click(`[data-go="next"]`)
	b.is("location.hash", "#best/3")
	b.click(`.summary a[href="#worst"]`)
	b.shows(".viewer h2", "The worst schedule (messages: 9)")
	b.shows(".caption", "Step 9 of 9")
	b.is(`[".caption.shown", ".card.shown", ".future", ".flying"].map(s => document.querySelectorAll(s).length)`, "1,3,0,0")
	b.fits()
}

func outcomes(ctx context.Context, t *testing.T) {
	spec := catalog.CoordinatorRace()
	r := must(checker.Check(ctx, spec, checker.Options{Model: state.Model{N: 4}, Outcomes: true}))(t)
	b := open(ctx, t, must(page.Check(spec.Protocol, r))(t), "")
	b.shows("h2", "16 outcomes: 4 with no leader, 8 with 1 leader, 4 with 2 leaders")
	b.click(`a[href="#outcome-16"]`)
	b.shows(".viewer h2", "Outcome 16")
	b.fits()
}

func sweep(ctx context.Context, t *testing.T) {
	spec := catalog.ChangRoberts()
	var rows []sweeptable.Row
	for _, n := range []int{2, 3, 4, 5, 6, 7} {
		r := must(checker.Check(ctx, spec, checker.Options{Model: state.Model{N: n}}))(t)
		rows = append(rows, sweeptable.Row{Protocol: spec.Protocol, Result: r, Bounds: must(bounds.Known(spec, r.Model))(t)})
	}
	b := open(ctx, t, must(page.Sweep(rows))(t), "")
	b.shows(".curve.worst", "worst at n = 7: 35")
	b.shows(".curve.average", "worst-delay average at n = 4: 37/3")
	b.shows(".curve.bound", "Theorem 4.2", "Burns")
	b.shows(".bar", "1 with 35 messages")
	b.fits()
	b.click(`a[href="#n7-worst"]`)
	b.shows(".caption", "35 messages sent")
	b.click(`.summary a[href="#n7-best"]`)
	b.shows(".caption", "20 messages sent")
}

func grid(ctx context.Context, t *testing.T) {
	spec := catalog.ChangRoberts()
	table := must(matrix.Run(ctx, spec, matrix.Options{Sizes: []int{2, 3}}))(t)
	b := open(ctx, t, must(page.Matrix(spec.Protocol, table))(t), "")
	b.is(`document.querySelectorAll("td.violated:not(:has(a))").length`, "0")
	b.click(`a[href="#n3-1-drop-fifo"]`)
	b.shows(".viewer h2", "n = 3. A counterexample")
	b.shows(".diagram .drop", "drops")
	b.fits()
}
