package pages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestJavaScriptSamples runs all the samples of a page as one program, beside the published arena.
func TestJavaScriptSamples(t *testing.T) {
	for name, wants := range map[string][]string{
		"server-node.md":       {"Guard Head Head critical", "after 3 m", "blasted Gameplay/Guard", "below is Level/"},
		"navigation-server.md": {"the way ends at a height of 3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needPackages(t)
			term := newTerminalInArena(t)
			term.run("ksbuild publish")
			modules := filepath.Join(term.dir, "node_modules")
			check(t, os.Mkdir(modules, 0o777))
			check(t, os.Symlink(inCheckout(t, "runtime/js"), filepath.Join(modules, "ksbuild-runtime")))
			check(t, os.Symlink(inCheckout(t, "node_modules/@recast-navigation"), filepath.Join(modules, "@recast-navigation")))

			var program strings.Builder
			for _, b := range readPage(t, name).blocks {
				if b.language == "js" {
					program.WriteString(strings.TrimSuffix(b.text, "world.dispose();\n"))
				}
			}
			check(t, os.WriteFile(filepath.Join(term.dir, "samples.mjs"), []byte(program.String()), 0o666))
			output := term.try("node samples.mjs")
			for _, want := range wants {
				if term.exitCode != 0 || !strings.Contains(output, want) {
					t.Fatalf("want %q, and node exits with %d after\n%s", want, term.exitCode, output)
				}
			}
		})
	}
}
