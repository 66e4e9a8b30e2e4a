package cli

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/spell"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// parsed makes a flag's value out of a parser. kind is its placeholder in help.
// The parser gets the text without the spaces around it.
func parsed[T any](target *T, kind string, parse func(string) (T, error)) pflag.Value {
	return &value[T]{target: target, kind: kind, parse: parse}
}

type value[T any] struct {
	target *T
	kind   string
	parse  func(string) (T, error)
	text   string // as given, or empty
}

func (v *value[T]) String() string { return v.text }
func (v *value[T]) Type() string   { return v.kind }

func (v *value[T]) Set(text string) error {
	text = strings.TrimSpace(text)
	if text == "" {
		return errors.New("the value is empty")
	}
	result, err := v.parse(text)
	if err != nil {
		return err
	}
	if v.text != "" && !reflect.DeepEqual(result, *v.target) {
		return fmt.Errorf("given twice, as %q and as %q", v.text, text)
	}
	*v.target, v.text = result, text
	return nil
}

func parseText(text string) (string, error) { return text, nil }

// parseInt reads a decimal number. It takes the minus sign of typeset text too.
func parseInt(text string) (int, error) {
	text = strings.TrimSpace(text)
	n, err := strconv.Atoi(strings.Replace(text, "−", "-", 1))
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large", text)
	case err != nil:
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return n, nil
}

// between returns a parser of the numbers from least to most.
func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := parseInt(text)
		if err == nil && (n < least || n > most) {
			err = fmt.Errorf("must be from %d to %d, not %d", least, most, n)
		}
		return n, err
	}
}

// parseInts reads numbers between commas or spaces, in brackets or not. Three
// dots stand for the numbers between their neighbours.
func parseInts(text string) ([]int, error) {
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	var list []int
	dots := false
	for part := range strings.SplitSeq(strings.TrimRight(text, ", "), ",") {
		fields := strings.Fields(part)
		if len(fields) == 0 {
			return nil, fmt.Errorf("a number is missing in %q: write them as in 3,1,2", text)
		}
		for _, field := range fields {
			if (field == "..." || field == "…") && list != nil && !dots {
				dots = true
				continue
			}
			n, err := parseInt(field)
			if err != nil {
				return nil, fmt.Errorf("%w: write them as in 3,1,2 or 9,...,1", err)
			}
			if dots {
				if list, err = countTo(list, n); err != nil {
					return nil, err
				}
			}
			list, dots = append(list, n), false
		}
	}
	if dots {
		return nil, fmt.Errorf("%q has no last number: write them as in 9,...,1", text)
	}
	return list, nil
}

// countTo appends the numbers between the last of list and end.
func countTo(list []int, end int) ([]int, error) {
	last := list[len(list)-1]
	step := cmp.Compare(end, last)
	if before := list[max(0, len(list)-2)]; step != 0 && cmp.Compare(last, before) == step && before+step != last {
		return nil, fmt.Errorf("three dots count in ones, but %d,%d does not: write those numbers out", before, last)
	}
	for n := last + step; n != end; n += step {
		if list = append(list, n); len(list) > state.MaxNodes {
			return nil, fmt.Errorf("%d,...,%d is more than the limit of %d nodes", last, end, state.MaxNodes)
		}
	}
	return list, nil
}

func parseSize(text string) (int, error) {
	if strings.Contains(text, "..") {
		return 0, fmt.Errorf("%q is a range, but this command takes one size: sweep takes a range", text)
	}
	return between(1, state.MaxNodes)(text)
}

// parseSizes reads one size, or a range of them such as 2..10.
func parseSizes(text string) ([]int, error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		to = from
	}
	var ends [2]int
	for i, end := range []string{from, to} {
		var err error
		if ends[i], err = between(1, state.MaxNodes)(end); err != nil {
			return nil, fmt.Errorf("%w: give a size, or a range such as 2..10", err)
		}
	}
	if ends[0] > ends[1] {
		return nil, fmt.Errorf("the range %s is empty: put the smaller size first", text)
	}
	return sizeRange(ends[0], ends[1]), nil
}

func sizeRange(from, to int) []int {
	var sizes []int
	for n := from; n <= to; n++ {
		sizes = append(sizes, n)
	}
	return sizes
}

// parseCount reads a positive count, which may be written as 1,000,000 or 1_000_000.
func parseCount(text string) (uint64, error) {
	n, err := parseInt(regexp.MustCompile(`[,_](\d{3})`).ReplaceAllString(text, "$1"))
	if err == nil && n < 1 {
		err = fmt.Errorf("must be at least 1, not %d", n)
	}
	return uint64(max(n, 0)), err
}

func parseMemory(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < checker.MinMemory || bytes > humanize.PByte {
		return 0, fmt.Errorf("%q is not an amount from %dMB to 1PB, such as 256MB or 4GiB", text, checker.MinMemory/humanize.MByte)
	}
	return int64(bytes), nil
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a time above zero, such as 30s, 10m or 1h30m", text)
	}
	return d, nil
}

func parseShard(text string) (checker.Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errIndex := parseInt(i)
	count, errCount := parseInt(n)
	if errIndex != nil || errCount != nil || index < 0 || index >= count {
		return checker.Shard{}, fmt.Errorf("%q is not I/N with I from 0 to N-1, such as 0/8", text)
	}
	return checker.Shard{Index: index, Count: count}, nil
}

// oneOf returns a parser of the valid names. what says what they name.
func oneOf[T ~string](what string, valid ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		i, err := lookup(what, text, toStrings(valid))
		if err != nil {
			return "", err
		}
		return valid[i], nil
	}
}

// lookup finds a name as people type it. Failing an exact match, letter case,
// spaces, hyphens and underscores do not count.
func lookup(what, name string, valid []string) (int, error) {
	loose := func(s string) string {
		return strings.Map(func(r rune) rune {
			if r == '-' || r == '_' || unicode.IsSpace(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, s)
	}
	for _, fold := range []func(string) string{strings.TrimSpace, loose} {
		for i, candidate := range valid {
			if fold(candidate) == fold(name) {
				return i, nil
			}
		}
	}
	return 0, spell.Unknown(what, name, valid)
}

func toStrings[T ~string](values []T) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = string(v)
	}
	return names
}

// parseSettings reads each NAME=VALUE. A value is a number, or one of the
// parameter's own names for its values.
func parseSettings(settings []string, params []protocols.Param) (map[string]int, error) {
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = param.Name
	}
	values := map[string]int{}
	for _, setting := range settings {
		name, text, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not NAME=VALUE", setting)
		}
		i, err := lookup("parameter", name, names)
		if err != nil {
			return nil, err
		}
		value, err := parseParam(params[i], text)
		if err != nil {
			return nil, err
		}
		if old, given := values[names[i]]; given && old != value {
			return nil, fmt.Errorf("%s is given twice, with different values", names[i])
		}
		values[names[i]] = value
	}
	return values, nil
}

func parseParam(param protocols.Param, text string) (int, error) {
	// Names come first, since a name may itself look like a number.
	if i := slices.Index(param.Values, strings.TrimSpace(text)); i >= 0 {
		return i, nil
	}
	n, err := parseInt(text)
	switch {
	case err == nil:
		return n, nil
	case len(param.Values) == 0:
		return 0, fmt.Errorf("%s: %w", param.Name, err)
	default:
		return lookup("value of "+param.Name, text, param.Values)
	}
}
