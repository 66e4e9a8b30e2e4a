package nodeview_test

import (
	"testing"

	"github.com/mc/mc/internal/nodeview"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

type entry struct{ Term, Value int }

type keeper struct {
	Plain []int
	Log   []entry
	Mixed []any
	Inner struct {
		Count int
		Peers map[int]entry
	}
}

func (k *keeper) Start(env protocols.Env[int]) {
	k.Plain, k.Log, k.Mixed = []int{1}, []entry{{1, 10}}, []any{entry{1, 2}, 3}
	k.Inner.Peers = map[int]entry{7: {2, 20}}
	env.Send(protocols.Next, 10)
}

func (k *keeper) Receive(_ protocols.Env[int], _ protocols.Port, m int) {
	k.Log = append(k.Log, entry{1, m})
	k.Inner.Count++
}

func TestRecordsBecomeTablesAndChangesAreStarred(t *testing.T) {
	p := protocols.Protocol{Name: "keeper", Topology: protocols.Ring, Program: protocols.Handlers[keeper, int]()}
	system, err := state.NewSystem(p, state.Model{N: 1})
	if err != nil {
		t.Fatal(err)
	}
	trace := &state.Trace{System: system}
	for range 2 {
		if err := trace.Apply(trace.Events()[0]); err != nil {
			t.Fatal(err)
		}
	}
	const want = `  node 1  undecided  Plain = [1], Mixed = [Entry(Term: 1, Value: 2), 3], Inner.Count* = 1
      Log*:  Term  Value
             1     10
         *   1     10
      Inner.Peers:  key  Term  Value
                    7    2     20
  no message is in flight
`
	if got := nodeview.NewText(system).Of(trace.Before(0), trace.Last()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
