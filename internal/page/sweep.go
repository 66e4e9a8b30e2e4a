package page

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/bounds"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/page/plot"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/internal/sweeptable"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/specs"
)

// seriesOf names what the rows that share a plot have in common.
func seriesOf(s sweeptable.Row) string {
	return render.Clean(s.Result.Protocol) + ": " + render.Model(s.Protocol, s.Result.Model)
}

// Sweep returns the page of a sweep, with a plot and a table for each protocol
// and model in it. sizes must be in ascending order, not empty, and have their
// Protocol.
func Sweep(sizes []sweeptable.Row) ([]byte, error) {
	d, verdict := &document{}, checker.Holds
	var names, within []string
	series := map[string][]sweeptable.Row{}
	for _, s := range sizes {
		r := s.Result
		names, d.Lead, within = once(names, render.Clean(r.Protocol)), once(d.Lead, seriesOf(s)), once(within, r.Bounds...)
		// A protocol that never polls has the same row under both receive modes.
		if rows := series[seriesOf(s)]; len(rows) == 0 || rows[len(rows)-1].Result.Model.N != r.Model.N {
			series[seriesOf(s)] = append(rows, s)
		}
		if verdict != checker.Violated && r.Verdict != checker.Holds {
			verdict = r.Verdict
		}
	}
	d.Title = fmt.Sprintf("%s, n = %d to %d", render.And(names), sizes[0].Result.Model.N, sizes[len(sizes)-1].Result.Model.N)
	d.Verdict = cell{Text: render.Verdict(&checker.Result{Verdict: verdict, Bounds: within}), Class: string(verdict)}
	for _, name := range d.Lead {
		var suffix string // no more than tells the series apart
		switch {
		case len(series) > len(names):
			suffix = " for " + name
		case len(series) > 1:
			suffix = " for " + render.Clean(series[name][0].Result.Protocol)
		}
		d.addSeries(series[name], suffix)
	}
	return d.html()
}

// once appends those of items that list lacks.
func once(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (d *document) addSeries(sizes []sweeptable.Row, suffix string) {
	noun := render.NetworkNoun(sizes[0].Protocol.Topology)
	table := section{Heading: "Each size" + suffix, Columns: []string{"n", "verdict", noun + "s", "best", "worst-delay average", "worst"}}
	spread := section{Heading: "The worst count over " + noun + "s" + suffix}
	for _, s := range sizes {
		table.Rows, table.Notes = append(table.Rows, d.sweepRow(s.Result)), append(table.Notes, sweepNotes(s)...)
		spread.Figures = append(spread.Figures, distribution(s.Protocol, s.Result)...)
	}
	d.Sections = append(d.Sections, table)
	if curves := curves(sizes); len(curves) > 0 {
		d.Sections = append(d.Sections, section{Heading: "Messages against n" + suffix, Figures: []figure{{Picture: plot.Lines(curves)}}})
	}
	if len(spread.Figures) > 0 {
		d.Sections = append(d.Sections, spread)
	}
}

func (d *document) sweepRow(r *checker.Result) []cell {
	n := r.Model.N
	row := cells(strconv.Itoa(n), "", "1", "–", "–", "–")
	row[1] = cell{strings.TrimPrefix(render.Verdict(r), "Verdict: "), string(r.Verdict), ""}
	for _, p := range r.Properties {
		if link := d.show(counterexample(p).atSize(n)); row[1].Link == "" {
			row[1].Link = link
		}
	}
	if all := r.Networks; all != nil {
		if row[2].Text = render.Number(all.Total); all.Checked < all.Total {
			row[2].Text = render.Number(all.Checked) + " of " + row[2].Text
		}
	}
	if m := r.Messages; m != nil {
		row[5].Text, row[3].Text = render.Extreme(m.Worst), render.Extreme(m.Best)
		row[5].Link, row[3].Link = d.showExtremes(extreme("worst", m.Worst).atSize(n), extreme("best", m.Best).atSize(n))
		if m.WorstDelayAverage != nil {
			row[4].Text = render.Fraction(m.WorstDelayAverage)
		}
	}
	return row
}

func sweepNotes(s sweeptable.Row) []string {
	notes := lines(render.Vacuity(s.Result))
	for _, b := range s.Bounds {
		if met, known := b.Met(s.Result); known && !met {
			notes = append(notes, fmt.Sprintf("%s, which is %s, is not met.", claim(b), render.Fraction(b.Value)))
		}
	}
	for i := range notes {
		notes[i] = fmt.Sprintf("n = %d. %s", s.Result.Model.N, notes[i])
	}
	return notes
}

func claim(b bounds.Bound) string { return render.Clean(fmt.Sprintf("%s %s %s", b.Of, b.Is, b.Name)) }

// curves gives a curve for each measure and each bound that has any value.
func curves(sizes []sweeptable.Row) []plot.Curve {
	var curves []plot.Curve
	add := func(name string, of specs.Measure, bound bool, n int, value *big.Rat) {
		if value == nil {
			return
		}
		i := slices.IndexFunc(curves, func(c plot.Curve) bool { return c.Name == name })
		if i < 0 {
			i, curves = len(curves), append(curves, plot.Curve{Name: name, Of: of, Bound: bound})
		}
		y, _ := value.Float64()
		curves[i].Points = append(curves[i].Points, plot.Point{N: n, Y: y, Exactly: render.Fraction(value)})
	}
	for _, s := range sizes {
		n := s.Result.Model.N
		if m := s.Result.Messages; m != nil {
			add("worst", specs.WorstCase, false, n, finite(m.Worst))
			add("worst-delay average", specs.Average, false, n, m.WorstDelayAverage)
			add("best", specs.BestCase, false, n, finite(m.Best))
		}
		for _, b := range s.Bounds {
			add(claim(b), b.Of, true, n, b.Value)
		}
	}
	return curves
}

func finite(e *checker.Extreme) *big.Rat {
	if e == nil || e.Unbounded {
		return nil
	}
	return big.NewRat(int64(e.Count), 1)
}

// distribution returns the figure of a result's distribution, if it has one.
func distribution(p protocols.Protocol, r *checker.Result) []figure {
	if r.Messages == nil || r.Networks == nil || len(r.Messages.Distribution) == 0 {
		return nil
	}
	var total uint64
	for _, b := range r.Messages.Distribution {
		total += b.Networks
	}
	counted := render.Count(r.Networks.Checked, render.NetworkNoun(p.Topology))
	if total != r.Networks.Checked {
		counted += ", once for each fall of the coins"
	}
	caption := fmt.Sprintf("n = %d: %s, by worst count", r.Model.N, counted)
	return []figure{{plot.Bars(caption, r.Messages.Distribution), caption}}
}
