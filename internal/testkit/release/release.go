// Package release holds a record of each release, and the tests that compare today's
// ksbuild with them. docs/compatibility.md says what is promised and how a record is made.
//
// The tests use only the binary and the public packages, as a user does, so that
// nothing in them changes when the inside does.
package release

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Record is the folder of what one release offered and wrote.
type Record string

// recordVariable names the record to write. The tests then check nothing else.
const recordVariable = "KSBUILD_RECORD_RELEASE"

// Each runs a subtest for every record.
func Each(t *testing.T, test func(t *testing.T, r Record)) {
	t.Helper()
	pattern := os.Getenv(recordVariable)
	if pattern == "" {
		pattern = "*"
	}
	sources, err := filepath.Glob(filepath.Join(Root(t), "internal", "testkit", "release", "testdata", pattern, "sources"))
	if err != nil || len(sources) == 0 {
		t.Fatalf("no record matches %q: %v", pattern, err)
	}
	for _, path := range sources {
		folder := filepath.Dir(path)
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, Record(folder)) })
	}
}

// Root returns the folder of the module.
func Root(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			t.Fatal("the test does not run inside the module")
		}
		folder = parent
	}
}

// Path returns the path of a file in the record, from one with slashes.
func (r Record) Path(name string) string { return filepath.Join(string(r), filepath.FromSlash(name)) }

// File returns a file of the record. If the record is being made and lacks the file, it gets
// the content that today gives. A file is never replaced, so a record cannot drift.
func (r Record) File(t testing.TB, name string, today func() []byte) []byte {
	t.Helper()
	data, err := os.ReadFile(r.Path(name))
	if os.IsNotExist(err) && recording() {
		data = today()
		err = os.WriteFile(r.Path(name), data, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func recording() bool { return os.Getenv(recordVariable) != "" }

// Keeps fails for each line of a recorded list that today's list lacks. New lines are fine.
func (r Record) Keeps(t testing.TB, name string, today []string) {
	t.Helper()
	today = slices.Compact(slices.Sorted(slices.Values(today)))
	recorded := r.File(t, name, func() []byte { return []byte(strings.Join(today, "\n") + "\n") })
	for _, line := range lostLines(string(recorded), today) {
		t.Errorf("%s: this was released, and is gone or has changed: %s", name, line)
	}
}

func lostLines(recorded string, today []string) (lost []string) {
	for line := range strings.Lines(recorded) {
		line = strings.TrimSuffix(line, "\n")
		if !slices.Contains(today, line) {
			lost = append(lost, line)
		}
	}
	return lost
}
