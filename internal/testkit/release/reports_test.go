package release

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// reportRuns are run in order, with --format json, in a copy of a record's sources.
var reportRuns = []string{
	"publish arena/arena.gltf -o out",
	"publish yard/yard.gltf -o out",
	"validate yard/yard.gltf --strict",
	"validate broken/yard.gltf",
	"diff out/arena.scene.json out/yard.scene.json",
	"diff out/arena.scene.json out/yard.scene.json --fail-on breaking",
	"query out/arena.scene.json --with dynamic",
	"query out/absent.scene.json",
	"inspect out/arena.scene.json",
	"cache",
	"cache prune --max-size 1B --dry-run",
	"cache clear",
}

func TestReportsKeepTheirKeysAndExitCodes(t *testing.T) {
	Each(t, func(t *testing.T, r Record) {
		folder := r.copyOfSources(t)
		broken := filepath.Join(folder, "broken")
		must(t, os.CopyFS(broken, os.DirFS(r.Path("sources/yard"))))
		must(t, os.WriteFile(filepath.Join(broken, "yard.ks.yaml"), []byte("entities: {Gate: {mas: 1}}\n"), 0o666))

		var today []string
		for _, command := range reportRuns {
			result := ksbuild(t, folder, strings.Fields(command+" --format json")...)
			if len(result.stdout) == 0 {
				t.Fatalf("%s gave no report: %s", command, result.stderr)
			}
			today = append(today, fmt.Sprintf("%s: exits with %d", command, result.exitCode))
			today = append(today, keysOf(command+": ", parseTree(t, result.stdout))...)
		}
		r.Keeps(t, "reports.txt", today)
	})
}

// keysOf returns the path and the type of each value in a tree. A list's items share a path.
func keysOf(at string, tree any) (lines []string) {
	switch tree := tree.(type) {
	case object:
		for key, value := range tree {
			lines = append(lines, keysOf(at+"."+key, value)...)
		}
	case []any:
		lines = []string{at + " list"}
		for _, item := range tree {
			lines = append(lines, keysOf(at+"[]", item)...)
		}
	default:
		lines = []string{fmt.Sprintf("%s %T", at, tree)}
	}
	return lines
}
