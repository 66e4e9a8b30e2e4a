package protocols

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/mc/mc/protocols/internal/plain"
)

// Handlers returns the program whose nodes are structs of type N and whose
// messages have type M, as in Handlers[node, int](). Go infers P.
//
// A node and its messages may hold numbers, strings, structs, arrays, slices,
// maps, pointers and interfaces, in fields exported or not. They are copied
// between steps, so no two parts of one value may share memory, and a pointer's
// identity means nothing. What breaks these rules is refused by name when the
// protocol is checked, as is an optional handler with the wrong signature.
func Handlers[N, M any, P interface {
	*N
	Node[M]
}]() Program {
	p := &handlers[N, M, P]{}
	p.name, _, _ = strings.Cut(reflect.TypeFor[N]().Name(), "[")
	p.ready = sync.OnceValue(p.prepare) // a program lists many protocols, and runs one
	return p
}

type handlers[N, M any, P interface {
	*N
	Node[M]
}] struct {
	name        string
	nodes       *plain.Type[N]
	messages    *plain.Type[M]
	keepDurable func(to, from *N) // nil if nothing is durable
	// ready fills in the three above, or says why it cannot.
	ready func() error
}

// methods lists the handlers by [EventKind].
func methods() [OnPeerDown + 1]struct{ name, params string } {
	return [...]struct{ name, params string }{
		OnStart:    {"Start", ""},
		OnReceive:  {"Receive", ", from protocols.Port, m M"},
		OnEmpty:    {"Empty", ""},
		OnTimeout:  {"Timeout", ", timer string"},
		OnAct:      {"Act", ", action string"},
		OnPeerDown: {"PeerDown", ", peer protocols.Port"},
	}
}

func (p *handlers[N, M, P]) prepare() (err error) {
	if p.nodes, err = plain.Of[N](p.name); err != nil {
		return err
	}
	if p.messages, err = plain.Of[M]("message"); err != nil {
		return err
	}
	if p.keepDurable, err = p.nodes.Durable(); err != nil {
		return err
	}
	for method := range reflect.TypeFor[P]().Methods() {
		for kind, want := range methods() {
			if strings.EqualFold(method.Name, want.name) && !p.Handles(EventKind(kind)) {
				return fmt.Errorf("%s.%s would never be called: the handler is %s(env protocols.Env[%s]%s), with no result",
					p.name, method.Name, want.name, reflect.TypeFor[M](), want.params)
			}
		}
	}
	return nil
}

// Err says why the program cannot run at all, if it cannot.
func (p *handlers[N, M, P]) Err() error { return p.ready() }

func (p *handlers[N, M, P]) Handler(kind EventKind) string {
	return p.name + "." + methods()[kind].name
}

func (p *handlers[N, M, P]) Handles(kind EventKind) (ok bool) {
	switch node := any(P(nil)); kind {
	case OnStart, OnReceive:
		ok = true
	case OnEmpty:
		_, ok = node.(Poller[M])
	case OnTimeout:
		_, ok = node.(Sleeper[M])
	case OnAct:
		_, ok = node.(Actor[M])
	case OnPeerDown:
		_, ok = node.(Watcher[M])
	}
	return ok
}

func (p *handlers[N, M, P]) Run(state Value, event Event, host Host) (Value, error) {
	if err := p.ready(); err != nil {
		return nil, err
	}
	next := &nodeValue[N]{value[N]{of: p.nodes}}
	if state != nil {
		state.(*nodeValue[N]).copyTo(&next.v)
	}
	e := &env[M]{Context: host, host: host, messages: p.messages}
	call(P(&next.v), e, event)
	if e.err != nil {
		return nil, fmt.Errorf("%s sends what cannot be kept: %w", p.Handler(event.Kind), e.err)
	}
	if err := next.seal(); err != nil {
		return nil, fmt.Errorf("%s leaves a state that cannot be kept: %w", p.Handler(event.Kind), err)
	}
	return next, nil
}

func call[M any](node Node[M], e Env[M], event Event) {
	switch event.Kind {
	case OnStart:
		node.Start(e)
	case OnReceive:
		node.Receive(e, event.Port, event.Message.(*messageValue[M]).copy())
	case OnEmpty:
		node.(Poller[M]).Empty(e)
	case OnTimeout:
		node.(Sleeper[M]).Timeout(e, event.Name)
	case OnAct:
		node.(Actor[M]).Act(e, event.Name)
	case OnPeerDown:
		node.(Watcher[M]).PeerDown(e, event.Port)
	}
}

func (p *handlers[N, M, P]) Durable(state Value) Value {
	if state == nil || p.ready() != nil || p.keepDurable == nil {
		return nil
	}
	left := &nodeValue[N]{value[N]{of: p.nodes}}
	p.keepDurable(&left.v, &state.(*nodeValue[N]).v)
	_ = left.seal() // part of a state that was accepted
	return left
}

// An env is the [Env] of one run of a handler.
type env[M any] struct {
	Context
	host     Host
	messages *plain.Type[M]
	err      error // about the first message that was refused
}

func (e *env[M]) Send(to Port, m M) { e.send(m, to) }

func (e *env[M]) Broadcast(m M) { e.send(m, e.Ports()...) }

func (e *env[M]) send(m M, ports ...Port) {
	sent := &messageValue[M]{value[M]{of: e.messages, v: m}}
	if err := sent.seal(); err != nil {
		e.err = cmp.Or(e.err, err)
		return
	}
	e.messages.Detach(&sent.v)
	for _, port := range ports {
		e.host.Send(port, sent)
	}
}
