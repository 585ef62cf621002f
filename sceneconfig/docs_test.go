package sceneconfig_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTheManual follows docs/server-go.md in a new module, on a freshly published arena.
func TestTheManual(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	root, err := filepath.Abs("..")
	must(err)
	page, err := os.ReadFile(filepath.Join(root, "docs", "server-go.md"))
	must(err)
	blocks := func(language string) [][]string {
		return regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1)
	}
	run := func(dir string, command ...string) string {
		t.Helper()
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
		return string(output)
	}
	arena, server := t.TempDir(), t.TempDir()
	must(os.CopyFS(arena, os.DirFS(filepath.Join(root, "examples", "arena"))))
	run(root, "go", "run", "./cmd/ksbuild", "publish", filepath.Join(arena, "arena.gltf"), "--no-cache", "-o", filepath.Join(server, "build"))
	run(server, "go", "mod", "init", "server")
	try := func(program string, wants ...string) {
		t.Helper()
		must(os.WriteFile(filepath.Join(server, "main.go"), []byte(program), 0o666))
		var output string
		for line := range strings.Lines(blocks("sh")[0][1]) {
			command := strings.Fields(line)
			for i := range command {
				command[i] = strings.Replace(command[i], "../ksbuild", root, 1)
			}
			output = run(server, command...)
		}
		for _, want := range wants {
			if !strings.Contains(output, want) {
				t.Errorf("no %q in:\n%s", want, output)
			}
		}
	}

	samples := blocks("go")
	program := samples[0][1]
	if lines := strings.Count(program, "\n"); lines >= 20 {
		t.Errorf("the first sample has %d lines", lines)
	}
	try(program, "Props/Crate.001 dynamic 1 [", "Level/Floor static 1 [")

	program = strings.TrimSuffix(strings.Replace(program, `"log"`, `"log"; "ksbuild/prefab"`, 1), "}\n")
	for _, sample := range samples[1:] {
		program += sample[1]
	}
	try(program+"}\n", "hit points: 40\n", "the lift is at [12 2.75 -8.6", "Head is at [",
		"bodies with iterations: 8\n", "fired, kg: 25\n", "released: true\n")
}
