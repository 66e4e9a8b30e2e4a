// Package step gives the successors of a global state, from the memo. Every
// search goes through it, so the model's rules and the reductions stand here
// once. docs/reduction.md argues why each reduction is sound.
package step

import (
	"math/bits"
	"slices"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
	"github.com/mc/mc/state/memo"
)

// A State is a global state.
type State struct {
	Cells []*memo.Cell
	// Spent counts the faults so far, in the order of state.FaultKinds.
	Spent [budgets]uint16
}

const budgets = 5

func (st *State) set(from *State) {
	st.Cells, st.Spent = append(st.Cells[:0], from.Cells...), from.Spent
}

// An Edge leads to a successor: by one step or, under reduction, by a chain.
type Edge struct {
	// Cost counts the messages sent, and Steps is at least 1 except to an initial state.
	Cost, Steps uint32
	// Asleep holds the moves that the successor need not take, because another
	// order of the same steps takes them earlier.
	Asleep Moves
	// Node and Outcome describe the first step. Outcome is nil for a fault.
	Node    int
	Outcome *memo.Outcome

	touched nodes // those whose cells may have changed
}

// nodes is a set of nodes, in which those 64 apart share a bit.
type nodes = uint64

func bit(node int) nodes { return 1 << (node & 63) }

// An Emit receives a successor. Its arguments last only until it returns.
type Emit func(st *State, e *Edge)

// An Expansion sums up a state's steps.
type Expansion struct {
	Transitions int
	// Terminal says that nothing but faults can happen.
	Terminal bool
	// CutOff says that one of the nodes' own steps does not complete. A restart is none.
	CutOff bool
	// Stop is the gravest of the steps that do not complete, if there is one.
	Stop *Hop
}

// A Stepper expands states, for one goroutine.
type Stepper struct {
	Mode
	Tally
	Memo *memo.Memo
	// Coins, if set, fixes each node's coin: 1 or 2, or 0 for a node with none.
	Coins []int
	// Origin, if set, is the only initial state, and OriginCost its cost.
	Origin     *State
	OriginCost int
	// Sleepy asks for Edge.Asleep.
	Sleepy bool

	pusher memo.Pusher
	relays memo.Relayer
	quiet  bool
	budget [budgets]uint16
	faulty bool // the model has faults

	ports  int       // the most ports that a node has
	peers  []int32   // the node behind port p of node i is at i*ports+p
	inlets [][]inlet // the channels that lead to each node
	order  []int     // the node at each place of the network

	work State
	edge Edge
	// posting says that a chain follows, so messages wait in post until it delivers them.
	posting  bool
	post     []letter
	openings []opening
	oneStart bool // each opening has one move, and it is picked
	members  [64]member
	sleeper  sleeper
	judge    judge
	hops     *[]Hop // where to record steps, or nil
}

// An inlet is a channel, as the receiver has it.
type inlet struct {
	peer int // where in peers its sender is
	// port is the receiver's port for it, and farPort the sender's.
	port, farPort memo.Ports
}

// New returns a stepper for the memo's own network.
func New(m *memo.Memo, claims []specs.Property) *Stepper {
	system, n := m.System, len(m.Nodes)
	s := &Stepper{Memo: m, pusher: m.NewPusher(), relays: m.NewRelayer(), quiet: m.Quiet()}
	s.judge.claims, s.work.Cells, s.order = claims, Private[*memo.Cell](n), Private[int](n)
	for i, kind := range state.FaultKinds() {
		s.budget[i] = uint16(*system.Model.Of(kind))
	}
	s.post = Private[letter](4 * n)[:0]
	s.sleeper.first, s.sleeper.growths = Private[uint8](n), Private[growth](n)
	s.faulty = s.budget != [budgets]uint16{}
	for i := range n {
		s.ports = max(s.ports, len(system.Out[i]))
		s.order[i] = i
	}
	s.peers, s.inlets = Private[int32](n*s.ports), make([][]inlet, n)
	for i := range n {
		for p, link := range system.Out[i] {
			s.peers[i*s.ports+p] = int32(max(link.Node, system.In[i][p].Node))
			if in := system.In[i][p]; in.Exists() {
				s.inlets[i] = append(s.inlets[i], inlet{i*s.ports + p, memo.PortBit(protocols.Port(p)), memo.PortBit(in.Port)})
			}
		}
	}
	return s
}

