package sweeptable

import (
	"encoding/csv"
	"math/big"
	"strings"
	"testing"

	"github.com/mc/mc/bounds"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
)

func rowOf(protocol string, n int) Row {
	return Row{Result: &checker.Result{
		Protocol: protocol, Model: state.Model{N: n}, Verdict: checker.Holds, Networks: &checker.Networks{Total: 2, Checked: 2},
		Messages: &checker.Messages{Worst: &checker.Extreme{Count: 7}, WorstDelayAverage: big.NewRat(13, 2)},
	}}
}

func TestRowsArePrintedAsTheyFinish(t *testing.T) {
	plan := []Row{rowOf("a", 3), rowOf("b", 3), rowOf("a", 4), rowOf("b", 4)}
	var out strings.Builder
	table := New(&out, plan, Options{})
	for i, want := range []int{0, 2, 2} {
		if err := table.Add(plan[i]); err != nil || strings.Count(out.String(), "6.500") != want {
			t.Fatalf("after %d rows: %v\n%s", i+1, err, &out)
		}
	}
	if err := table.Close(); err != nil || !strings.HasSuffix(out.String(), "4    holds      6.500     7    -\n") {
		t.Errorf("the line that was cut short: %v\n%s", err, &out)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for _, text := range []string{"=1+1", "+x", "-x", "@x", " =x", "\t=x", "\r=x", "a,\"b\"\nc", "\x1b[2J"} {
		row := rowOf(text, 3)
		row.Result.Bounds, row.Result.Vacuous, row.Result.Limit = []string{text}, []string{text}, text
		row.Result.Properties = []checker.Property{{Name: text, Verdict: checker.Violated, Reason: text}}
		row.Bounds = []bounds.Bound{{Name: text, Of: specs.WorstCase, Is: specs.EqualTo, Value: big.NewRat(1, 1)}}
		var sheet, table strings.Builder
		if Write(&sheet, []Row{row}, Options{CSV: true}) != nil || Write(&table, []Row{row}, Options{}) != nil {
			t.Fatal("cannot write")
		}
		if strings.ContainsAny(sheet.String()+table.String(), "\x1b\t\r") {
			t.Errorf("%q: a control character got through", text)
		}
		records, err := csv.NewReader(strings.NewReader(sheet.String())).ReadAll()
		if err != nil || len(records) != 2 {
			t.Fatalf("%q: %v\n%s", text, err, &sheet)
		}
		for _, cell := range append(records[0], records[1]...) {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
				t.Errorf("the cell %q would be a formula", cell)
			}
		}
	}
}
