package project

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Pattern returns a glob of files with forward slashes and no "./".
func Pattern(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

// Glob returns the files that match a pattern, from dir, sorted. It ignores
// case, so that every system finds the same files.
func Glob(dir, written string) ([]string, error) {
	base, pattern := doublestar.SplitPattern(Pattern(written))
	if base = filepath.FromSlash(base); !filepath.IsAbs(base) {
		base = filepath.Join(dir, base)
	}
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	if info, err := os.Stat(filepath.Join(base, pattern)); err == nil && !info.IsDir() {
		return []string{filepath.Join(base, pattern)}, nil
	}
	files, err := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithCaseInsensitive())
	for i, file := range files {
		files[i] = filepath.Join(base, filepath.FromSlash(file))
	}
	slices.Sort(files)
	return files, err
}
