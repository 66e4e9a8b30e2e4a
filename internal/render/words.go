// Package render words results, steps and states for people, as plain text.
//
// Every string that it returns is safe to print on a terminal: what came from a
// protocol or a file has been through [Clean]. A page must still escape it. A
// node is named by its label.
package render

import (
	"bytes"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/rivo/uniseg"
)

// Clean returns s on one line, with control characters written as escapes, so
// that it cannot move the cursor, change colours or reorder the text around it.
func Clean(s string) string {
	if isPlain(s) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// isPlain reports whether s is all printable ASCII. Nearly every text is, and
// then needs none of Unicode's tables.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// Width returns how many columns s takes.
func Width(s string) int {
	if isPlain(s) {
		return len(s)
	}
	return uniseg.StringWidth(s)
}

// CleanLines is [Clean] for text of several lines.
func CleanLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Clean(line)
	}
	return strings.Join(lines, "\n")
}

// Number returns n with commas between the thousands.
func Number(n uint64) string { return humanize.BigComma(new(big.Int).SetUint64(n)) }

// Count returns "1 ring" or "5,040 rings".
func Count[T int | uint64](n T, noun string) string {
	if n != 1 {
		noun = Plural(noun)
	}
	return Number(uint64(n)) + " " + noun
}

// Plural returns "rings" or "crashes".
func Plural(noun string) string { return english.PluralWord(2, noun, "") }

// Fraction returns "207/10 = 20.7", "37/3 ≈ 12.3333" or "9".
func Fraction(r *big.Rat) string {
	const places = 4
	digits, exact := r.FloatPrec()
	switch {
	case r.IsInt():
		return r.RatString()
	case exact && digits <= places:
		return r.String() + " = " + r.FloatString(digits)
	default:
		return r.String() + " ≈ " + r.FloatString(places)
	}
}

// Ints returns "3,1,2", as flags take it.
func Ints(values []int) string { return strings.Join(each(values, strconv.Itoa), ",") }

// And returns "a", "a and b" or "a, b and c".
func And(items []string) string { return english.WordSeries(items, "and") }

// Command returns a command line to paste into a POSIX shell.
func Command(words ...string) string {
	plain := regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	return strings.Join(each(words, func(word string) string {
		if plain.MatchString(word) {
			return word
		}
		return "'" + strings.ReplaceAll(Clean(word), "'", `'\''`) + "'"
	}), " ")
}

// Table lines up rows in columns, each line after the indent. A row's last cell
// does not widen its column, so it may be long.
func Table(indent string, rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range len(row) - 1 {
			widths[i] = max(widths[i], Width(row[i]))
		}
	}
	var b strings.Builder
	var line []byte
	for _, row := range rows {
		line = append(line[:0], indent...)
		for i, cell := range row {
			line = append(append(line, cell...), strings.Repeat(" ", max(0, widths[i]-Width(cell))+2)...)
		}
		b.Write(bytes.TrimRight(line, " "))
		b.WriteByte('\n')
	}
	return b.String()
}

func each[T any](values []T, word func(T) string) []string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = word(v)
	}
	return words
}
