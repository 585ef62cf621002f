package output

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"ksbuild/internal/atomicfile"
	"ksbuild/internal/diag"
)

// An output folder's own files: the one that publishes lock, and the list of the
// scenes that were published to it.
const (
	mutexName    = ".ksbuild.mutex"
	manifestName = ".ksbuild.json"
)

// Source names a scene's file in a way that is the same on every machine.
type Source struct {
	Root string // the project's folder, else the scene's
	Path string // from Root, with forward slashes
}

func (s Source) file(path string) string { return filepath.Join(s.Root, filepath.FromSlash(path)) }

// folder is an output folder that this process has to itself.
type folder struct {
	dir      string
	mutex    *flock.Flock
	manifest struct {
		Scenes map[string]string `json:"scenes"` // from a scene's name to its Source.Path
	}
}

func openFolder(ctx context.Context, dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f := &folder{dir: dir, mutex: flock.New(filepath.Join(dir, mutexName), flock.SetPermissions(0o666))}
	// Some file systems have no locks. Renames still keep each file whole there.
	if _, err := f.mutex.TryLockContext(ctx, 2*time.Millisecond); err != nil && ctx.Err() != nil {
		return nil, err
	}
	atomicfile.RemoveStale(dir)
	if data, err := os.ReadFile(filepath.Join(dir, manifestName)); err != nil || json.Unmarshal(data, &f.manifest) != nil || f.manifest.Scenes == nil {
		f.manifest.Scenes = map[string]string{}
	}
	return f, nil
}

func (f *folder) close() { _ = f.mutex.Close() }

func (f *folder) manifestFile() *File {
	data, _ := json.MarshalIndent(f.manifest, "", " ") // a map of strings
	return Text(filepath.Join(f.dir, manifestName), data, []byte("\n"))
}

// claim records that a scene publishes under a name, and returns the manifest to
// write. It returns nil if another scene that still exists has that name.
func (f *folder) claim(name string, source Source, diags *diag.List) *File {
	own, _ := os.Stat(source.file(source.Path))
	for _, other := range slices.Sorted(maps.Keys(f.manifest.Scenes)) {
		path := f.manifest.Scenes[other]
		if !strings.EqualFold(other, name) || path == source.Path {
			continue
		}
		if info, err := os.Stat(source.file(path)); err == nil && !os.SameFile(info, own) {
			diags.Add(diag.OutputClash, diag.Place{File: source.file(source.Path)}, "%s already holds the output of %s", f.dir, source.file(path))
			return nil
		}
		// Where case is ignored these are the new scene's files too, so they are not removed later.
		delete(f.manifest.Scenes, other)
	}
	f.manifest.Scenes[name] = source.Path
	return f.manifestFile()
}

// removeGeometry removes a scene's geometry files but for some. A file counts as
// one only if its content has the hash in its name.
func (f *folder) removeGeometry(name string, keep ...string) {
	entries, _ := os.ReadDir(f.dir) // what cannot be listed stays
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), name+".")
		sum, geometry := strings.CutSuffix(rest, ".geom")
		path := filepath.Join(f.dir, entry.Name())
		if ours && geometry && len(sum) == 8 && entry.Type().IsRegular() && !slices.Contains(keep, entry.Name()) && strings.HasPrefix(checksum(path), sum) {
			_ = os.Remove(path) // the next publish tries again
		}
	}
}

func checksum(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	h := sha256.New()
	if _, err := io.Copy(h, file); err != nil {
		return ""
	}
	return hex.EncodeToString(h.Sum(nil))
}

// RemoveGone removes the output of each scene that was published to dir, is the
// project's by ours, and is no longer under root. It returns their names.
func RemoveGone(ctx context.Context, dir, root string, ours func(path string) bool) (removed []string, err error) {
	f, err := openFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer f.close()
	defer atomicfile.Sequence()()
	for _, name := range slices.Sorted(maps.Keys(f.manifest.Scenes)) {
		path := f.manifest.Scenes[name]
		if _, err := os.Stat(Source{Root: root}.file(path)); !os.IsNotExist(err) || !ours(path) || filepath.Base(name) != name {
			continue
		}
		for _, ending := range []string{SceneEnding, PoolsEnding, ClientEnding} {
			if err := os.Remove(filepath.Join(dir, name+ending)); err != nil && !os.IsNotExist(err) {
				return removed, err
			}
		}
		f.removeGeometry(name)
		delete(f.manifest.Scenes, name)
		removed = append(removed, name)
	}
	if removed == nil {
		return nil, nil
	}
	manifest := f.manifestFile()
	return removed, atomicfile.Write(manifest.Path, manifest.Write)
}
