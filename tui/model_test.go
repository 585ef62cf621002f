package tui

import (
	"math/rand"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"ksbuild/internal/batch/watch"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/tool/edit"
)

// user drives a model, and checks every frame.
type user struct {
	*model
	t     *testing.T
	quits bool
	// waits makes the user wait for the refresh that follows each edit, which takes as long as a publish.
	waits bool
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *user {
	t.Helper()
	session := edit.Open(t.Context(), path, "", pipeline.Options{})
	t.Cleanup(func() { session.Close() })
	u := &user{t: t, model: newModel(t.Context(), Subject{Name: filepath.Base(path), Session: session, Output: t.TempDir()})}
	u.refresh.delay = 0
	return u
}

func arena(t *testing.T) *user {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../examples/arena")))
	return open(t, filepath.Join(dir, "arena.gltf"))
}

func readOnly(t *testing.T) *user {
	t.Helper()
	return &user{t: t, model: newModel(t.Context(), Subject{Name: "arena.scene.json", Published: arena(t).session.Published})}
}

// odd has awkward names, and an error.
func odd(t *testing.T) *user {
	t.Helper()
	b, err := gltftest.Outline(`
"部屋の中のとても長い名前を持つ大きなグループ"
  "箱👩‍🚀é" mesh=cube extras={"ks.collider": "box"}
  "Red\x1b[31m\x1b]0;title\a\n\t\u202e\u009b" mesh=ball extras={"ks.collider": "convex"}
Crate mesh=cube extras={"ks.body": "dynamic", "ks.collider": "box", "ks.mass": "heavy"}`)
	must(t, err)
	path := filepath.Join(t.TempDir(), "odd.glb")
	must(t, b.Write(path))
	return open(t, path)
}

func unreadable(t *testing.T) *user {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cut.gltf")
	must(t, os.WriteFile(path, []byte(`{"asset":`), 0o666))
	return open(t, path)
}

var styles = regexp.MustCompile(`\x1b\[[\d;]*m`)

func (u *user) screen() string { return styles.ReplaceAllString(u.View().Content, "") }

// send handles a message, and then the results of the work that it starts.
func (u *user) send(msg tea.Msg) {
	u.t.Helper()
	_, cmd := u.Update(msg)
	screen := u.screen()
	lines := strings.Split(screen, "\n")
	for _, line := range lines {
		if len(lines) != u.height || ansi.StringWidth(line) != u.width || strings.ContainsAny(line, "\x1b\a\t\r\u202e\u009b") {
			u.t.Fatalf("after %v, a frame of %d lines for %dx%d has %q:\n%s", msg, len(lines), u.width, u.height, line, screen)
		}
	}
	u.run(cmd)
}

func (u *user) run(cmd tea.Cmd) {
	u.t.Helper()
	if cmd == nil {
		return
	}
	switch next := cmd().(type) {
	case tea.QuitMsg:
		u.quits = true
	case refreshDue:
		if u.waits {
			u.send(next)
		}
	case tea.BatchMsg:
		for _, cmd := range next {
			u.run(cmd)
		}
	default:
		u.send(next)
	}
}

var special = map[rune]rune{'\r': tea.KeyEnter, '\x1b': tea.KeyEscape, '\t': tea.KeyTab, '\b': tea.KeyBackspace, '↑': tea.KeyUp, '↓': tea.KeyDown, '⇟': tea.KeyPgDown}

// press types keys, and expects the screen to match patterns.
func (u *user) press(keys string, patterns ...string) {
	u.t.Helper()
	for _, key := range keys {
		if code, ok := special[key]; ok {
			u.send(tea.KeyPressMsg{Code: code})
		} else {
			u.send(tea.KeyPressMsg{Code: key, Text: string(key)})
		}
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(u.screen()) {
			u.t.Fatalf("after %q the screen lacks %q:\n%s", keys, pattern, u.screen())
		}
	}
}

// field moves the cursor to a setting.
func (u *user) field(path string) {
	u.t.Helper()
	u.inDetail = true
	if !u.detail.goTo(func(r *row) bool { return r.Path == path }) {
		u.t.Fatalf("%s is not listed:\n%s", path, u.screen())
	}
}

// lacks expects the screen not to match a pattern.
func (u *user) lacks(pattern string) {
	u.t.Helper()
	if regexp.MustCompile(pattern).MatchString(u.screen()) {
		u.t.Fatalf("the screen has %q:\n%s", pattern, u.screen())
	}
}

// saved saves, and expects a file to have some pieces of text.
func (u *user) saved(path string, pieces ...string) string {
	u.t.Helper()
	u.press("s", "Saved|Nothing to save")
	data, err := os.ReadFile(path)
	must(u.t, err)
	for _, piece := range pieces {
		if !strings.Contains(string(data), piece) {
			u.t.Fatalf("%s lacks %q:\n%s", path, piece, data)
		}
	}
	return string(data)
}

// outlined opens a scene without a project. Its further files are given as names and texts.
func outlined(t *testing.T, outline string, files ...string) *user {
	t.Helper()
	b, err := gltftest.Outline(outline)
	must(t, err)
	dir := t.TempDir()
	must(t, b.Write(filepath.Join(dir, "level.glb")))
	for i := 0; i < len(files); i += 2 {
		must(t, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o666))
	}
	return open(t, filepath.Join(dir, "level.glb"))
}

