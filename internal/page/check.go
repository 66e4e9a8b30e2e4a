package page

import (
	"strconv"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/protocols"
)

// mostOutcomes is how many outcomes get their schedules drawn. All are listed.
const mostOutcomes = 256

// Check returns the page of one check.
func Check(p protocols.Protocol, r *checker.Result) ([]byte, error) {
	heading := lines(render.Heading(p, r))
	d := &document{Title: heading[0], Lead: heading[1:], Verdict: cell{Text: render.Verdict(r), Class: string(r.Verdict)}}
	properties := section{Heading: "Properties", Notes: lines(render.Vacuity(r) + render.Searched(p, r))}
	for _, property := range r.Properties {
		verdict := cell{string(property.Verdict), string(property.Verdict), d.show(counterexample(property))}
		properties.Rows = append(properties.Rows, []cell{{Text: render.Clean(property.Name)}, verdict, {Text: render.Clean(property.Reason)}})
	}
	d.Sections = []section{properties}
	if r.Messages != nil {
		d.Sections = append(d.Sections, d.messages(p, r))
	}
	if len(r.Outcomes) > 0 {
		d.Sections = append(d.Sections, d.outcomes(r))
	}
	return d.html()
}

func (d *document) messages(p protocols.Protocol, r *checker.Result) section {
	m := r.Messages
	toWorst, toBest := d.showExtremes(extreme("worst", m.Worst), extreme("best", m.Best))
	s := section{Heading: "Messages", Figures: distribution(p, r), Rows: [][]cell{
		{{Text: "worst"}, {Text: render.Extreme(m.Worst), Link: toWorst}},
		{{Text: "best"}, {Text: render.Extreme(m.Best), Link: toBest}},
	}}
	if m.WorstDelayAverage != nil {
		s.Rows = append(s.Rows, cells("worst-delay average", render.Fraction(m.WorstDelayAverage)))
	}
	if m.BestDelayAverage != nil {
		s.Rows = append(s.Rows, cells("best-delay average", render.Fraction(m.BestDelayAverage)))
	}
	return s
}

func (d *document) outcomes(r *checker.Result) section {
	s := section{Heading: render.OutcomeCount(r), Columns: []string{"outcome", "leader", "who follows whom"}}
	for i, o := range r.Outcomes {
		row := cells(strconv.Itoa(i+1), render.Leaders(o.Trace), render.Following(o.Trace))
		if i < mostOutcomes {
			row[2].Link = d.show(outcome(i, o))
		}
		s.Rows = append(s.Rows, row)
	}
	if len(r.Outcomes) > mostOutcomes {
		s.Notes = []string{"Only the first " + strconv.Itoa(mostOutcomes) + " are drawn: --pick and --trace save any other."}
	}
	return s
}

// Single returns the page of one schedule that no search stands behind.
// verdict says what it shows.
func Single(s Schedule, verdict string) ([]byte, error) {
	system := s.Trace.System
	d := &document{
		Title:   render.Clean(system.Protocol.Name) + " on " + render.Network(system),
		Lead:    []string{"Model: " + render.Model(system.Protocol, system.Model)},
		Verdict: cell{Text: verdict},
	}
	if len(s.Violations) > 0 {
		d.Verdict.Class = string(checker.Violated)
	}
	d.show(s)
	return d.html()
}
