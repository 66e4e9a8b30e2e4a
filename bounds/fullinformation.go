package bounds

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/specs"
)

// FullInformationPrefix begins the name of what [FullInformation] returns.
const FullInformationPrefix = "full-information:"

// FullInformation returns the algorithm that the proof of Theorem 3.1 makes of
// a protocol on a one-way ring. Each message is only a sequence of labels, from
// which its receiver works out what the original would have said. It needs FIFO
// channels with no faults. Of a protocol that polls, it has the executions that
// [Derive] selects. It keeps the standard properties and the message bounds.
func FullInformation(spec specs.Spec) (specs.Spec, error) {
	if err := covered(spec.Protocol); err != nil {
		return spec, err
	}
	full := spec
	full.Name = FullInformationPrefix + spec.Name
	full.Summary = spec.Name + ", with sequences of labels for messages"
	full.Channels = protocols.FIFO
	full.Program = &informed{original: spec.Protocol, machines: map[string]*machine{}}
	// Others may read the original's own state, which is no longer there.
	full.Properties = slices.DeleteFunc(slices.Clone(spec.Properties), func(p specs.Property) bool {
		return p.Messages == nil && !slices.ContainsFunc(specs.Standard(), func(q specs.Property) bool { return q.Name == p.Name })
	})
	if spec.Program.Handles(protocols.OnEmpty) || spec.Program.Handles(protocols.OnAct) {
		full.Formulas = nil // they speak of all executions
	}
	return full, nil
}

func covered(p protocols.Protocol) error {
	switch {
	case p.Topology != protocols.Ring:
		return fmt.Errorf("the report's theorems cover one-way rings only, but the topology of %s is %q", p.Name, p.Topology)
	case p.Program == nil:
		return fmt.Errorf("protocol %q has no Program", p.Name)
	}
	return nil
}

// informed is the program of a full-information algorithm.
type informed struct {
	original protocols.Protocol
	mutex    sync.Mutex
	machines map[string]*machine // by the values of the parameters
	line     line
}

// A content is a message of a full-information algorithm.
type content Sequence

func (c content) Key() string           { return Sequence(c).String() }
func (c content) Show() protocols.Shape { return protocols.Shape{Text: "(" + c.Key() + ")"} }
func (c content) Native() any           { return slices.Clone([]int(c)) }

// received is all of a node's state: how many messages it has had. The next
// one's content tells it again what those were.
type received int

func (r received) Key() string { return strconv.Itoa(int(r)) }
func (r received) Native() any { return int(r) }

func (r received) Show() protocols.Shape {
	return protocols.Shape{Text: "received: " + r.Key(), Kind: protocols.Record, Parts: []protocols.Shape{{Name: "received", Text: r.Key()}}}
}

func (*informed) Durable(protocols.Value) protocols.Value { return nil }
func (*informed) Handler(protocols.EventKind) string      { return "the full-information algorithm" }

// Pure spares it a second run: each call of the original is tested when it is first made.
func (*informed) Pure() bool { return true }

func (*informed) Handles(kind protocols.EventKind) bool {
	return kind == protocols.OnStart || kind == protocols.OnReceive
}

func (p *informed) Run(local protocols.Value, event protocols.Event, host protocols.Host) (protocols.Value, error) {
	count, _ := local.(received)
	last, _ := event.Message.(content)
	if event.Kind == protocols.OnReceive {
		count++
	}
	r, err := p.recall(host, last, int(count))
	if err != nil {
		return nil, err
	}
	for range r.sends {
		host.Send(protocols.Next, append(slices.Clip(last), host.Label()))
	}
	for _, v := range r.outputs {
		host.Output(v)
	}
	if r.next.Decided {
		host.Decide(r.next.Leader)
	}
	if !r.next.Hears(protocols.Prev) {
		host.Listen()
	}
	if r.next.Halted {
		host.Halt()
	}
	return count, nil
}

// recall returns what the original does on its message number count, whose
// content is last.
func (p *informed) recall(host protocols.Host, last content, count int) (*reaction, error) {
	params := map[string]int{}
	var key Sequence
	for _, param := range p.original.Params {
		params[param.Name] = host.Param(param.Name)
		key = append(key, params[param.Name])
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	m := p.machines[key.String()]
	if m == nil {
		m = newMachine(p.original, params)
		p.machines[key.String()] = m
	}
	m.trim()
	p.line.reset(m)
	for _, label := range last {
		if err := p.line.extend(label); err != nil {
			return nil, err
		}
	}
	return p.line.recall(host.Label(), count)
}
