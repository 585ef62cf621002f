package read

import (
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
)

// mostParts limits the files of one level, which are all open at once.
const mostParts = 1000

// Part is a file that a level includes, directly or not.
type Part struct {
	*File
	// Name is that of its root in the level, and Prefix starts the paths of its nodes there.
	Name, Prefix string
}

// Overrides is what a run reads in place of what the sidecars name.
type Overrides struct {
	// Forms are files that each stand for the part with their stem, as an export does for a .blend file.
	Forms []string
	// Sidecars has the text that stands for the sidecar of a part, by its stem.
	Sidecars map[string][]byte
}

// partReader is the state of one call of Parts.
type partReader struct {
	*Files
	Overrides
	level *File
	root  string // the folder that parts must be in
	diags *diag.List

	parts  []Part
	named  map[string]project.Include // by name in lower case, since some systems ignore it
	chain  []string                   // the files being read, from the level on
	failed bool
}

// Parts opens the files that a level includes, and returns them sorted by name.
// ok is false if one is lacking. Every reference to it would then be an error too.
func (f *Files) Parts(level *File, overrides Overrides, diags *diag.List) (_ []Part, ok bool) {
	if level.Sidecar.Includes == nil {
		return nil, true
	}
	r := &partReader{
		Files:     f,
		Overrides: overrides,
		level:     level,
		root:      filepath.Dir(level.Source.Path),
		diags:     diags,
		named:     map[string]project.Include{},
	}
	if f.project.File != "" && project.IsWithin(f.project.Dir(), r.root) {
		r.root = f.project.Dir()
	}
	r.readIncludes(level.Source.Path, level.Sidecar)
	slices.SortFunc(r.parts, func(a, b Part) int { return strings.Compare(a.Name, b.Name) })
	return r.parts, !r.failed
}

func (r *partReader) readIncludes(scene string, sidecar *project.Sidecar) {
	r.chain = append(r.chain, scene)
	for _, include := range sidecar.Includes {
		if len(r.named) == mostParts {
			r.diags.Add(diag.TooLarge, include.Place, "the level has more than the limit of %d parts", mostParts).
				Fix("join some of its files")
			r.failed = true
			break
		}
		include.File = r.formOf(include.File)
		if r.checkPath(include) && r.checkName(include) && r.checkExists(include) {
			r.read(include.File)
		}
	}
	r.chain = r.chain[:len(r.chain)-1]
}

// formOf returns the file to read for one that a sidecar names.
func (r *partReader) formOf(file string) string {
	form := file
	for _, named := range r.Forms {
		if project.SameFile(named, file) {
			return file
		}
		if project.Stem(named) == project.Stem(file) {
			form = project.Beside(file, filepath.Ext(named))
		}
	}
	return form
}

func (r *partReader) read(path string) {
	first := len(*r.diags)
	var sidecar *project.Sidecar
	if text := r.Sidecars[project.Stem(path)]; text != nil {
		sidecar = r.ParseSidecar(path, text, r.diags)
	} else {
		sidecar = r.project.LoadSidecar(path, r.ledger, r.diags)
	}
	part := Part{File: r.openWith(path, sidecar, r.diags), Name: project.Name(path)}
	part.Prefix = graph.Escape(part.Name) + "/"
	(*r.diags)[first:].Prefix(part.Prefix)
	if part.File == nil {
		r.failed = true
	} else {
		r.parts = append(r.parts, part)
	}
	r.readIncludes(path, sidecar)
}

func (r *partReader) refuse(include project.Include, format string, args ...any) *diag.Diagnostic {
	r.failed = true
	return r.diags.Add(diag.BadInclude, include.Place, format, args...)
}

// checkPath keeps a level from reading, and from writing locks, outside its project.
func (r *partReader) checkPath(include project.Include) bool {
	isInside := project.IsWithin(r.root, include.File) && r.staysInside(filepath.Dir(include.File)) &&
		r.staysInside(include.File)
	switch {
	case !project.HasSceneEnding(include.File) || strings.HasPrefix(filepath.Base(include.File), "."):
		r.refuse(include, "%q is not a .glb, .gltf or .blend file", include.Written).
			Fix("name each part by its file, as in `include: [east.blend, props/west.glb]`")
	case !isInside && r.project.File == "":
		r.refuse(include, "%q is outside the level's folder", include.Written).
			Fix("move it, or run `ksbuild init` in a folder that holds both files")
	case !isInside:
		r.refuse(include, "%q is outside the project", include.Written).Fix("move it into the project's folder")
	case r.isInOtherProject(include.File):
		r.refuse(include, "%q belongs to another project", include.Written).
			Fix("move it, or remove %s", project.Find(filepath.Dir(include.File)))
	default:
		return true
	}
	return false
}

// staysInside reports whether no link takes a path out of the root. One that is missing is reported later.
func (r *partReader) staysInside(path string) bool {
	resolve := func(path string) (string, error) {
		abs, _ := filepath.Abs(path) // the level has just been opened
		return filepath.EvalSymlinks(abs)
	}
	root, rootErr := resolve(r.root)
	target, err := resolve(path)
	return rootErr != nil || err != nil || project.IsWithin(root, target)
}

func (r *partReader) isInOtherProject(file string) bool {
	return project.Find(filepath.Dir(file)) != project.Find(filepath.Dir(r.level.Source.Path))
}

// checkName lets each file in once, and makes sure that no two nodes get one path.
func (r *partReader) checkName(include project.Include) bool {
	name, stem := project.Name(include.File), project.Stem(include.File)
	other, isTaken := r.named[strings.ToLower(name)]
	_, isRoot := r.level.Graph.Child(graph.None, name)
	start := slices.IndexFunc(r.chain, func(file string) bool { return project.Stem(file) == stem })
	const rename = "rename one of the files, with its sidecar and its lock"
	switch {
	case start >= 0:
		r.refuse(include, "the file includes itself: %s -> %s", strings.Join(r.chain[start:], " -> "), include.File).
			Fix("remove one of these includes; a part can refer to any file of its level without one")
	case isTaken && project.Stem(other.File) == stem:
		r.refuse(include, "%q is included twice, first at %s", include.Written, other.Place).
			Fix("remove one; to place a file several times, make it a prefab")
	case isTaken:
		r.refuse(include, "%s and %s would both be the part %q", other.File, include.File, name).Fix(rename)
	case strings.EqualFold(name, project.Name(r.chain[0])):
		r.refuse(include, "%q has the name of its level", include.Written).Fix(rename)
	case isRoot:
		r.refuse(include, "%s has a node with the path %q, which is where this part goes", r.chain[0], name).
			Fix("rename that node, or the part's file with its sidecar and its lock")
	default:
		r.named[strings.ToLower(name)] = include
		return true
	}
	return false
}

func (r *partReader) checkExists(include project.Include) bool {
	r.inputs = append(r.inputs, include.File, project.Beside(include.File, project.SidecarEnding))
	if r.ledger.Exists(include.File) {
		return true
	}
	problem := r.refuse(include, "there is no file %s", include.File).Fix("paths start at the folder of the sidecar")
	if other := project.OtherForm(include.File); other != "" {
		problem.Fix("did you mean %q?", project.Beside(include.Written, filepath.Ext(other)))
	}
	return false
}
