package author

import (
	"regexp"
	"slices"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
)

// reference is a reference in the sidecar that stays with the object that it was written for.
type reference struct {
	written *tree.Node
	path    string // in full, or a name
	from    string // the entry that a relative one starts from; else empty
}

// referencesIn leaves out the relative references that are for many nodes: those of rules,
// and those that entries share through an alias.
func referencesIn(sidecar *project.Sidecar, g *graph.Graph) (refs []reference) {
	entriesAt := map[tree.Pos]int{}
	sidecar.MapEntityRefs(func(entry string, ref value.Ref) value.Ref {
		text := ref.Node.Text
		if !IsRelative(text) || namesNode(g, text) {
			refs = append(refs, reference{written: ref.Node, path: text})
			return ref
		}
		entriesAt[ref.Node.At]++
		if path := joinPath(entry, text); path != "" {
			refs = append(refs, reference{written: ref.Node, path: path, from: entry})
		}
		return ref
	})
	return slices.DeleteFunc(refs, func(ref reference) bool { return entriesAt[ref.written.At] > 1 })
}

// namesNode reports whether text is the path or the name of a node.
func namesNode(g *graph.Graph, text string) bool {
	_, isPath := g.ByPath(text)
	return isPath || len(g.ByName(text)) > 0
}

// upToLastSlash matches a path as far as its last slash that is not escaped.
var upToLastSlash = regexp.MustCompile(`(?s)^(?:[^\\]|\\.)*/`)

// joinPath returns where a relative path leads from another, or "" if that is out of the scene.
func joinPath(base, relative string) string {
	for IsRelative(relative) {
		if base == "" {
			return ""
		}
		var step string
		step, relative, _ = strings.Cut(relative, "/")
		if step == ".." {
			base = strings.TrimSuffix(upToLastSlash.FindString(base), "/")
		}
	}
	if base == "" || relative == "" {
		return base + relative
	}
	return base + "/" + relative
}

// checkReference reports whether a reference, read as it stands, would miss its object.
func (s *Scene) checkReference(ref reference) (use PathUse, isOutdated bool) {
	if _, isBound := s.moved[ref.path]; !isBound && ref.from == "" && namesNode(s.Graph, ref.path) {
		return use, false
	}
	literal := ref.path
	if ref.from != "" {
		from, _ := s.presentPath(ref.from)
		if from == "" {
			return use, false
		}
		literal = joinPath(from, ref.written.Text)
	}
	present, ok := s.presentPath(ref.path)
	use = PathUse{
		At:       ref.written.At,
		Path:     ref.written.Text,
		Present:  present,
		isReused: namesNode(s.Graph, literal) || present == "",
	}
	return use, ok && present != literal
}

// redirections returns the present path for each reference that needs it.
func (s *Scene) redirections(sidecar *project.Sidecar) map[*tree.Node]string {
	if s.history == nil {
		return nil
	}
	paths := map[*tree.Node]string{}
	for _, ref := range referencesIn(sidecar, s.Graph) {
		_, isBound := s.moved[ref.path]
		if !isBound && ref.from == "" { // a former path leads to its node unaided
			continue
		}
		if use, isOutdated := s.checkReference(ref); isOutdated && use.Present != "" {
			paths[ref.written] = use.Present
		}
	}
	return paths
}

// redirected returns a sidecar whose references name the nodes that they were written for.
func (s *Scene) redirected(sidecar *project.Sidecar) *project.Sidecar {
	return redirect(sidecar, s.redirections(sidecar))
}

func redirect(sidecar *project.Sidecar, paths map[*tree.Node]string) *project.Sidecar {
	if len(paths) == 0 {
		return sidecar
	}
	return sidecar.MapEntityRefs(func(_ string, ref value.Ref) value.Ref {
		if present, ok := paths[ref.Node]; ok {
			ref.Target = present
		}
		return ref
	})
}

// redirectSettings does the same for the settings that nodes and rooms have taken from the
// sidecar already. Paths into instances cannot be bound before that.
func (s *Scene) redirectSettings() {
	paths := s.redirections(s.Sidecar)
	if len(paths) == 0 {
		return
	}
	taken := &project.Sidecar{Rooms: s.Declared.Rooms}
	for _, settings := range s.Profiles {
		taken.Entities = append(taken.Entities, keys.Record{Settings: settings})
	}
	taken = redirect(taken, paths)
	s.Declared.Rooms = taken.Rooms
	s.Profiles = make([]keys.Set, len(taken.Entities))
	for i, entry := range taken.Entities {
		s.Profiles[i] = entry.Settings
	}
}
