package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"ksbuild/internal/testkit/stagetest"
)

func TestGenerateLeavesACheckoutWithCRLFAlone(t *testing.T) {
	level := stagetest.Files{stagetest.Level: "Floor mesh=cube"}.Write(t)
	file := filepath.Join(filepath.Dir(level), "level.ts")
	generate := func(more ...string) []byte {
		t.Helper()
		cmd := newGenerate()
		cmd.SetOut(io.Discard)
		cmd.SetArgs(append([]string{level, "--no-cache", "--lang", "typescript", "-o", file}, more...))
		if err := cmd.ExecuteContext(t.Context()); err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	converted := append([]byte("\ufeff"), bytes.ReplaceAll(generate(), []byte("\n"), []byte("\r\n"))...)
	if err := os.WriteFile(file, converted, 0o666); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(generate("--check"), converted) || !bytes.Equal(generate(), converted) {
		t.Error("the file was written again")
	}
}
