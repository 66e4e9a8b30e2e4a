package cli

import (
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/boundstable"
	"github.com/mc/mc/internal/resultjson"
)

// A boundsOutput prints rows as they finish, or at the end as one JSON document.
type boundsOutput struct {
	app     *app
	json    bool
	Format  int               `json:"format"`
	Results []boundstable.Row `json:"results"`
	Limit   string            `json:"limit,omitempty"`
}

func (o *boundsOutput) add(row boundstable.Row) error {
	o.Results = append(o.Results, row)
	switch {
	case o.json:
		return nil
	case len(o.Results) == 1:
		return o.app.print(row.Heading() + row.Line())
	default:
		return o.app.print(row.Line())
	}
}

func (o *boundsOutput) close() error {
	if o.json {
		return resultjson.Write(o.app.stdout, o)
	}
	var notes []string
	for _, row := range o.Results {
		notes = append(notes, row.Notes()...)
	}
	if o.Limit != "" {
		notes = append(notes, o.Limit)
	}
	if len(notes) == 0 {
		return nil
	}
	return o.app.print("\n" + strings.Join(notes, "\n") + "\n")
}

func (o *boundsOutput) status() error {
	var verdicts []checker.Verdict
	for _, row := range o.Results {
		verdicts = append(verdicts, row.Outcome())
	}
	if o.Limit != "" {
		verdicts = append(verdicts, checker.Inconclusive)
	}
	return statusOf(verdicts...)
}
