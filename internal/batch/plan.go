package batch

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
)

// Target is a scene and its project.
type Target struct {
	Path    string
	Project *project.Project

	isNamed    bool     // outright, and not by a search
	namedParts []string // its parts that were named outright
}

// Plan is the scenes of one run.
type Plan struct {
	Targets []Target
	// Whole is the project, when the run is over all of its scenes.
	Whole *project.Project
	// Diagnostics are about the arguments and the project files.
	Diagnostics diag.List
	// Exports are the files that searches passed over, because ksbuild made them from a level.
	Exports []string

	projectFile string
	nearest     map[string]string // by folder: its project file
	projects    map[string]*project.Project
	problems    map[*project.Project]diag.List
	seen        map[string]bool
	folders     []string // searched for locks without a scene
	choices     []string // the scenes that were found, where only one could be taken

	levels map[*project.Project]*project.Levels
}

// NewPlan finds the scenes that arguments name: files, folders or globs. With
// none, they are those of the project at the working directory. projectFile
// overrides the search for ksbuild.yaml.
func NewPlan(args []string, projectFile string) *Plan {
	p := &Plan{
		projectFile: projectFile,
		nearest:     map[string]string{},
		projects:    map[string]*project.Project{},
		problems:    map[*project.Project]diag.List{},
		seen:        map[string]bool{},
		levels:      map[*project.Project]*project.Levels{},
	}
	if len(args) == 0 {
		if proj := p.projectAt("."); proj.Settings.Get(keys.Scenes) != nil {
			p.Whole = proj
			p.addProject(proj)
		} else {
			p.addUnlisted(proj)
		}
	}
	for _, arg := range args {
		info, err := os.Stat(arg)
		switch {
		case err == nil && info.IsDir():
			p.addFolder(arg)
		case err != nil && project.IsGlob(arg):
			p.addGlob("", filepath.ToSlash(arg), diag.Place{File: arg})
		default:
			p.add(filepath.Clean(arg), true)
		}
	}
	p.dropTwins()
	p.replaceParts()
	p.checkLocks()
	return p
}

// blocks reports whether problems with the arguments or with a project stop its scenes from being published.
func (p *Plan) blocks(proj *project.Project, strict bool) bool {
	return p.problems[proj].Fails(strict) || strict && p.Diagnostics.Count(diag.Warning) > 0
}

func (p *Plan) projectAt(dir string) *project.Project {
	file, known := p.nearest[dir]
	if !known {
		file = p.projectFile
		if file == "" {
			file = project.Find(dir)
		}
		p.nearest[dir] = file
	}
	proj, ok := p.projects[file]
	if !ok {
		var found diag.List
		proj = project.Load(file, &found)
		p.projects[file] = proj
		p.problems[proj] = found
		p.Diagnostics.Join(found)
	}
	return proj
}

func (p *Plan) add(scene string, isNamed bool) {
	abs, _ := filepath.Abs(scene) // without a working directory, opening the scene fails too
	if !p.seen[abs] {
		p.seen[abs] = true
		p.Targets = append(p.Targets, Target{Path: scene, Project: p.projectAt(filepath.Dir(scene)), isNamed: isNamed})
		p.folders = append(p.folders, filepath.Dir(scene))
	}
}

// isNamed reports whether a file is one of the run's scenes, which may have any extension.
func (p *Plan) isNamed(file string) bool {
	abs, _ := filepath.Abs(file) // as in add
	return p.seen[abs]
}

func (p *Plan) addProject(proj *project.Project) {
	patterns := proj.Settings.Get(keys.Scenes)
	for _, pattern := range proj.Settings.Words(keys.Scenes) {
		p.addGlob(proj.Dir(), pattern, patterns.Place())
	}
}

// lists reports whether a path from a project's folder is among its `scenes`.
func lists(proj *project.Project, rel string) bool {
	return slices.ContainsFunc(proj.Settings.Words(keys.Scenes), func(pattern string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(project.Pattern(pattern)), strings.ToLower(rel))
	})
}

func (p *Plan) addGlob(dir, pattern string, place diag.Place) {
	files, err := project.Glob(dir, pattern)
	project.ReportGlob(err, pattern, place, &p.Diagnostics)
	earlierExports := len(p.Exports)
	switch {
	case p.addFound(files, pattern) || err != nil:
	case len(p.Exports) > earlierExports:
		p.reportOnlyExports(place, p.Exports[earlierExports])
	default:
		p.Diagnostics.Add(diag.NoScenes, place, "%q matches no .gltf or .glb file", pattern).
			Fix("export a level from Blender (File > Export > glTF 2.0) to where the pattern looks, " +
				"or correct the pattern; one such as \"*.blend\" publishes Blender's own files")
	}
}

// reportOnlyExports says why a search that found some files has no scene.
func (p *Plan) reportOnlyExports(place diag.Place, export string) {
	p.Diagnostics.Add(diag.NoScenes, place, "there is no level here, since %s is an export of ksbuild's", export).
		Fix("to make a level of it, run `ksbuild publish %s` once; its ID lock then marks it as one", export)
}

// addFolder adds the scenes below a folder. A project's own folder stands for
// the scenes that it lists, since it also holds other glTF files.
func (p *Plan) addFolder(root string) {
	var files []string
	found := false
	err := filepath.WalkDir(root+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		file = filepath.Clean(file)
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			files = append(files, file)
			return nil
		case file != filepath.Clean(root) && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		}
		if _, err := os.Stat(filepath.Join(file, project.FileName)); err == nil && p.projectFile == "" {
			if proj := p.projectAt(file); proj.Settings.Get(keys.Scenes) != nil {
				p.addProject(proj)
				found = true
				return fs.SkipDir
			}
		}
		p.folders = append(p.folders, file)
		return nil
	})
	earlierExports := len(p.Exports)
	found = p.addFound(files, "") || found
	place := diag.Place{File: root}
	switch {
	case err != nil:
		p.Diagnostics.Add(diag.Unreadable, place, "cannot search the folder: %v", err)
	case found:
	case len(p.Exports) > earlierExports:
		p.reportOnlyExports(place, p.Exports[earlierExports])
	default:
		p.Diagnostics.Add(diag.NoScenes, place, "the folder holds no .gltf or .glb file")
	}
}

// IsScene reports whether a file's name is that of a glTF file. It leaves out
// the ._NAME files that macOS makes on foreign disks.
func IsScene(file string) bool {
	ext := strings.ToLower(path.Ext(file))
	return (ext == ".gltf" || ext == ".glb") && !strings.HasPrefix(filepath.Base(file), "._")
}

// checkLocks warns of locks that have no scene, since a scene that was renamed has lost its IDs.
func (p *Plan) checkLocks() {
	slices.Sort(p.folders)
	for _, dir := range slices.Compact(p.folders) {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed has no lock to warn of
		p.checkSidecars(dir, entries)
		scenes := map[string]bool{}
		for _, entry := range entries {
			if IsScene(entry.Name()) || isBlend(entry.Name()) || p.isNamed(filepath.Join(dir, entry.Name())) {
				scenes[project.Name(entry.Name())] = true
			}
		}
		for _, entry := range entries {
			if name, ok := strings.CutSuffix(entry.Name(), project.LockEnding); ok && !scenes[name] {
				var found diag.List
				found.Add(diag.OrphanLock, diag.Place{File: filepath.Join(dir, entry.Name())},
					"there is no %s.gltf or %s.glb beside this lock", name, name)
				found = p.projectAt(dir).Silence(found)
				p.Diagnostics.Join(found)
			}
		}
	}
}
