package cli

import (
	"testing"
	"testing/synctest"
	"time"
)

// The clock here is synctest's, which moves only when all are waiting for it.
func TestASearchIsGivenUpOnlyAfterItsGrace(t *testing.T) {
	for limit, grace := range map[time.Duration]time.Duration{
		-time.Second: 10 * time.Second, // its time was up before it began
		time.Second:  10 * time.Second,
		time.Hour:    6 * time.Minute,
	} {
		synctest.Test(t, func(t *testing.T) {
			late := make(chan time.Duration, 2)
			report := func(grace time.Duration) { late <- grace }
			release := overdue(limit, report)
			defer overdue(limit, report)()
			time.Sleep(max(limit, 0) + grace - 1)
			if synctest.Wait(); len(late) > 0 {
				t.Fatalf("with a limit of %s, it was given up within its grace", limit)
			}
			release()
			time.Sleep(time.Nanosecond)
			if synctest.Wait(); len(late) != 1 || <-late != grace {
				t.Errorf("with a limit of %s, want only the one that was not released to be given up, after %s", limit, grace)
			}
		})
	}
}