func (u *user) sidecar() string {
	u.t.Helper()
	data, err := os.ReadFile(u.session.SidecarPath())
	must(u.t, err)
	return string(data)
}

func TestControls(t *testing.T) {
	u := arena(t)
	u.press("/door\r")
	u.field("scripts.Door.Powered")
	u.press("\r", `Powered +\[ \] +sidecar`)
	u.press("r", `Powered +\[x\] +default`)
	u.field("scripts.Door.Needs")
	u.press("\r", `\[x\] Red Key`)
	if strings.Contains(u.screen(), "Any Key") {
		t.Error("the checklist has a composite flag")
	}
	u.press(" \r", `Needs +Blue Key +sidecar`)
	u.field("scripts.Door.Speed")
	u.press("\r-5\r", `> -5`, `✗`)
	u.press("3\r", `Speed +3 `)
	u.press("+", `Speed +3\.\d+ `)
	u.press("uu", `Speed +2 `)
	u.press("U", `Speed +3 `)
	u.field("body")
	u.press("\rstat\r", `type +(?i:static) +sidecar`)
	u.press("ahealth\r", `scripts.Health`, `Hit points +100`)
	u.press("d", `Removed scripts.Health`)
	u.press("acoll\r\r", `Extra`, `type +(?i:box) +sidecar`)
	u.press("d", `Removed .*Extra`)
	u.press("\x1b\x1b/lever\r")
	u.field("scripts.Lever.Target")
	u.press("\r", `\(none\)`, `Machines/Door`)
	u.press("\x1b2")
	u.field("cores")
	u.press("+", `Set cores to 1.75 \(was 1.5\) on room Match`)
}

func TestRefusalStaysOpenWithAnEmptySearch(t *testing.T) {
	arena(t).press("/zzzz\r2:playerLimit=many\r", `> playerLimit=many`, `✗`)
}

func TestJumpToProblem(t *testing.T) {
	u := odd(t)
	u.press("5", `Crate .*mass`)
	u.press("g\r", `─ Crate ─`)
	if at := u.detail.current().id; !u.inDetail || at != "mass" {
		t.Errorf("the cursor is on %s:\n%s", at, u.screen())
	}
}

func TestSidecarChangedOnDisk(t *testing.T) {
	u := arena(t)
	u.press("/crate.001\r:mass=7\r")
	theirs := strings.Replace(u.sidecar(), "mass: 80", "mass: 90", 1)
	must(t, os.WriteFile(u.session.SidecarPath(), []byte(theirs), 0o666))
	u.press("qs", "changed on disk")
	if u.quits || u.sidecar() != theirs {
		t.Fatal("it quit, or overwrote the sidecar")
	}
	u.press("m")
	if got := u.sidecar(); !strings.Contains(got, "mass: 90") || !strings.Contains(got, "mass: 7\n") {
		t.Errorf("an edit is lost:\n%s", got)
	}
	if !u.quits {
		t.Error("it did not quit once everything was saved")
	}
}

func TestReloadSaysWhatIsWrong(t *testing.T) {
	u := arena(t)
	must(t, os.WriteFile(u.session.SidecarPath(), []byte("entities: ["), 0o666))
	u.press("R", `✗ reloaded with \d+ error`)
	must(t, os.WriteFile(u.session.Scene, []byte("{"), 0o666))
	u.press("R", "stale", "WallSouth")
	u.press("5", `arena.gltf:1`)
}

