package batch_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/batch"
	"ksbuild/internal/store/cache"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rewrite replaces text in a file and keeps its time, which must not matter.
func rewrite(t *testing.T, path, old, with string) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	if !strings.Contains(string(data), old) {
		t.Fatalf("%s has no %q", path, old)
	}
	info, err := os.Stat(path)
	check(t, err)
	check(t, os.WriteFile(path, []byte(strings.Replace(string(data), old, with, 1)), 0o600))
	check(t, os.Chtimes(path, time.Time{}, info.ModTime()))
}

func flipFirstByte(t *testing.T, pattern string) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	data, err := os.ReadFile(paths[0])
	check(t, err)
	rewrite(t, paths[0], string(data[:1]), string([]byte{data[0] ^ 1}))
}

func folderContent(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if data, err := os.ReadFile(path); err == nil {
			files[path] = string(data)
		}
		return err
	}))
	return files
}

// A run that may use receipts must report and write just what a run without a cache does.
func TestAReceiptStandsForAPublishOnlyWhileNothingChanges(t *testing.T) {
	example, err := filepath.Abs("../../examples/arena")
	check(t, err)
	create := func(path, text string) func(*testing.T, *batch.Options) {
		return func(t *testing.T, _ *batch.Options) { check(t, os.WriteFile(path, []byte(text), 0o600)) }
	}
	replace := func(path, old, with string) func(*testing.T, *batch.Options) {
		return func(t *testing.T, _ *batch.Options) { rewrite(t, path, old, with) }
	}
	flip := func(pattern string) func(*testing.T, *batch.Options) {
		return func(t *testing.T, _ *batch.Options) { flipFirstByte(t, pattern) }
	}
	remove := func(path string) func(*testing.T, *batch.Options) {
		return func(t *testing.T, _ *batch.Options) { check(t, os.Remove(path)) }
	}
	for name, test := range map[string]struct {
		change func(*testing.T, *batch.Options)
		// runs has, for each publish after the change, a P if the pipeline runs and an s if it is skipped.
		runs string
	}{
		"nothing":      {func(*testing.T, *batch.Options) {}, "ss"},
		"another file": {create("notes.txt", "x"), "ss"},
		"only a time": {func(t *testing.T, _ *batch.Options) {
			check(t, os.Chtimes("arena.gltf", time.Time{}, time.Unix(1e9, 0)))
		}, "ss"},
		"strict":           {func(_ *testing.T, b *batch.Options) { b.Pipeline.Strict = true }, "ss"},
		"a renamed node":   {replace("arena.gltf", `"Barrel.003"`, `"Barrel.009"`), "PPs"},
		"a buffer":         {flip("arena.bin"), "Ps"},
		"a prefab buffer":  {flip("kit.bin"), "Ps"},
		"a prefab sidecar": {create("kit.ks.yaml", "version: 1\n"), "Ps"},
		"a misnamed file":  {create("kit.ks.yml", ""), "Ps"},
		"the sidecar":      {replace("arena.ks.yaml", "\n", "\n\n"), "Ps"},
		"a broken sidecar": {create("arena.ks.yaml", "entities: ["), "PP"},
		"the project":      {replace("ksbuild.yaml", "-9.81", "-9.82"), "Ps"},
		"a script source":  {replace("server/Machines.cs", "\n", "\n\n"), "Ps"},
		"a lost lock":      {remove("arena.ks.lock"), "Ps"},
		"a doubled lock":   {replace("arena.ks.lock", "\n", "\n<<<<<<< ours\n=======\n>>>>>>> theirs\n"), "Ps"}, // once repaired, it is the first run's again
		"the scene file":   {flip("build/arena.scene.json"), "Ps"},
		"the geometry":     {flip("build/*.geom"), "Ps"},
		"the client file":  {remove("build/arena.client.json"), "Ps"},
		"the pools":        {flip("build/arena.pools.json"), "Ps"},
		"the manifest":     {remove("build/.ksbuild.json"), "Ps"},
		"the coordinates":  {func(_ *testing.T, b *batch.Options) { b.Pipeline.Coordinates = "unity" }, "Ps"},
		"the collider":     {func(_ *testing.T, b *batch.Options) { b.Pipeline.Unmarked = "box" }, "Ps"},
		"cooking":          {func(_ *testing.T, b *batch.Options) { b.Pipeline.Cook = new(true) }, "Ps"},
		"the folder":       {func(_ *testing.T, b *batch.Options) { b.Dir = "other" }, "Ps"},
		"measuring":        {func(_ *testing.T, b *batch.Options) { b.Measure = true }, "Ps"},
		"locked":           {func(_ *testing.T, b *batch.Options) { b.Pipeline.Locked = true }, "Ps"},
	} {
		t.Run(name, func(t *testing.T) {
			play := func(c *cache.Cache) (states []any, runs string) {
				t.Chdir(t.TempDir())
				check(t, os.CopyFS(".", os.DirFS(example)))
				check(t, os.RemoveAll("build"))
				b := batch.Options{Publish: true}
				b.Pipeline.Build.Cache = c
				batch.Run(t.Context(), batch.NewPlan(nil, ""), b)
				test.change(t, &b)
				for range test.runs {
					report := batch.Run(t.Context(), batch.NewPlan(nil, ""), b)
					s := &report.Scenes[0]
					runs += map[bool]string{true: "P", false: "s"}[s.Built > 0] // the arena has shapes that are never cached
					s.Built, s.Cached, s.Reused, s.Took = s.Built+s.Cached+s.Reused, 0, 0, 0
					states = append(states, report, folderContent(t))
				}
				return states, runs
			}
			want, _ := play(nil)
			got, runs := play(cache.Open(t.TempDir()))
			if diff := cmp.Diff(want, got); diff != "" || runs != test.runs {
				t.Errorf("the runs were %s, want %s\n%s", runs, test.runs, diff)
			}
		})
	}
}