// Private returns a short slice that shares no cache line with another, for a
// goroutine to write at every step.
func Private[T any](length int) []T {
	const margin = 64
	return make([]T, length+2*margin)[margin : margin+length : margin+length]
}

// Wire puts the nodes of a ring in this order, clockwise.
func (s *Stepper) Wire(order []int) {
	copy(s.order, order)
	prev := order[len(order)-1]
	for _, node := range order {
		s.peers[2*prev+int(protocols.Next)], s.peers[2*node+int(protocols.Prev)] = int32(node), int32(prev)
		prev = node
	}
	s.judge.system = nil
}

// Expand emits the successors of st, less those by the moves asleep.
func (s *Stepper) Expand(st *State, asleep Moves, emit Emit) Expansion {
	var x Expansion
	flags, moves := s.enter(st)
	x.Transitions = moves
	x.Terminal = x.Transitions == 0 && flags&memo.Waits == 0
	if flags&memo.Stops != 0 {
		for node, c := range st.Cells {
			x.Transitions -= x.noteStops(node, c.Moves)
		}
	}
	faults := s.faultsPossible(st)
	switch s.posting = s.Reduce && !faults; {
	case s.posting:
		x.Transitions = s.expandReduced(st, emit)
	case s.Sleepy && moves <= maxSleepers:
		s.expandAwake(st, moves, asleep, emit)
	default:
		for node, c := range st.Cells {
			s.expandMoves(st, node, c.Moves, emit)
		}
	}
	if flags&(memo.Waits|memo.Delivers) == memo.Waits {
		for node, c := range st.Cells {
			moves := s.timeouts(c)
			x.noteStops(node, moves)
			x.Transitions += s.expandMoves(st, node, moves, emit)
		}
	}
	if faults {
		s.expandFaults(st, &x, emit)
	}
	return x
}

// Enabled visits each event of the nodes' own that can happen in st, some more than once.
func (s *Stepper) Enabled(st *State, visit func(node int, e *memo.Event)) {
	flags, _, _ := s.ready(st.Cells)
	for node, c := range st.Cells {
		for _, move := range s.enabled(c, flags) {
			visit(node, move.Reaction.Event)
		}
	}
}

// enter makes st the working state, and its cells ready. It returns their flags
// and how many moves they have.
func (s *Stepper) enter(st *State) (flags memo.Flags, moves int) {
	z, cells := &s.sleeper, st.Cells
	work, first := s.work.Cells[:len(cells)], z.first[:len(cells)]
	var firsts uint64
	for node, c := range cells {
		if !c.IsReady() {
			s.prepare(cells)
			return s.enter(st)
		}
		work[node], first[node], z.owner[moves&63], firsts = c, uint8(moves), uint32(node), firsts|1<<(moves&63)
		flags, moves = flags|c.Flags, moves+len(c.Moves)
	}
	s.edge.touched, s.posting, s.post, s.Seen, z.firsts = 0, false, s.post[:0], s.Seen|flags, firsts
	return flags, moves
}

// ready makes cells ready. It returns their flags, the nodes that have moves,
// and how many moves they have.
func (s *Stepper) ready(cells []*memo.Cell) (flags memo.Flags, busy nodes, moves int) {
	for node, c := range cells {
		if !c.IsReady() {
			s.prepare(cells)
			return s.ready(cells)
		}
		flags, moves = flags|c.Flags, moves+len(c.Moves)
		busy |= nodes(c.Flags&memo.Busy) << (node & 63)
	}
	s.Seen |= flags
	return flags, busy, moves
}

func (s *Stepper) prepare(cells []*memo.Cell) {
	for _, c := range cells {
		s.Memo.Ready(c)
	}
}