// An exporter may write the .gltf well before its buffer.
func TestALateBufferIsWatchedFor(t *testing.T) {
	for _, when := range []string{"at the start", "on a reload"} {
		u := arena(t)
		scene, dir := u.session.Scene, filepath.Dir(u.session.Scene)
		text, err := os.ReadFile(scene)
		must(t, err)
		must(t, os.WriteFile(scene, []byte(strings.Replace(string(text), "arena.bin", "late%20one.bin", 1)), 0o666))
		if when == "at the start" {
			u = open(t, scene)
		}
		u.watcher, err = watch.New()
		must(t, err)
		defer u.watcher.Close()
		u.press("R5", "is missing")
		must(t, os.Link(filepath.Join(dir, "arena.bin"), filepath.Join(dir, "late one.bin")))
		select {
		case <-u.watcher.Changed:
			u.press("R1", "WallSouth")
		case <-time.After(10 * time.Second):
			t.Errorf("a buffer that was missing %s came, and was not noticed", when)
		}
	}
}

func TestMouse(t *testing.T) {
	u := arena(t)
	click := func(x, y int, pattern string) {
		t.Helper()
		u.send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
		u.press("", pattern)
	}
	click(8, 3, "─ Level/Floor ─")
	u.send(tea.MouseWheelMsg{X: 8, Y: 3, Button: tea.MouseWheelDown})
	u.press("", "─ Level/Rink ─")
	click(8, 5, "▾ Walls")
	click(8, 5, "▸ Walls")
	click(15, 0, "Practice")
}

func TestTheMapAndTheProblemsFollowNavigation(t *testing.T) {
	u := arena(t)
	u.waits = true
	u.press("6", "Player: +─ link +─ walkable")
	withMesh := u.screen()
	u.press("n", "■ static")
	if strings.Count(u.screen(), " ") <= strings.Count(withMesh, " ") {
		t.Error("the mesh adds nothing to the map")
	}
	u.press("n/Abyss\r:ignore=true\r5", "Player can fall out of the level")
	u.press("u", "No errors or warnings")
}

func TestPublishedIsReadOnly(t *testing.T) {
	u := readOnly(t)
	u.press("/door\r", "Speed +2")
	u.press("\r\r", "✗ a published scene is read-only")
}

func TestRandomKeys(t *testing.T) {
	keys := []string{
		"j", "j", "jjjjj", "k", "h", "l", "g", "G", "↑", "↓", "⇟", "\r", "\r", "\r", "\r", "\t", "\x1b", "\x1b", "\b", " ", "*", "z", "+", "-", "r", "a", "d", "u", "U",
		"v", "m", "s", "p", "R", "?", "q", "1", "1", "1\t", "1\t", "2", "3", "4", "5", "6", "[", "]", "/", "/cr\r", "/+problem\r",
		"7", "7l", "7jjl", "7Gl", "t", "e", "J", "K", "n", "y", "aX\r", ":ma\t", "/lift\r\rjj\r", "5\r", "箱", ":", ":ignore=true\r", ":body=dynamic\r",
	}
	sizes := [][2]int{{80, 24}, {50, 12}, {133, 41}, {81, 13}, {20, 5}, {1, 1}}
	for name, start := range map[string]func(*testing.T) *user{"arena": arena, "published": readOnly, "odd": odd, "unreadable": unreadable} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, random := start(t), rand.New(rand.NewSource(1))
			for step := range 1500 {
				at := tea.Mouse{X: random.Intn(u.width), Y: random.Intn(u.height), Button: tea.MouseLeft}
				switch {
				case step%50 == 0:
					size := sizes[step/50%len(sizes)]
					u.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
					u.waits = step%200 == 0
				case step%10 == 1:
					u.send(tea.MouseClickMsg(at))
				case step%25 == 2:
					at.Button = tea.MouseWheelDown
					u.send(tea.MouseWheelMsg(at))
				case step%25 == 3:
					u.send(tea.PasteMsg{Content: "1\n\x1b[2J箱"})
				default:
					u.press(keys[random.Intn(len(keys))])
				}
			}
		})
	}
}
