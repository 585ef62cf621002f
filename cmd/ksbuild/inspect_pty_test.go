//go:build unix

package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"ksbuild/sceneconfig"
)

// terminal is ksbuild running in a pseudo-terminal.
type terminal struct {
	t      *testing.T
	dir    string
	pty    *os.File
	exited chan error

	mu     sync.Mutex
	screen *vt.Emulator
	raw    []byte
}

const patience = 20 * time.Second

// startTerminal runs ksbuild on a copy of the arena.
func startTerminal(t *testing.T, env []string, args ...string) *terminal {
	t.Helper()
	dir := t.TempDir()
	if err := errors.Join(os.CopyFS(dir, os.DirFS("../../examples/arena")), os.RemoveAll(filepath.Join(dir, "build"))); err != nil {
		t.Fatal(err)
	}
	return startTerminalIn(t, dir, env, args...)
}

// startTerminalIn runs ksbuild in a folder. The terminal never answers a query.
func startTerminalIn(t *testing.T, dir string, env []string, args ...string) *terminal {
	t.Helper()
	term := &terminal{t: t, dir: dir, exited: make(chan error, 1), screen: vt.NewEmulator(80, 24)}
	cmd := exec.CommandContext(t.Context(), "ksbuild", args...) // TestMain puts it first on the PATH
	cmd.Dir = term.dir
	cmd.Env = append([]string{"TERM=xterm-256color", "LANG=C.UTF-8", "KSBUILD_CACHE_DIR=" + t.TempDir(), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}, env...)
	var err error
	term.pty, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	term.check(err)
	t.Cleanup(func() { _ = term.pty.Close() })
	go func() { _, _ = io.Copy(io.Discard, term.screen) }()
	go func() {
		_, _ = io.Copy(term, term.pty) // it ends with an error when the program does
		term.exited <- cmd.Wait()
	}()
	return term
}

func (term *terminal) check(err error) {
	term.t.Helper()
	if err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.raw = append(term.raw, p...)
	return term.screen.Write(p)
}

func (term *terminal) text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.String()
}

// send types keys, and waits until the screen matches a pattern.
func (term *terminal) send(keys, pattern string) {
	term.t.Helper()
	_, err := term.pty.WriteString(keys)
	term.check(err)
	want := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(patience); !want.MatchString(term.text()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			term.t.Fatalf("after %q the screen lacks %q:\n%s", keys, pattern, term.text())
		}
	}
}

// end types keys, waits for success, and returns all that the program wrote.
func (term *terminal) end(keys string) string {
	term.t.Helper()
	_, _ = term.pty.WriteString(keys) // the program may have ended
	select {
	case err := <-term.exited:
		term.check(err)
	case <-time.After(patience):
		term.t.Fatalf("the program is still running:\n%s", term.text())
	}
	return string(term.raw)
}

func (term *terminal) read(name string) string {
	term.t.Helper()
	data, err := os.ReadFile(filepath.Join(term.dir, name))
	term.check(err)
	return string(data)
}

// export renames new content into a file's place.
func (term *terminal) export(name, content string) {
	term.t.Helper()
	path := filepath.Join(term.dir, name)
	term.check(os.WriteFile(path+".new", []byte(content), 0o666))
	term.check(os.Rename(path+".new", path))
}

func TestInspectEditsAndPublishes(t *testing.T) {
	term := startTerminal(t, nil, "inspect", "arena.gltf")
	gltf, sidecar := term.read("arena.gltf"), term.read("arena.ks.yaml")
	term.send("", "WallSouth")
	term.send("/door\r", `Speed +2 +sidecar`)
	term.send("\r\rfast\r", `✗ .*Speed`)
	term.send("3.5\r", `Speed +3.5 +sidecar`)
	term.send("\r4\r", `Speed +4 +sidecar`)
	term.send("u", `Speed +3.5 +sidecar`)
	term.send("s", "Saved arena.ks.yaml")
	term.send("p", "Published build/arena.scene.json")
	term.end("q")

	if got, want := term.read("arena.ks.yaml"), strings.Replace(sidecar, "Speed: 2,", "Speed: 3.5,", 1); got != want {
		t.Errorf("the sidecar is\n%s\nwant\n%s", got, want)
	}
	if term.read("arena.gltf") != gltf {
		t.Error("the glTF has changed")
	}
	scene, err := sceneconfig.Load(filepath.Join(term.dir, "build", "arena.scene.json"))
	term.check(err)
	door := scene.Entities[slices.IndexFunc(scene.Entities, func(e sceneconfig.Entity) bool { return e.Path == "Machines/Door" })]
	var got struct{ Speed float64 }
	term.check(door.Scripts[0].Decode(&got))
	if got.Speed != 3.5 {
		t.Errorf("the published speed is %v, want 3.5", got.Speed)
	}
}

func TestInspectReloadsLiveWithoutColour(t *testing.T) {
	term := startTerminal(t, []string{"NO_COLOR=1"}, "inspect", "arena.gltf")
	gltf, sidecar := term.read("arena.gltf"), term.read("arena.ks.yaml")
	term.send("", "WallSouth")
	term.send("/door\r\r\r3.5\r", `Speed +3.5 +sidecar`)
	term.export("arena.gltf", gltf[:len(gltf)/2])
	term.send("", `(?s)stale.*Speed +3.5`)
	term.export("arena.gltf", strings.ReplaceAll(gltf, `"Banner"`, `"Pennant"`))
	term.send("", `(?s)Speed +3.5.*Reloaded`)
	term.send("\t/"+strings.Repeat("\x7f", 4)+"pennant\r", "/Pennant")
	term.send("q", "Quit with unsaved edits")
	if colour := regexp.MustCompile(`\x1b\[(\d*;)*(3\d|4[0-8]|9[0-7])(;\d*)*m`).FindString(term.end("d")); colour != "" {
		t.Errorf("colour in spite of NO_COLOR: %q", colour)
	}
	if term.read("arena.ks.yaml") != sidecar {
		t.Error("discarded edits were saved")
	}
}

func TestInspectOpensAValuesLineInTheEditor(t *testing.T) {
	editor := filepath.Join(t.TempDir(), "vi")
	script := "#!/bin/sh\nsed -i.old \"${1#+}s/80/95/\" \"$2\"\n" // it changes only the line that it is given
	if err := os.WriteFile(editor, []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	term := startTerminal(t, []string{"EDITOR=" + editor, "PATH=" + os.Getenv("PATH")}, "inspect", "arena.gltf")
	term.send("", "WallSouth")
	term.send("/crate.007\r\r/mass\r", `mass +80 +sidecar`)
	term.send("e", `mass +95 +sidecar`)
	term.end("q")
}

func TestOtherCommandsDoNotQueryTheTerminal(t *testing.T) {
	notAStyle := regexp.MustCompile(`\x1b([^\[]|\[[\d;]*[^\d;m])`)
	for _, args := range [][]string{{"--help"}, {"validate", "arena.gltf"}, {"publish"}, {"inspect", "arena.gltf", "--format", "text"}} {
		out := startTerminal(t, nil, args...).end("")
		if out == "" || notAStyle.MatchString(out) {
			t.Errorf("%v wrote %q", args, out)
		}
	}
}
