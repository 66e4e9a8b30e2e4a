// Package outfile writes the files that a user asks for. A file is replaced
// whole or not at all.
package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// Check says why Write would fail on path, as far as can be known beforehand. It
// leaves nothing behind.
func Check(path string) error {
	target, _, err := inspect(path)
	if err != nil {
		return failure(path, err)
	}
	w, err := atomicwriter.New(target, 0)
	if err == nil {
		err = w.Close() // with nothing written, this only tidies up
	}
	return failure(path, err)
}

// Write replaces the file at path, or the one that it links to.
func Write(path string, data []byte) error {
	target, mode, err := inspect(path)
	if err == nil {
		err = atomicwriter.WriteFile(target, data, mode)
	}
	return failure(path, err)
}

// inspect returns the file that path stands for, and the mode to give it.
func inspect(path string) (target string, mode fs.FileMode, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, 0o644, nil
	case err != nil:
		return "", 0, err
	case !info.Mode().IsRegular():
		return "", 0, errors.New("it is not a regular file")
	case info.Mode()&0o200 == 0:
		return "", 0, errors.New("it is read-only")
	}
	target, err = filepath.EvalSymlinks(path)
	return target, info.Mode().Perm(), err
}

func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok { // it may name a temporary file
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Same reports whether two paths stand for one file, which need not exist yet.
func Same(a, b string) bool {
	same := func(a, b string) bool {
		x, errA := os.Stat(a)
		y, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(x, y)
	}
	return same(a, b) || filepath.Base(a) == filepath.Base(b) && same(filepath.Dir(a), filepath.Dir(b))
}
