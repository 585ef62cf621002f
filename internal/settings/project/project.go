// Package project reads ksbuild.yaml and the sidecar of a scene.
package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/store/ledger"
	"ksbuild/sceneconfig"
)

// FileName is the name that a project file is found by.
const FileName = "ksbuild.yaml"

// formatVersion is the newest version of the project file and the sidecar.
const formatVersion = 1

// Project is a project file. Scenes share it, so it is not changed once loaded.
type Project struct {
	File     string // empty when there is none
	Settings keys.Set
	Tables   Tables
	Rooms    []keys.Record
	Rules    []Rule
	Surfaces []Rule // which match the names of glTF materials
	Agents   []keys.Record
	Areas    []keys.Record
	Scripts  *scripts.Registry
	Sources  []string // the script sources that were read
	Inputs   []sceneconfig.Input
	Prefabs  Prefabs
	Pools    []Pool
	Manifest string // the file that Pools came from, if any
	Digest   string // of the names and contents of the files that were read
	// Broken is set when the file could not be parsed. Its names are then unknown,
	// and complaints about them would bury the cause.
	Broken bool
}

// Find returns the nearest project file at or above dir, or "".
func Find(dir string) string {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return ""
	}
	for {
		file := filepath.Join(abs, FileName)
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return shorten(file)
		}
		parent := filepath.Dir(abs)
		if parent == abs {
			return ""
		}
		abs = parent
	}
}

// shorten returns a path relative to the working directory, unless that is longer.
func shorten(path string) string {
	if wd, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(wd, path); err == nil && len(rel) < len(path) {
			return rel
		}
	}
	return path
}

// Load reads a project file. With "" it gives the defaults.
func Load(file string, diags *diag.List) *Project {
	seen := ledger.New()
	if file == "" {
		return load(file, nil, seen, diags)
	}
	return load(file, tree.ReadYAML(file, seen, diags), seen, diags)
}

// LoadText is Load for UTF-8 text that stands for the file, which need not exist.
func LoadText(file string, text []byte, diags *diag.List) *Project {
	seen := ledger.New()
	seen.Read(file, text)
	return load(file, tree.ParseYAML(file, text, diags), seen, diags)
}

func load(file string, doc *tree.Doc, seen *ledger.Ledger, diags *diag.List) *Project {
	p := &Project{File: file}
	if file != "" {
		p.Settings, p.Broken = readFile(&keys.Origin{Layer: keys.FromProject, Doc: doc}, keys.Project, diags)
	}
	p.Tables, p.Inputs = readTables(p.Settings, diags), readInputs(p.Settings, diags)
	p.loadScripts(seen, diags)
	p.Rooms = p.Settings.Records(keys.Rooms, diags)
	p.Rules = readRules(p.Settings, diags)
	p.Surfaces = readSurfaces(p.Settings, diags)
	p.Agents, p.Areas = readAgents(p.Settings, diags), readAreas(p.Settings, diags)
	p.Tables.Agents, p.Tables.Areas = namesOf(p.Agents), namesOf(p.Areas)
	p.readPrefabs(diags)
	p.Pools, p.Manifest = readPools(p.Settings, p.Dir(), seen, diags)
	p.Digest = seen.Digest()
	return p
}

// readFile reads the top level of a project file or a sidecar.
func readFile(origin *keys.Origin, root *keys.Key, diags *diag.List) (_ keys.Set, broken bool) {
	if origin.Doc == nil {
		return nil, true
	}
	var found diag.List
	r := keys.Reader{Origin: origin, Diags: &found}
	r.Read(root, &origin.Doc.Root)
	if v := r.Set.Int(keys.Version); v > formatVersion {
		diags.Add(diag.OutOfRange, r.Set.Get(keys.Version).Place(),
			"the file has version %d, and this ksbuild reads up to %d", v, formatVersion).
			Fix("update ksbuild")
		return nil, true
	}
	diags.Join(found)
	CheckSilence(r.Set.Get(keys.SilenceAll), diags)
	return r.Set, false
}

// Dir returns the project's folder, or "" when there is no project file.
func (p *Project) Dir() string {
	if p.File == "" {
		return ""
	}
	return filepath.Dir(p.File)
}

// Path resolves a path written in the project file, with either kind of slash.
func (p *Project) Path(written string) string { return within(p.Dir(), written) }

func within(dir, written string) string {
	path := filepath.FromSlash(strings.ReplaceAll(written, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Output returns the folder to publish to when the command names none.
func (p *Project) Output() string {
	if out := p.Settings.Word(keys.Output); out != "" {
		return p.Path(out)
	}
	return "build"
}

// Relative returns a path from the project's folder, with forward slashes.
func (p *Project) Relative(path string) (string, bool) {
	dir, dirErr := filepath.Abs(p.Dir())
	abs, absErr := filepath.Abs(path)
	rel, err := filepath.Rel(dir, abs)
	return filepath.ToSlash(rel), p.File != "" && errors.Join(dirErr, absErr, err) == nil
}

// Of loads the project of a scene: the given file, or else the nearest.
func Of(scene, file string) (*Project, diag.List) {
	if file == "" {
		file = Find(filepath.Dir(scene))
	}
	var diags diag.List
	proj := Load(file, &diags)
	return proj, diags
}
