package write

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"ksbuild/internal/settings/project"
	"ksbuild/internal/store/atomicfile"
	"ksbuild/internal/sys/filemode"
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

// SourceOf returns the source of a scene.
func SourceOf(scene string, proj *project.Project) Source {
	if rel, ok := proj.Relative(scene); ok {
		return Source{Root: proj.Dir(), Path: rel}
	}
	return Source{Root: filepath.Dir(scene), Path: filepath.Base(scene)}
}

func (s Source) file(path string) string { return filepath.Join(s.Root, filepath.FromSlash(path)) }

// Folders is the output folders of one run. Its scenes write to a folder side by
// side, and other processes wait until none does. The zero Folders is ready.
type Folders struct {
	mu   sync.Mutex
	open map[string]*folder
	read map[string]manifest // see Lists
}

// folder is an output folder that this process has to itself while it has users.
type folder struct {
	dir      string
	mu       sync.Mutex // for what follows
	users    int
	mutex    *flock.Flock
	manifest manifest
}

type manifest struct {
	Scenes map[string]string `json:"scenes"` // from a scene's name to its Source.Path
}

// readManifest gives an empty manifest for one that cannot be read.
func readManifest(dir string) (m manifest) {
	if data, err := os.ReadFile(filepath.Join(dir, manifestName)); err != nil || json.Unmarshal(data, &m) != nil || m.Scenes == nil {
		m.Scenes = map[string]string{}
	}
	return m
}

// Lists reports whether a folder listed a scene under a name when the run first asked.
func (all *Folders) Lists(dir, name string, source Source) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.read == nil {
		all.read = map[string]manifest{}
	}
	if all.read[dir].Scenes == nil {
		all.read[dir] = readManifest(dir)
	}
	return all.read[dir].Scenes[name] == source.Path
}

// enter waits for other processes to leave a folder. The caller must leave it.
func (all *Folders) enter(ctx context.Context, dir string) (*folder, error) {
	all.mu.Lock()
	if all.open == nil {
		all.open = map[string]*folder{}
	}
	if all.open[dir] == nil {
		all.open[dir] = &folder{dir: dir}
	}
	f := all.open[dir]
	all.mu.Unlock()

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.users == 0 {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
		f.mutex = flock.New(filepath.Join(dir, mutexName), flock.SetPermissions(0o666))
		// Some file systems have no locks. Renames still keep each file whole there.
		if _, err := f.mutex.TryLockContext(ctx, 2*time.Millisecond); err != nil && ctx.Err() != nil {
			return nil, err
		}
		atomicfile.RemoveStale(dir)
		f.manifest = readManifest(dir)
	}
	f.users++
	return f, nil
}

func (f *folder) leave() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.users--; f.users == 0 {
		_ = f.mutex.Close()
	}
}

// save replaces the manifest.
func (f *folder) save(m manifest) error {
	data, _ := json.MarshalIndent(m, "", " ") // a map of strings
	staged, err := atomicfile.Stage(filepath.Join(f.dir, manifestName), text(append(data, '\n')))
	if err == nil {
		err = staged.Commit()
	}
	if err == nil {
		f.manifest = m
	}
	return err
}

// rival returns the file of another scene that still exists and was published under a name, or "".
func (f *folder) rival(name string, source Source) (file string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for other, path := range f.manifest.Scenes {
		if !strings.EqualFold(other, name) || path == source.Path {
			continue
		}
		own, _ := os.Stat(source.file(source.Path))
		if info, err := os.Stat(source.file(path)); err == nil && !os.SameFile(info, own) {
			file = max(file, source.file(path))
		}
	}
	return file
}

// claim records that a scene without a rival publishes under a name.
func (f *folder) claim(name string, source Source) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	next := manifest{maps.Clone(f.manifest.Scenes)}
	// Where case is ignored these are the new scene's files too, so they are not removed later.
	maps.DeleteFunc(next.Scenes, func(other, path string) bool { return strings.EqualFold(other, name) && path != source.Path })
	if next.Scenes[name] = source.Path; maps.Equal(next.Scenes, f.manifest.Scenes) {
		return nil
	}
	return f.save(next)
}

// removeGeometry removes a scene's geometry files but for some. A file counts as
// one only if its content has the hash in its name.
func (f *folder) removeGeometry(name string, keep ...string) {
	entries, _ := os.ReadDir(f.dir) // what cannot be listed stays
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), name+".")
		sum, geometry := strings.CutSuffix(rest, ".geom")
		path := filepath.Join(f.dir, entry.Name())
		if ours && geometry && len(sum) == 8 && filemode.IsFile(entry.Type()) && !slices.Contains(keep, entry.Name()) && strings.HasPrefix(checksum(path), sum) {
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
	f, err := new(Folders).enter(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer f.leave()
	defer atomicfile.Sequence()()
	for _, name := range slices.Sorted(maps.Keys(f.manifest.Scenes)) {
		path := f.manifest.Scenes[name]
		if _, err := os.Stat(Source{Root: root}.file(path)); !os.IsNotExist(err) || !ours(path) || filepath.Base(name) != name {
			continue
		}
		for _, ending := range []string{SceneEnding, PoolsEnding, clientEnding} {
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
	return removed, f.save(f.manifest)
}

var geometryName = regexp.MustCompile(`"geometry":\{"file":"(?:[^"\\]|\\.)*(\.[0-9a-f]{8}\.geom)"`)

// geometryOf returns the name of the geometry file that a scene file uses, or "".
func geometryOf(scenePath string) string {
	f, err := os.Open(scenePath)
	if err != nil {
		return ""
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 8<<10)) // what cannot be read names no file
	m := geometryName.FindSubmatch(head)
	if m == nil {
		return ""
	}
	base := filepath.Base(scenePath)
	return base[:len(base)-len(SceneEnding)] + string(m[1])
}
