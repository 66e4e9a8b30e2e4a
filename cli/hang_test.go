package cli_test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestTimeLimitEndsAHandlerThatHangs(t *testing.T) {
	t.Parallel()
	expect := func(command string, status int, want string) {
		cmd := mcCommand(t, command)
		if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v, want exit status %d and %q\n%s", command, err, status, want, output)
		}
	}
	store := filepath.Join(t.TempDir(), "store")
	var all sync.WaitGroup
	for _, command := range []string{"check --store " + store, "sweep", "matrix", "bounds"} {
		all.Go(func() {
			expect("own "+command+" relay -n 2 --set flaw=hangs --timeout 5s", 3, "a handler or a property may never return")
		})
	}
	all.Wait()
	expect("own stores remove "+store, 0, "Removed")
}
