package outfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/internal/outfile"
)

func TestOnlyAWriteChangesAnything(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, mode := range map[string]os.FileMode{"private": 0o600, "kept": 0o400} {
		if err := os.WriteFile(name, []byte("old"), mode); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{"private": "", "new": "", "kept": "read-only", ".": "not a regular file", "no/where": "no/where"} {
		if err := outfile.Check(path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Check(%q) = %v, want %q", path, err, want)
		}
	}
	names, _ := filepath.Glob("*")
	if data, _ := os.ReadFile("private"); string(data) != "old" || len(names) != 2 {
		t.Errorf("checking left the files %v, and %q", names, data)
	}

	if err := os.Symlink("private", "link"); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat("private")
	if err := outfile.Write("link", []byte("new")); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat("private")
	if data, _ := os.ReadFile("private"); string(data) != "new" || after.Mode() != before.Mode() || !outfile.Same("link", "./private") {
		t.Errorf("writing through a link left %q with the mode %v", data, after.Mode())
	}
}
