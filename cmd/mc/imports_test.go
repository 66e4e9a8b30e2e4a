package main

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	module = "github.com/mc/mc/"
	root   = "../.."
)

// layers maps each name in the architecture page's table of packages to its row.
type layers map[string]int

func readLayers(t *testing.T) layers {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(root, "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	table, _, _ := strings.Cut(strings.SplitN(string(page), "## Packages", 2)[1], "## ")
	rows := layers{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|").FindAllStringSubmatch(table, -1) {
		for name := range strings.SplitSeq(cell[1], "`, `") {
			if _, err := os.Stat(filepath.Join(root, name)); err != nil {
				t.Errorf("the table names %s: %v", name, err)
			}
			rows[name] = row
		}
	}
	return rows
}

func (l layers) row(t *testing.T, pkg string) int {
	t.Helper()
	for name := pkg; name != "."; name = path.Dir(name) {
		if row, ok := l[name]; ok {
			return row
		}
	}
	t.Fatalf("%s has no row in docs/architecture.md", pkg)
	return 0
}

func TestImportsRunDownTheArchitecturesTable(t *testing.T) {
	rows, checked := readLayers(t), 0
	err := fs.WalkDir(os.DirFS(root), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(filepath.Join(root, dir), 0) // a folder with no Go in it imports nothing
		for _, imported := range pkg.Imports {
			if name, ours := strings.CutPrefix(imported, module); ours {
				if checked++; rows.row(t, name) < rows.row(t, dir) {
					t.Errorf("%s imports %s, which is above it in docs/architecture.md", dir, name)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
