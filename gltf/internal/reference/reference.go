// Package reference gives the decoders their test cases: what the npm encoders make of
// generated meshes, with what the npm decoders make of that. Only tests use it.
package reference

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const (
	// root is the repository, seen from a decoder's package.
	root = "../../.."
	// storedFile has some of the lines that testdata/cases.js prints, so that tests need no npm.
	storedFile = "testdata/cases.jsonl.gz"
)

// Stored returns the cases that are committed.
func Stored[T any](t testing.TB) []T {
	t.Helper()
	file, err := os.Open(storedFile)
	check(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	check(t, err)
	lines, err := io.ReadAll(reader)
	check(t, err)
	return parse[T](t, lines)
}

// Fresh runs the encoders at every setting, on the outside meshes too if they are there.
// It skips the test without `npm ci`.
func Fresh[T any](t testing.TB) []T {
	t.Helper()
	outside, err := filepath.Glob(root + "/../shared/meshes/*.glb")
	check(t, err)
	return parse[T](t, generate(t, outside))
}

// Update stores the generated cases that keep picks, if UPDATE=1. None is of an outside mesh.
func Update[T any](t testing.TB, keep func(T) bool) {
	t.Helper()
	if os.Getenv("UPDATE") != "1" {
		return
	}
	var kept []byte
	for line := range bytes.Lines(generate(t, nil)) {
		if keep(parse[T](t, line)[0]) {
			kept = append(kept, line...)
		}
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(kept)
	check(t, errors.Join(err, writer.Close()))
	check(t, os.WriteFile(storedFile, packed.Bytes(), 0o666))
}

func generate(t testing.TB, meshes []string) []byte {
	t.Helper()
	if _, err := os.Stat(root + "/node_modules"); err != nil {
		t.Skip("the reference encoders need `npm ci`")
	}
	cmd := exec.Command("node", append([]string{"testdata/cases.js"}, meshes...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%.2000s", cmd, err, &stderr)
	}
	return output
}

func parse[T any](t testing.TB, lines []byte) (cases []T) {
	t.Helper()
	for line := range bytes.Lines(lines) {
		var c T
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatalf("%v: %.200s", err, line)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	return cases
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
