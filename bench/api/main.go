// Api makes one call of the Go API and exits, so that bench/run can time it as
// it times a command.
//
//	api CALL SIZE
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/mc/mc/bounds"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/checker/matrix"
	"github.com/mc/mc/protocols/catalog"
	"github.com/mc/mc/state"
)

func main() {
	if err := call(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2) // as mc does, for which 1 is a violation
	}
}

func call(ctx context.Context, args []string) error {
	usage := errors.New("usage: api rings|ring|crashes|matrix|derive|solve SIZE")
	if len(args) != 2 {
		return usage
	}
	n, err := strconv.Atoi(args[1])
	if err != nil {
		return usage
	}
	spec := catalog.Peterson()
	switch args[0] {
	case "rings":
		_, err = checker.Check(ctx, spec, checker.Options{Model: state.Model{N: n}})
	case "ring":
		var falling []int
		for i := range n {
			falling = append(falling, n-i)
		}
		_, err = checker.Check(ctx, catalog.LeLann(), checker.Options{Model: state.Model{Labels: falling}})
	case "crashes":
		_, err = checker.Check(ctx, spec, checker.Options{Model: state.Model{N: n, Faults: state.Faults{Crashes: 1}}, KeepGoing: true})
	case "matrix":
		_, err = matrix.Run(ctx, spec, matrix.Options{Sizes: []int{n}})
	case "derive":
		_, err = bounds.Derive(ctx, spec, n, nil)
	case "solve":
		_, err = new(bounds.Solver).Solve(ctx, n)
	default:
		return usage
	}
	return err
}
