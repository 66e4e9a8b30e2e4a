// Package resultjson lays results out as the JSON that scripts read. Fields may
// be added within a format, but none is removed or changes its meaning.
package resultjson

import (
	"encoding/json"
	"io"
	"math/big"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/tracefile"
	"github.com/mc/mc/state"
)

// Format is the version of every document here.
const Format = 1

// Write prints a document.
func Write[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// A Result is the document of one check.
type Result struct {
	Format      int             `json:"format"`
	Protocol    string          `json:"protocol"`
	Model       state.Model     `json:"model"`
	Verdict     checker.Verdict `json:"verdict"`
	Limit       string          `json:"limit,omitempty"`
	Bounds      []string        `json:"bounds,omitempty"`
	Vacuous     []string        `json:"vacuous,omitempty"`
	Properties  []Property      `json:"properties"`
	States      uint64          `json:"states"`
	Transitions uint64          `json:"transitions"`
	*Rings
	Messages *Messages         `json:"messages,omitempty"`
	Stats    *checker.Stats    `json:"stats,omitempty"`
	Store    string            `json:"store,omitempty"`
	Shard    *Shard            `json:"shard,omitempty"`
	Happened *checker.Happened `json:"happened,omitempty"`
}

// Rings counts the rings, or the graphs, of a size.
type Rings struct {
	Total     uint64 `json:"rings"`
	Checked   uint64 `json:"checked_rings"`
	Violating uint64 `json:"violating_rings"`
}

// A Property is the verdict on one property.
type Property struct {
	Name    string          `json:"name"`
	Verdict checker.Verdict `json:"verdict"`
	Reason  string          `json:"reason,omitempty"`
	Trace   *tracefile.File `json:"trace,omitempty"`
}

// Messages holds the message counts. An average is a fraction such as "9/1".
type Messages struct {
	Best              *Count           `json:"best,omitempty"`
	Worst             *Count           `json:"worst,omitempty"`
	WorstDelayAverage string           `json:"worst_delay_average,omitempty"`
	BestDelayAverage  string           `json:"best_delay_average,omitempty"`
	Distribution      []checker.Bucket `json:"distribution,omitempty"`
	BestTrace         *tracefile.File  `json:"best_trace,omitempty"`
	WorstTrace        *tracefile.File  `json:"worst_trace,omitempty"`
}

// A Count is a number of messages, or [Unbounded].
type Count int

// Unbounded is written as the string "unbounded".
const Unbounded Count = -1

const unboundedJSON = `"unbounded"`

// MarshalJSON implements [json.Marshaler].
func (c Count) MarshalJSON() ([]byte, error) {
	if c == Unbounded {
		return []byte(unboundedJSON), nil
	}
	return json.Marshal(int(c))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Count) UnmarshalJSON(data []byte) error {
	if string(data) == unboundedJSON {
		*c = Unbounded
		return nil
	}
	return json.Unmarshal(data, (*int)(c))
}

// From returns the document of a check.
func From(r *checker.Result) Result {
	document := Result{
		Format: Format, Protocol: r.Protocol, Model: r.Model,
		Verdict: r.Verdict, Limit: r.Limit, Bounds: r.Bounds, Vacuous: r.Vacuous,
		Properties: make([]Property, len(r.Properties)),
		States:     r.States, Transitions: r.Transitions,
		Stats: r.Stats, Store: r.Store, Happened: r.Happened,
	}
	for i, p := range r.Properties {
		document.Properties[i] = Property{p.Name, p.Verdict, p.Reason, tracefile.Encode(p.Trace)}
	}
	if n := r.Networks; n != nil {
		document.Rings = &Rings{n.Total, n.Checked, n.Violating}
	}
	if m := r.Messages; m != nil {
		out := &Messages{
			WorstDelayAverage: fraction(m.WorstDelayAverage), BestDelayAverage: fraction(m.BestDelayAverage),
			Distribution: m.Distribution,
		}
		out.Best, out.BestTrace = fromExtreme(m.Best)
		out.Worst, out.WorstTrace = fromExtreme(m.Worst)
		document.Messages = out
	}
	return document
}

func fromExtreme(e *checker.Extreme) (*Count, *tracefile.File) {
	switch {
	case e == nil:
		return nil, nil
	case e.Unbounded:
		return new(Unbounded), tracefile.Encode(e.Trace)
	default:
		return new(Count(e.Count)), tracefile.Encode(e.Trace)
	}
}

func fraction(r *big.Rat) string {
	if r == nil {
		return ""
	}
	return r.String()
}
