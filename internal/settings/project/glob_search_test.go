package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/diag"
)

// closedFS refuses to list the folders named closed, which modes cannot make a folder do for root.
type closedFS struct{ fstest.MapFS }

func (c closedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if filepath.Base(name) == "closed" {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return c.MapFS.ReadDir(name)
}

func TestSearchNotesEachFolderThatItCannotList(t *testing.T) {
	files := closedFS{fstest.MapFS{"a.cs": {}, "closed/b.cs": {}, "deep/closed/c.cs": {}, "deep/d.cs": {}}}
	folders := &searchedFS{FS: files, base: "server", failures: searchError{}}
	found, err := doublestar.Glob(folders, "**/*.cs")
	if err != nil || !cmp.Equal(found, []string{"a.cs", "deep/d.cs"}) {
		t.Errorf("found %q, %v", found, err)
	}
	var diags diag.List
	ReportGlob(folders.failures, "**/*.cs", diag.Place{}, &diags)
	var got []string
	for _, d := range diags {
		got = append(got, filepath.ToSlash(d.Message))
	}
	want := []string{
		`cannot search server/closed for "**/*.cs": permission denied`,
		`cannot search server/deep/closed for "**/*.cs": permission denied`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSourceFolderThatCannotBeListedIsAnError(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("server", filepath.Join(dir, "server")); err != nil {
		t.Skip("no symbolic links:", err)
	}
	file := filepath.Join(dir, FileName)
	if err := os.WriteFile(file, []byte("scriptSources: ['server/**/*.cs']\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var diags diag.List
	Load(file, &diags)
	if len(diags) != 1 || !diags.Fails(false) || !strings.HasPrefix(diags[0].Message, "cannot search") {
		t.Errorf("got %v", diags)
	}
}