// enabled returns a cell's moves in a state with these flags, timers included.
func (s *Stepper) enabled(c *memo.Cell, flags memo.Flags) []memo.Move {
	if flags&memo.Delivers != 0 || c.Flags&memo.Waits == 0 {
		return c.Moves
	}
	return slices.Concat(c.Moves, s.timeouts(c))
}

func (s *Stepper) timeouts(c *memo.Cell) []memo.Move {
	if c.Flags&memo.Waits == 0 {
		return nil
	}
	moves := s.Memo.Timeouts(c)
	for _, move := range moves {
		if !move.Reaction.Learnt {
			s.Seen |= memo.Unlearnt
		}
	}
	return moves
}

// noteStops keeps the gravest stop among the moves, and returns their number.
func (x *Expansion) noteStops(node int, moves []memo.Move) int {
	count := 0
	for _, move := range moves {
		if move.Stop != nil {
			x.noteStop(ownHop(node, move))
			x.CutOff = true
			count++
		}
	}
	return count
}

func (x *Expansion) noteStop(hop Hop) {
	if x.Stop == nil || Gravity(hop.Stop) > Gravity(x.Stop.Stop) {
		x.Stop = &hop
	}
}

// Fatal is the Gravity of a fault in a handler.
const Fatal = 2

// Gravity orders the kinds of stop: a bound, a failed assertion, an error.
func Gravity(stop *state.Stop) int {
	return slices.Index([]state.StopKind{state.OutOfBound, state.Failed, state.Broken}, stop.Kind)
}

// expandMoves emits the successor by each move that completes, and counts them.
func (s *Stepper) expandMoves(st *State, node int, moves []memo.Move, emit Emit) int {
	count := 0
	for _, move := range moves {
		if move.Next == nil {
			continue
		}
		s.begin(st, node, move.Outcome)
		s.take(node, move)
		s.finish(emit)
		count++
	}
	return count
}

// begin starts an edge from st, which has been entered.
func (s *Stepper) begin(st *State, node int, outcome *memo.Outcome) {
	e, work := &s.edge, s.work.Cells[:len(st.Cells)]
	for touched := e.touched; touched != 0; touched &= touched - 1 {
		for i := bits.TrailingZeros64(touched); i < len(work); i += 64 {
			work[i] = st.Cells[i]
		}
	}
	s.work.Spent = st.Spent
	e.Cost, e.Steps, e.Asleep, e.Node, e.Outcome, e.touched = 0, 0, 0, node, outcome, 0
}

// take makes one of a node's own moves in the working state.
func (s *Stepper) take(node int, move memo.Move) {
	if s.hops != nil {
		*s.hops = append(*s.hops, ownHop(node, move))
	}
	s.apply(node, move)
}

func (s *Stepper) apply(node int, move memo.Move) {
	s.edge.Steps++
	s.place(node, move.Next)
	if len(move.Sends) > 0 {
		s.send(node, move.Sends)
	}
}

// place gives a node of the working state another cell.
func (s *Stepper) place(node int, c *memo.Cell) {
	s.work.Cells[node], s.edge.touched = c, s.edge.touched|bit(node)
}

func (s *Stepper) send(node int, sends []memo.Send) {
	s.edge.Cost += uint32(len(sends))
	for i := range sends {
		send := &sends[i]
		to := int(s.peers[node*s.ports+int(send.Port)])
		if s.posting {
			s.post = append(s.post, letter{to, send.Event})
			continue
		}
		before := s.work.Cells[to]
		after := s.pusher.Known(before, send.Event)
		if after == nil {
			after = s.pusher.Push(before, send.Event)
		}
		if s.place(to, after.Cell); s.sleeper.asleep != 0 {
			s.sleeper.carry(to, before, after.Cell, after.Carry)
		}
	}
}

// finish emits the working state, under reduction after the chain that follows it.
func (s *Stepper) finish(emit Emit) {
	if s.posting {
		s.chain()
	}
	emit(&s.work, &s.edge)
}
