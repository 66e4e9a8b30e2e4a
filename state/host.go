package state

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mc/mc/internal/spell"
	"github.com/mc/mc/protocols"
)

// A host records one run of a handler. It ends the run early by panicking with
// a *Stop.
type host struct {
	Outcome
	system *System
	node   int
	kind   protocols.EventKind
	script []int // answers for the first choices
	widths []int // how many answers each choice had
}

func (h *host) handle(event protocols.Event) {
	h.kind = event.Kind
	next := &h.Next
	switch event.Kind {
	case protocols.OnStart:
		next.Down = false
	case protocols.OnReceive, protocols.OnEmpty:
		next.Polling = false
	case protocols.OnTimeout:
		next.Timers = without(next.Timers, event.Name)
	case protocols.OnAct:
		next.Offers = without(next.Offers, event.Name)
	case protocols.OnPeerDown:
	}
	value, err := h.system.Protocol.Program.Run(next.Value, event, h)
	if err != nil {
		panic(&Stop{Broken, err.Error()})
	}
	next.Value = value
	if next.Halted {
		next.Polling, next.Timers, next.Offers, next.Deaf = false, nil, nil, nil
	}
}

func (h *host) blame(cause string) *Stop {
	return &Stop{Broken, h.system.Protocol.Program.Handler(h.kind) + " " + cause}
}

func (h *host) misuse(format string, args ...any) {
	panic(h.blame(fmt.Sprintf(format, args...)))
}

// need refuses an effect whose event the program could not handle.
func (h *host) need(kind protocols.EventKind, effect string) {
	if program := h.system.Protocol.Program; !program.Handles(kind) {
		h.misuse("%s, but %s is not defined", effect, program.Handler(kind))
	}
}

func (h *host) link(links [][]Link, p protocols.Port, verb string) Link {
	own := links[h.node]
	if p < 0 || int(p) >= len(own) || !own[p].Exists() {
		h.misuse("%s port %d, but on this network (%s) it can use only ports %d", verb, p, h.system.Protocol.Topology, ports(own))
	}
	return own[p]
}

func (h *host) bounded(count int, what string) {
	if count >= maxEffects {
		h.misuse("%s more than %d times", what, maxEffects)
	}
}

func ports(links []Link) []protocols.Port {
	list := make([]protocols.Port, 0, len(links))
	for p, link := range links {
		if link.Exists() {
			list = append(list, protocols.Port(p))
		}
	}
	return list
}

func (h *host) Label() int { return h.system.Labels[h.node] }

func (h *host) Size() int {
	if h.system.Protocol.Topology.IsRing() {
		h.misuse("asks for the size, which a ring node does not know: make it a parameter")
	}
	return h.system.Model.N
}

func (h *host) Ports() []protocols.Port { return ports(h.system.Out[h.node]) }

func (h *host) Weight(p protocols.Port) int {
	if !h.system.Protocol.Weighted {
		h.misuse("asks for a weight, but the protocol does not set Weighted")
	}
	return h.link(h.system.Out, p, "asks for the weight of").Weight
}

func (h *host) Param(name string) int {
	value, err := h.system.Param(name)
	if err != nil {
		h.misuse("reads an %v", err)
	}
	return value
}

// Param returns the value of one of the protocol's parameters.
func (s *System) Param(name string) (int, error) {
	value, ok := s.Model.Params[name]
	if !ok {
		return 0, spell.Unknown("parameter", name, slices.Sorted(maps.Keys(s.Model.Params)))
	}
	return value, nil
}

func (h *host) Send(to protocols.Port, m protocols.Value) {
	h.link(h.system.Out, to, "sends on")
	h.bounded(len(h.Sends), "sends")
	h.Sends = append(h.Sends, Send{to, m})
}

func (h *host) Decide(label int) {
	if h.Next.Decided && h.Next.Leader != label && !h.system.Protocol.Revisable {
		panic(&Stop{Failed, fmt.Sprintf("it decides on %d after deciding on %d, and decisions are final", label, h.Next.Leader)})
	}
	h.Next.Decided, h.Next.Leader = true, label
}

func (h *host) Output(v int) {
	h.bounded(len(h.Next.Outputs), "outputs")
	h.Next.Outputs = append(slices.Clip(h.Next.Outputs), v)
}

func (h *host) Halt() {
	if !h.system.Protocol.Halts {
		h.misuse("halts, but the protocol does not set Halts")
	}
	h.Next.Halted = true
}

func (h *host) Poll() {
	h.need(protocols.OnEmpty, "polls")
	h.Next.Polling = true
}

func (h *host) Listen(heard ...protocols.Port) {
	for _, p := range heard {
		h.link(h.system.In, p, "listens to")
	}
	h.Next.Deaf = slices.DeleteFunc(ports(h.system.In[h.node]), func(p protocols.Port) bool { return slices.Contains(heard, p) })
}

func (h *host) ListenAll() { h.Next.Deaf = nil }

func (h *host) SetTimer(name string) {
	h.need(protocols.OnTimeout, "sets a timer")
	h.Next.Timers, h.Resets = with(h.Next.Timers, name), with(h.Resets, name)
}

func (h *host) CancelTimer(name string) {
	h.Next.Timers, h.Resets = without(h.Next.Timers, name), with(h.Resets, name)
}

func (h *host) Offer(action string) {
	h.need(protocols.OnAct, "offers a step")
	h.Next.Offers = with(h.Next.Offers, action)
}

func (h *host) Withdraw(action string) { h.Next.Offers = without(h.Next.Offers, action) }

func (h *host) Choose(n int) int {
	if n < 1 {
		h.misuse("chooses among %d things", n)
	}
	const maxChoices = 1 << 10
	if len(h.Choices) == maxChoices {
		h.misuse("chooses more than %d times in one step", maxChoices)
	}
	choice := 0
	if i := len(h.Choices); i < len(h.script) {
		choice = h.script[i]
	}
	h.Choices, h.widths = append(h.Choices, choice), append(h.widths, n)
	return choice
}

func (h *host) Coin() bool {
	if h.kind != protocols.OnStart {
		h.misuse("tosses the coin, which is for the start only: later, use Choose")
	}
	if h.Outcome.Coin == 0 {
		h.Outcome.Coin = 1 + h.Choose(2)
	}
	return h.Outcome.Coin == 2
}

func (h *host) Assert(ok bool, message string) {
	if !ok {
		panic(&Stop{Failed, message})
	}
}

func (h *host) Within(ok bool, bound string) {
	if !ok {
		panic(&Stop{OutOfBound, bound})
	}
}

// panicSite returns " at file:line" for the code that raised the panic now
// being recovered.
func panicSite() string {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for panicking, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if panicking && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf(" at %s:%d", filepath.Base(frame.File), frame.Line)
		}
		panicking = panicking || frame.Function == "runtime.gopanic"
	}
	return ""
}
