package sweeptable

import (
	"encoding/csv"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/bounds"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/render"
)

const csvPlaces = 6

// A sheet is a table as CSV, with a record for each row.
type sheet struct {
	w            *csv.Writer
	bounds       []bounds.Bound
	distribution bool
	begun        bool
}

func newCSV(w io.Writer, plan []Row, distribution bool) *sheet {
	return &sheet{w: csv.NewWriter(w), bounds: boundColumns(plan), distribution: distribution}
}

func (s *sheet) Add(row Row) error {
	var records [][]string
	if !s.begun {
		records, s.begun = append(records, s.header()), true
	}
	m := row.Result.Model
	key := []string{inert(row.Result.Protocol), string(m.Channels), string(m.Receive), inert(row.model()), strconv.Itoa(m.N)}
	if !s.distribution {
		return s.w.WriteAll(append(records, append(key, s.figures(row)...)))
	}
	for _, b := range row.messages().Distribution {
		records = append(records, slices.Concat(key, []string{strconv.Itoa(b.Worst), strconv.FormatUint(b.Networks, 10)}))
	}
	return s.w.WriteAll(records)
}

func (s *sheet) Close() error { return nil }

func (s *sheet) header() []string {
	names := []string{"protocol", "channels", "receive", "model", "n"}
	if s.distribution {
		return append(names, "worst", "networks")
	}
	// A spreadsheet would take an exact average such as 7/3 for a date.
	names = append(names, "networks", "violating_networks", "verdict", "violated", "limit", "within", "notes",
		"best", "best_network", "best_delay_average",
		"worst_delay_average", "numerator", "denominator", "worst", "worst_network")
	for _, b := range s.bounds {
		names = append(names, inert(claim(b)), inert(claim(b)+": met"))
	}
	return names
}

func (s *sheet) figures(row Row) []string {
	var violated []string
	for _, p := range row.Result.Properties {
		if p.Verdict == checker.Violated {
			violated = append(violated, p.Name)
		}
	}
	m := row.messages()
	numerator, denominator := fraction(m.WorstDelayAverage)
	record := []string{
		checked(row), strconv.FormatUint(row.networks().Violating, 10), string(row.Result.Verdict),
		inert(strings.Join(violated, " ")), inert(row.Result.Limit), inert(strings.Join(row.Result.Bounds, " and ")),
		inert(strings.Join(row.Result.Vacuous, "; ")),
		count(m.Best), attainedOn(m.Best), decimal(m.BestDelayAverage, csvPlaces),
		decimal(m.WorstDelayAverage, csvPlaces), numerator, denominator, count(m.Worst), attainedOn(m.Worst),
	}
	for _, column := range s.bounds {
		var value, mark string
		if b, applies := row.bound(column); applies {
			value = decimal(b.Value, csvPlaces)
			if ok, known := b.Met(row.Result); known {
				mark = strconv.FormatBool(ok)
			}
		}
		record = append(record, value, mark)
	}
	return record
}

func fraction(r *big.Rat) (numerator, denominator string) {
	if r == nil {
		return "", ""
	}
	return r.Num().String(), r.Denom().String()
}

// inert keeps a spreadsheet from taking a user's text for a formula, and a
// terminal from taking it for a command.
func inert(s string) string {
	s = render.Clean(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@") == 0 {
		return "'" + s
	}
	return s
}
