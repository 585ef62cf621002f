package sceneconfig_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// reader follows the manual in a new module, beside a freshly published arena.
type reader struct {
	*testing.T
	root, server string
}

func newReader(t *testing.T) reader {
	root, err := filepath.Abs("..")
	r, arena := reader{t, root, t.TempDir()}, t.TempDir()
	r.check(err)
	r.check(os.CopyFS(arena, os.DirFS(filepath.Join(root, "examples", "arena"))))
	level, build := filepath.Join(arena, "arena.gltf"), filepath.Join(r.server, "build")
	r.run(root, "go", "run", "./cmd/ksbuild", "publish", level, "--no-cache", "-o", build)
	r.run(r.server, "go", "mod", "init", "server")
	return r
}

func (r reader) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r reader) run(dir string, command ...string) string {
	r.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

func (r reader) samples(page, language string) (samples []string) {
	text, err := os.ReadFile(filepath.Join(r.root, "docs", page))
	r.check(err)
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
	for _, match := range block.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r", ""), -1) {
		samples = append(samples, match[1])
	}
	return samples
}

// try runs some samples by the commands of server-go.md. The first is a program, and the others go on at its end.
func (r reader) try(samples []string, wants ...string) {
	r.Helper()
	program := strings.TrimSuffix(samples[0], "}\n") + strings.Join(samples[1:], "") + "}\n"
	r.check(os.WriteFile(filepath.Join(r.server, "main.go"), []byte(program), 0o666))
	var output string
	for line := range strings.Lines(r.samples("server-go.md", "sh")[0]) {
		command := strings.Fields(line)
		for i := range command {
			command[i] = strings.Replace(command[i], "../ksbuild", r.root, 1)
		}
		output = r.run(r.server, command...)
	}
	for _, want := range wants {
		if !strings.Contains(output, want) {
			r.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestTheManual(t *testing.T) {
	r := newReader(t)
	samples := r.samples("server-go.md", "go")
	if lines := strings.Count(samples[0], "\n"); lines >= 20 {
		t.Errorf("the first sample has %d lines", lines)
	}
	r.try(samples[:1], "Props/Crate.001 dynamic 1 [", "Level/Floor static 1 [")

	samples[0] = strings.Replace(samples[0], `"log"`, `"log"; "ksbuild/prefab"`, 1)
	r.try(samples, "hit points: 40\n", "the lift is at [12 2.75 -8.6", "Head is at [",
		"bodies with iterations: 8\n", "fired, kg: 25\n", "released: true\n")
}

func TestTheManualOfWorld(t *testing.T) {
	r := newReader(t)
	samples := r.samples("world.md", "go")
	r.try(samples[:1], "Level/Bridge is 7.0 m below\n")
	r.try(samples, "the blast reaches Props/Table of wood\n", "entered Gameplay/CaptureZone standing on Level/Floor\n",
		"then: Head now: Gameplay/Target")
}
