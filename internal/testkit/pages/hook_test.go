package pages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksbuild/internal/testkit/gltftest"
)

// The hook validates a copy of some of the staged files, so it must take every kind that a project can name.
func TestTheHookSeesEveryKindOfInput(t *testing.T) {
	t.Parallel()
	need(t, "git")
	term := newTerminal(t)
	write := func(name, text string) { check(t, os.WriteFile(filepath.Join(term.dir, name), []byte(text), 0o666)) }
	level := new(gltftest.Builder)
	level.Add(gltftest.Node{Name: "Floor", Mesh: level.Box("Floor", 4, 1, 4)})
	check(t, level.Write(filepath.Join(term.dir, "hall.glb")))
	write("ksbuild.yaml", "scenes: ['*.{glb,blend}']\npools: pools.json\n")
	write("pools.json", `{"Prefabs": []}`)
	write(".gitignore", "build\n")
	term.run("ksbuild publish && git init && cp '" + inCheckout(t, "examples/ci/pre-commit") + "' .git/hooks/")
	term.run("git add . && git commit -m 'A level and a pool manifest'")

	write("hall.blend", "damaged")
	output := term.try("git rm -q hall.glb && git add . && git commit -m 'A damaged level'")
	if term.exitCode == 0 || !strings.Contains(output, "hall.blend") {
		t.Errorf("the commit exits with %d, and does not name the damaged file:\n%s", term.exitCode, output)
	}
}
