//go:build linux && amd64

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/sceneconfig"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// site is a folder that holds a project: the scene in levels, and then out and cache.
type site struct {
	t   *testing.T
	dir string
}

const (
	siteScene     = "levels/a.glb"
	siteLock      = "levels/a.ks.lock"
	sitePublished = "out/a.scene.json"
)

// files are contents by their paths in a site.
type files map[string]string

func newSite(t *testing.T, content files) site {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := site{t, filepath.Join(dir, "site")}
	s.put(content)
	return s
}

// level returns a version of the project. Each has its own geometry and an entity that no other has.
func level(t *testing.T, version int) files {
	t.Helper()
	b, err := gltftest.Outline(fmt.Sprintf(`Floor mesh=%s
Ball mesh=ball t=0,3,0 extras={"ks.collider": "convex"}
Only%d mesh=%[1]s t=%[2]d0,0,0`, []string{"cube", "cup", "ring", "openbox"}[version], version+1))
	must(t, err)
	return files{siteScene: string(b.GLB()), "ksbuild.yaml": "scenes: [levels/*.glb]\noutput: out\n", "levels/notes.tmp": "mine"}
}

func (s site) at(path string) string { return filepath.Join(s.dir, path) }

// put replaces files, each in one step.
func (s site) put(content files) {
	s.t.Helper()
	for path, data := range content {
		must(s.t, os.MkdirAll(filepath.Dir(s.at(path)), 0o777), os.WriteFile(s.dir+".new", []byte(data), 0o666), os.Rename(s.dir+".new", s.at(path)))
	}
}

// read returns the files whose paths keep accepts.
func (s site) read(keep func(path string) bool) files {
	s.t.Helper()
	all := files{}
	must(s.t, fs.WalkDir(os.DirFS(s.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !keep(path) {
			return err
		}
		data, err := os.ReadFile(s.at(path))
		all[path] = string(data)
		return err
	}))
	return all
}

func isTemporary(path string) bool { return strings.HasPrefix(filepath.Base(path), ".ksbuild-") }
func isLasting(path string) bool {
	return !strings.HasPrefix(path, "cache/") && filepath.Base(path) != ".ksbuild.mutex"
}

func (s site) command(args ...string) *exec.Cmd {
	cmd := exec.Command("ksbuild", args...) // TestMain puts it first on the PATH
	cmd.Dir, cmd.Env = s.dir, []string{"KSBUILD_CACHE_DIR=" + s.at("cache"), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
	return cmd
}

func (s site) run(args ...string) {
	s.t.Helper()
	if output, err := s.command(args...).CombinedOutput(); err != nil {
		s.t.Fatalf("ksbuild %q: %v\n%s", args, err, output)
	}
}

// checkPublished loads a scene with its geometry, and looks for its IDs in the lock.
func (s site) checkPublished(path string) {
	s.t.Helper()
	scene, err := sceneconfig.Load(s.at(path))
	must(s.t, err)
	lock, err := os.ReadFile(s.at(siteLock))
	must(s.t, err)
	_, err = ids.Parse(lock)
	must(s.t, err)
	for _, e := range scene.Entities {
		if !strings.Contains(string(lock), fmt.Sprintf("\n%d ", e.ID)) {
			s.t.Fatalf("%s gives %s the ID %d, which the lock lacks:\n%s", path, e.Path, e.ID, lock)
		}
	}
}

func (s site) checkNoTemporary() {
	s.t.Helper()
	if left := s.read(isTemporary); len(left) > 0 {
		s.t.Fatalf("temporary files are left: %q", slices.Sorted(maps.Keys(left)))
	}
}

// differences lists the paths at which two sets of files differ.
func differences(a, b files) (paths []string) {
	both := maps.Clone(a)
	maps.Copy(both, b)
	for path := range both {
		_, inA := a[path]
		if _, inB := b[path]; inA != inB || a[path] != b[path] {
			paths = append(paths, path)
		}
	}
	return paths
}

// change is a site before and after a publish that nothing disturbs.
type change struct {
	before, after files
	calls         []call
}

// newChange publishes the earlier versions, then traces the publish of one.
func newChange(t *testing.T, version int) change {
	t.Helper()
	s := newSite(t, files{"out/readme.txt": "mine"})
	for v := range version {
		s.put(level(t, v))
		s.run("publish", "--no-cache")
	}
	s.put(level(t, version))
	c := change{before: s.read(isLasting)}
	code, output := trace(t, s.command("publish"), func(next call, _ int) verdict {
		// The receipt's key holds the site's path, so its folder may be the shape's, and exist already.
		if next.kind != "mkdir" || !slices.Contains(c.calls, call{"rename", "cache", 0}) {
			c.calls = append(c.calls, next)
		}
		return verdict{}
	})
	c.after = s.read(isLasting)
	for _, folder := range []string{"out", "levels", "cache"} {
		if code != 0 || !slices.Contains(c.calls, call{"write", folder, 0}) || !slices.Contains(c.calls, call{"rename", folder, 0}) {
			t.Fatalf("exit code %d; want a write and a rename in %s among %v\n%s", code, folder, c.calls, output)
		}
	}
	return c
}

// checkWhole checks what must hold after any fault, and that the next publish makes up for it.
func (c change) checkWhole(s site) {
	s.t.Helper()
	now := s.read(func(path string) bool { return isLasting(path) && !isTemporary(path) })
	wrong := differences(now, c.after)
	for _, path := range differences(now, c.before) {
		if slices.Contains(wrong, path) {
			s.t.Fatalf("%s is neither old nor new: %q", path, now[path])
		}
	}
	if now[sitePublished] != "" {
		s.checkPublished(sitePublished)
	}
	c.checkRecovers(s)
}

func (c change) checkRecovers(s site) {
	s.t.Helper()
	s.run("publish")
	if wrong := differences(s.read(isLasting), c.after); wrong != nil {
		s.t.Fatalf("the next publish differs from an undisturbed one in %q", wrong)
	}
}
