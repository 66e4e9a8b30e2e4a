// Package executable tells the running program from other builds of it.
package executable

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/zeebo/xxh3"
)

// Hash returns a hash of the program's file, which it reads only once.
var Hash = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := xxh3.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum128().Bytes()), errors.Join(err, file.Close())
})
