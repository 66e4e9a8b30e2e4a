package tracefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mc/mc/internal/spell"
)

// MaxBytes is the size of the largest file that Read takes: room for several
// hundred thousand steps.
const MaxBytes = 64 << 20

// Read reads a file as an editor may have left it: with a byte-order mark,
// comments or a trailing comma. An error names the line and the step.
func Read(r io.Reader) (*File, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("the file is larger than %d MB, the limit for a trace", MaxBytes>>20)
	}
	data = standardize(data)
	p := &parser{Decoder: json.NewDecoder(bytes.NewReader(data))}
	p.DisallowUnknownFields()
	var f File
	if err := p.file(&f); err != nil {
		rest := bytes.TrimLeft(data[p.offset:], ", \t\r\n")
		line := 1 + bytes.Count(data[:len(data)-len(rest)], []byte("\n"))
		return nil, fmt.Errorf("line %d%s: %w", line, p.where, reword(err))
	}
	return &f, f.check()
}

// standardize blanks out comments and trailing commas. A file that hujson
// refuses stays as it is, for the parser to name the step.
func standardize(data []byte) []byte {
	if json.Valid(data) { // hujson would build a tree of the whole file
		return data
	}
	if plain, err := hujson.Standardize(append(data, '\n')); err == nil {
		return plain
	}
	return data
}

// A parser reads a file piece by piece, so as to know where it failed.
type parser struct {
	*json.Decoder
	offset int64
	where  string
}

func (p *parser) enter(where string) { p.offset, p.where = p.InputOffset(), where }

func (p *parser) expect(delim json.Delim, otherwise string) error {
	token, err := p.Token()
	if err == nil && token != delim {
		return errors.New(otherwise)
	}
	return err
}

func (p *parser) file(f *File) error {
	if err := p.expect('{', "this is not a trace: a trace is a JSON object"); err != nil {
		return err
	}
	fields := map[string]func() error{
		"format":   func() error { return p.format(f) },
		"protocol": func() error { return p.Decode(&f.Protocol) },
		"source":   func() error { return p.Decode(&f.Source) },
		"note":     func() error { return p.Decode(&f.Note) },
		"model":    func() error { return p.Decode(&f.Model) },
		"labels":   func() error { return p.Decode(&f.Labels) },
		"start":    func() error { return p.steps(&f.Start, "start entry") },
		"steps":    func() error { return p.steps(&f.Steps, "step") },
		"loop":     func() error { return p.Decode(&f.Loop) },
	}
	seen := map[string]bool{}
	for p.enter(""); p.More(); p.enter("") {
		token, err := p.Token()
		if err != nil {
			return err
		}
		name := fold(fmt.Sprint(token))
		switch {
		case name == "verdict" || name == "results":
			return errors.New("this is a result, not a trace: save a trace with --trace")
		case fields[name] == nil:
			return spell.Unknown("field", name, slices.Sorted(maps.Keys(fields)))
		case seen[name]:
			return fmt.Errorf("%q is given twice", name)
		}
		seen[name], p.where = true, ", "+strconv.Quote(name)
		if err := fields[name](); err != nil {
			return err
		}
	}
	if err := p.expect('}', "expected }"); err != nil {
		return err
	}
	p.enter("")
	if _, err := p.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more text after the end of the trace")
	}
	return nil
}

// format refuses another version at once, before its fields are blamed.
func (p *parser) format(f *File) error {
	if err := p.Decode(&f.Format); err != nil {
		return err
	}
	return f.checkFormat()
}

func (p *parser) steps(steps *[]Step, what string) error {
	if err := p.expect('[', "expected a list"); err != nil {
		return err
	}
	*steps = []Step{}
	for {
		p.enter(fmt.Sprintf(", %s %d", what, len(*steps)+1))
		if !p.More() {
			return p.expect(']', "expected ]")
		}
		var step Step
		if err := p.Decode(&step); err != nil {
			return err
		}
		*steps = append(*steps, step)
	}
}

// reword puts the JSON decoder's errors in the file's terms.
func reword(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file ends too soon")
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		if field == "" {
			return fmt.Errorf("a JSON %s does not belong here", wrong.Value)
		}
		return fmt.Errorf("%q cannot be a JSON %s", field, wrong.Value)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

func (f *File) checkFormat() error {
	if f.Format != Format {
		return fmt.Errorf("the trace has format %d, and this version of mc reads format %d", f.Format, Format)
	}
	return nil
}

func (f *File) check() error {
	switch {
	case f.Format == 0:
		return errors.New(`this is not a trace: it has no "format"`)
	case f.Steps == nil:
		return errors.New(`this is not a trace: it has no "steps"`)
	case f.Loop < 0 || f.Loop > len(f.Steps):
		return fmt.Errorf(`"loop" is %d, but it must be from 0 to the number of steps, %d`, f.Loop, len(f.Steps))
	}
	return f.checkFormat()
}

// fold removes the differences of spacing and case from what a person typed.
func fold(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
