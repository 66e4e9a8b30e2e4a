package page_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/internal/page"
	"github.com/mc/mc/internal/page/diagram"
)

// parseSVG counts a picture's elements by name and by class, and joins its texts.
func parseSVG(t *testing.T, s page.Schedule) (counts map[string]int, text string) {
	counts = map[string]int{}
	for decoder := xml.NewDecoder(bytes.NewReader(diagram.SVG(s.Trace, s.Violations))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return counts, text
		}
		switch token := must(token, err)(t).(type) {
		case xml.CharData:
			text += string(token) + "\n"
		case xml.StartElement:
			counts[token.Name.Local]++
			for _, attr := range token.Attr {
				if attr.Name.Local == "class" {
					counts[attr.Value]++
				}
				if strings.Contains(attr.Value, "NaN") {
					t.Errorf("%s is %s", attr.Name.Local, attr.Value)
				}
			}
		}
	}
}

func TestSVGShowsWhatBecomesOfEachMessage(t *testing.T) {
	counts, text := parseSVG(t, eventful(t))
	for class, want := range map[string]int{
		"message delivered": 1, "message delivered overtook": 1, "message delivered notice": 1,
		"message lost": 11, "message pending": 4, "message pending notice": 1,
		"event timeout": 2, "event crash": 1, "lane down": 1, "loop": 1, "violation": 1,
	} {
		if counts[class] != want {
			t.Errorf("there are %d of %q, want %d", counts[class], class, want)
		}
	}
	if want := "steps 10 to 11 repeat for ever"; !strings.Contains(text, want) {
		t.Errorf("it lacks %q", want)
	}
}

func TestCountsInFlightMatchTheStates(t *testing.T) {
	trace := eventful(t).Trace
	var want []int
	for i := range len(trace.Steps) + 1 {
		want = append(want, len(trace.Before(i).InFlight()))
	}
	if got := diagram.InFlight(trace); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSVGKeepsMarkupAsText(t *testing.T) {
	counts, text := parseSVG(t, noisySchedule(t))
	if want, _, _ := strings.Cut(markup, "\n"); counts["img"] > 0 || !strings.Contains(text, want) {
		t.Errorf("it has the elements %v and the text %s", counts, text)
	}
}

func TestMermaid(t *testing.T) {
	s := eventful(t)
	got := string(diagram.Mermaid(s.Trace, s.Violations))
	for _, want := range []string{
		"    n0->>n1: step 1: 2 (sent at the start)\n    Note over n1: overtakes, follows 0\n",
		"    n0--xn1: step 3: drop 3 (sent at the start)\n",
		"    Note over n0: step 5: crash\n    n0--xn1: lost: 4 (sent at the start)\n",
		"    n0--xn2: lost: 1 (copied at step 4)\n",
		"    loop for ever\n    Note over n1: step 10: timeout tick\n    Note over n2: step 11: timeout tick\n    end\n",
		"    n0--)n1: in flight: 4 (sent at step 8)\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("it lacks\n%s\nin\n%s", want, got)
		}
	}
}

func TestMermaidKeepsMarkupAsText(t *testing.T) {
	s := noisySchedule(t)
	got := strings.TrimPrefix(string(diagram.Mermaid(s.Trace, s.Violations)), "sequenceDiagram\n")
	statement := regexp.MustCompile(`^    (participant n\d as|Note over [n\d,]+:(wrap:)?|n\d(->>|--\))n\d:) ([\pL\d .,()\[\]=-]|: |#\d+;)+\n$`)
	for line := range strings.Lines(got) {
		if !statement.MatchString(line) {
			t.Errorf("this is more than plain text and entity codes: %s", line)
		}
	}
	if want := "#60;#47;script#62;"; !strings.Contains(got, want) {
		t.Errorf("it lacks %s:\n%s", want, got)
	}
}
