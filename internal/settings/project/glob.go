package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"ksbuild/internal/diag"

	"github.com/bmatcuk/doublestar/v4"
)

// Pattern returns a glob of files with forward slashes and no "./".
func Pattern(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

// IsGlob reports whether text has a wildcard.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

// Glob returns the files that match a pattern, from dir, sorted. It ignores
// case, so that every system finds the same files. If some folders cannot be
// searched, it returns an error beside the files of the others.
func Glob(dir, written string) ([]string, error) {
	base, pattern := doublestar.SplitPattern(Pattern(written))
	base = filepath.FromSlash(base)
	if !filepath.IsAbs(base) {
		base = filepath.Join(dir, base)
	}
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	if info, err := os.Stat(filepath.Join(base, pattern)); err == nil && !info.IsDir() {
		return []string{filepath.Join(base, pattern)}, nil
	}
	folders := &searchedFS{FS: os.DirFS(base), base: base, failures: searchError{}}
	files, err := doublestar.Glob(folders, pattern,
		doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithCaseInsensitive())
	for i, file := range files {
		files[i] = filepath.Join(base, filepath.FromSlash(file))
	}
	slices.Sort(files)
	if err == nil && len(folders.failures) > 0 {
		err = folders.failures
	}
	return files, err
}

// ReportGlob reports an error from Glob, which may be nil.
func ReportGlob(err error, pattern string, at diag.Place, diags *diag.List) {
	failures, searched := errors.AsType[searchError](err)
	if err != nil && !searched {
		diags.Add(diag.BadPattern, at, "%q is not a valid glob", pattern)
	}
	for _, folder := range slices.Sorted(maps.Keys(failures)) {
		diags.Add(diag.Unreadable, at, "cannot search %s for %q: %s", folder, pattern, diag.Cause(failures[folder])).
			Fix("check the folder's permissions, or narrow the pattern to leave it out")
	}
}

// searchError is why folders could not be searched, by their paths.
type searchError map[string]error

func (e searchError) Error() string {
	return fmt.Sprintf("cannot search %q", slices.Sorted(maps.Keys(e)))
}

// searchedFS notes the failures that a glob passes over. The library can only ignore them all or stop at the first.
type searchedFS struct {
	fs.FS
	base     string
	failures searchError
}

func (s *searchedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, name)
	s.note(name, err)
	return entries, err
}

func (s *searchedFS) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(s.FS, name)
	if name == "." || errors.Is(err, fs.ErrPermission) { // other failures are those of links that lead nowhere
		s.note(name, err)
	}
	return info, err
}

func (s *searchedFS) note(name string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		s.failures[filepath.Join(s.base, filepath.FromSlash(name))] = err
	}
}
