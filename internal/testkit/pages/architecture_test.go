package pages

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	folderRow   = regexp.MustCompile("(?m)^\\| `([^`]+)` \\|.*\\|(.*)\\|$")
	inBackticks = regexp.MustCompile("`([^`]+)`")
)

// foldersIn returns the folders of the source tree in one, without those that builds and tests make or read.
func foldersIn(t *testing.T, dir string) (names []string) {
	entries, err := fs.ReadDir(os.DirFS(root), dir)
	if err != nil {
		t.Errorf("architecture.md lists %s: %v", dir, err)
	}
	made := []string{"testdata", "node_modules", "__pycache__"}
	if dir == "." {
		made = append(made, "bin", "build", "dist")
	}
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !slices.Contains(made, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func TestArchitectureMatchesTheFolders(t *testing.T) {
	_, packages, _ := strings.Cut(read(t, root+"/docs/architecture.md"), "## Packages")
	listed := []string{"internal"} // its folders have a table of their own
	for _, row := range folderRow.FindAllStringSubmatch(packages, -1) {
		folder := row[1]
		listed = append(listed, folder)
		var held []string
		for _, name := range inBackticks.FindAllStringSubmatch(row[2], -1) {
			held = append(held, name[1])
		}
		slices.Sort(held)
		if actual := foldersIn(t, folder); !slices.Equal(held, actual) {
			t.Errorf("architecture.md says that %s holds %v, and it holds %v", folder, held, actual)
		}
	}
	for _, parent := range []string{".", "internal"} {
		for _, name := range foldersIn(t, parent) {
			if folder := path.Join(parent, name); !slices.Contains(listed, folder) {
				t.Errorf("architecture.md has no row for %s", folder)
			}
		}
	}
}
