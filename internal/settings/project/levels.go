package project

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
)

// sceneEndings are those of the files that can be a level or a part. Of two with one name, a search takes the first.
var sceneEndings = []string{".glb", ".gltf", ".blend"}

// HasSceneEnding reports whether a file is named as glTF or as a .blend file.
func HasSceneEnding(file string) bool {
	return slices.Contains(sceneEndings, strings.ToLower(filepath.Ext(file)))
}

// OtherForm returns a file that exists and differs from a scene's only in its ending, or "".
func OtherForm(scene string) string {
	for _, ending := range sceneEndings {
		if _, err := os.Stat(Beside(scene, ending)); err == nil {
			return Beside(scene, ending)
		}
	}
	return ""
}

// Levels finds the levels that include a file, from the sidecars of a project. It is for one goroutine.
type Levels struct {
	project   *Project
	wd        string              // the working directory
	listed    map[string]string   // by stem: the form of a scene that `scenes` has
	searched  map[string]bool     // absolute folders
	isRead    map[string]bool     // by stem
	includers map[string][]string // by the stem of a part: the scenes that list it
	unparsed  []unparsedSidecar
}

// unparsedSidecar may include any file that its text names. To take that file
// for a level would hide the mistake, and publish a part alone.
type unparsedSidecar struct {
	scene string
	text  []byte
}

// Levels reads the sidecars in the folders of the project's `scenes`, or all of its sidecars if it lists none.
func (p *Project) Levels() *Levels {
	l := &Levels{
		project:   p,
		wd:        absolute("."),
		listed:    map[string]string{},
		searched:  map[string]bool{},
		isRead:    map[string]bool{},
		includers: map[string][]string{},
	}
	patterns := p.Settings.Words(keys.Scenes)
	if p.File != "" && patterns == nil {
		l.searchBelow(p.Dir())
	}
	var folders []string
	for _, pattern := range patterns {
		files, _ := Glob(p.Dir(), pattern) // it is reported where scenes are sought
		for _, file := range files {
			l.addListed(file)
			folders = append(folders, filepath.Dir(file))
		}
	}
	for _, folder := range slices.Compact(folders) {
		l.search(folder)
	}
	return l
}

// absolute spares the system calls that filepath.Abs makes for each of a project's files.
func (l *Levels) absolute(path string) string {
	if filepath.IsLocal(path) {
		return filepath.Join(l.wd, path)
	}
	return absolute(path)
}

func (l *Levels) stem(scene string) string { return l.absolute(Beside(scene, "")) }

func (l *Levels) addListed(file string) {
	stem := l.stem(file)
	other, isListed := l.listed[stem]
	if HasSceneEnding(file) && (!isListed || strings.EqualFold(filepath.Ext(other), ".blend")) {
		l.listed[stem] = file
	}
}

// Of returns the levels that include a file, directly or not, sorted. A level is what nothing
// includes, so there is none for a file that is only in a cycle. It also looks in the file's own
// folder, and in those above it.
func (l *Levels) Of(file string) (levels []string) {
	l.searchUpward(filepath.Dir(file))
	seen := map[string]bool{l.stem(file): true}
	for queue := l.includersOf(file); len(queue) > 0; queue = queue[1:] {
		scene := queue[0]
		if seen[l.stem(scene)] {
			continue
		}
		seen[l.stem(scene)] = true
		above := l.includersOf(scene)
		if above == nil {
			levels = append(levels, scene)
		}
		queue = append(queue, above...)
	}
	slices.Sort(levels)
	return levels
}

func (l *Levels) includersOf(file string) []string {
	if len(l.includers) == 0 && l.unparsed == nil {
		return nil
	}
	stem := l.stem(file)
	scenes := slices.Clone(l.includers[stem])
	for _, sidecar := range l.unparsed {
		if l.stem(sidecar.scene) != stem && namesScene(sidecar.text, Name(file)) {
			scenes = append(scenes, sidecar.scene)
		}
	}
	return scenes
}

// namesScene reports whether text has the file of a scene with a name, in any folder.
func namesScene(text []byte, name string) bool {
	for _, ending := range sceneEndings {
		for _, before := range ` [,/\"'` {
			if bytes.Contains(text, []byte(string(before)+name+ending)) {
				return true
			}
		}
	}
	return false
}

func (l *Levels) searchUpward(dir string) {
	for {
		l.search(dir)
		abs := l.absolute(dir)
		if filepath.Dir(abs) == abs || l.project.File != "" && abs == l.absolute(l.project.Dir()) {
			return
		}
		dir = filepath.Join(dir, "..")
	}
}

func (l *Levels) searchBelow(root string) {
	// A folder that cannot be listed has no level that could be published.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Clean(path)
		switch {
		case err != nil:
			return fs.SkipDir
		case !entry.IsDir():
			l.readIfSidecar(path)
		case path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		default:
			l.searched[l.absolute(path)] = true
		}
		return nil
	})
}

func (l *Levels) search(dir string) {
	abs := l.absolute(dir)
	if l.searched[abs] {
		return
	}
	l.searched[abs] = true
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // as in searchBelow; os.ReadDir would sort them
	for _, name := range names {
		if strings.HasSuffix(name, SidecarEnding) {
			l.readIfSidecar(filepath.Join(dir, name))
		}
	}
}

func (l *Levels) readIfSidecar(path string) {
	if stem, isSidecar := strings.CutSuffix(path, SidecarEnding); isSidecar {
		l.read(stem + sceneEndings[0])
	}
}

// read notes what the sidecar of a scene includes, and goes on to the sidecars of those files.
func (l *Levels) read(anyForm string) {
	stem := l.stem(anyForm)
	if l.isRead[stem] {
		return
	}
	l.isRead[stem] = true
	var ignored diag.List // a run of the scene reports them
	file := Beside(anyForm, SidecarEnding)
	text, _ := tree.ReadText(file, tree.MaxYAMLBytes, nil, &ignored)
	if !bytes.Contains(text, []byte(keys.Include.Name)) {
		return
	}
	scene, isListed := l.listed[stem]
	if !isListed {
		scene = OtherForm(anyForm)
	}
	if scene == "" {
		return
	}
	sidecar := l.project.ReadSidecar(tree.ParseYAML(file, text, &ignored), nil, &ignored)
	if sidecar.Broken {
		l.unparsed = append(l.unparsed, unparsedSidecar{scene, text})
	}
	for _, include := range sidecar.Includes {
		part := l.stem(include.File)
		l.includers[part] = append(l.includers[part], scene)
		l.read(include.File)
	}
}
