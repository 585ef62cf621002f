package author

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/stage/read/graph"
)

// History is what a level's ID lock knows of the nodes of one graph.
type History interface {
	// Follow returns the node that once had a path.
	Follow(path string) (int32, bool)
	// Bind returns the node that each mention was written for, or Gone, or graph.None.
	Bind(mentions []Mention) []int32
}

// Gone stands for the node of an object that the scene has lost.
const Gone = -2

// Mention is a path that the sidecar has, as the name of an entry or in a reference.
type Mention struct {
	Path   string
	Digest uint32 // of an entry's settings; 0 for a reference
	Node   int32
}

// PathUse is one place where the sidecar has a path that is not the present one of its object.
type PathUse struct {
	At      tree.Pos
	IsEntry bool // else it is a reference
	Path    string
	Present string // empty if the object is gone

	isReused bool // the path now leads to another node
}

// mentionsIn lists each path of a sidecar once, with the node that has that path.
// A reference may also go by a name that only one node has.
func mentionsIn(sidecar *project.Sidecar, g *graph.Graph) (mentions []Mention) {
	seen := map[string]bool{}
	add := func(path string, digest uint32) {
		if seen[path] {
			return
		}
		seen[path] = true
		node, ok := g.ByPath(path)
		if !ok {
			node = graph.None
			if digest == 0 && len(g.ByName(path)) == 1 {
				node = g.ByName(path)[0]
			}
		}
		mentions = append(mentions, Mention{path, digest, node})
	}
	for _, entry := range sidecar.Entities {
		add(entry.Name, digestOf(entry.Settings))
	}
	for _, ref := range referencesIn(sidecar, g) {
		add(ref.path, 0)
	}
	return mentions
}

// digestOf is never 0. It leaves out references, which are rewritten along with the entries.
func digestOf(settings keys.Set) uint32 {
	var sum uint64 // so that order does not count
	for _, s := range settings {
		text := s.Path()
		if s.Key.Type != nil && !s.Key.Type.HasRefs() {
			text += scalarsOf(s.Node)
		}
		sum += xxh3.HashString(text)
	}
	return uint32(sum) | 1
}

func scalarsOf(n *tree.Node) string {
	var text strings.Builder
	text.WriteString(" " + n.Text)
	for i := range n.Items {
		text.WriteString(scalarsOf(&n.Items[i]))
	}
	return text.String()
}

// bindPaths asks the lock which of the sidecar's paths now mean other nodes than they were
// written for, and warns of them. Their references are made to name the right nodes.
func (s *Scene) bindPaths(diags *diag.List) {
	mentions := mentionsIn(s.Sidecar, s.Graph)
	if s.history == nil || len(mentions) == 0 {
		return
	}
	if s.moved == nil {
		s.moved = map[string]string{}
	}
	for i, node := range s.history().Bind(mentions) {
		m := mentions[i]
		switch {
		case node == m.Node:
		case node != Gone:
			s.moved[m.Path] = s.Graph.Nodes[node].Path
		case m.Node != graph.None || s.leadsToNode(m.Path):
			s.moved[m.Path] = ""
		}
	}
	for _, use := range s.OutdatedPaths() {
		if use.isReused {
			s.reportReusedPath(use, diags)
		}
	}
	s.Sidecar = s.redirected(s.Sidecar)
}

// leadsToNode reports whether a node has a path, or has had it.
func (s *Scene) leadsToNode(path string) bool {
	_, ok := s.Find(path)
	return ok
}

// presentPath returns the path of the object that a path of the sidecar was written for, which
// is empty if that is gone. ok is false if the path has never led to a node.
func (s *Scene) presentPath(path string) (present string, ok bool) {
	if present, isBound := s.moved[path]; isBound {
		return present, true
	}
	node, ok := s.Find(path)
	if !ok {
		return "", false
	}
	return s.Graph.Nodes[node].Path, true
}

func (s *Scene) reportReusedPath(use PathUse, diags *diag.List) {
	file := project.Beside(s.Source.Path, project.SidecarEnding)
	place := diag.Place{File: file, Line: int(use.At.Line), Column: int(use.At.Column)}
	const tidy = "run `ksbuild ids tidy %s`, which %s"
	switch {
	case use.Present != "":
		diags.Add(diag.ReusedPath, place,
			"%q is now another node; this was written for the one that is now %q, and stays with it",
			use.Path, use.Present).Fix(tidy, s.Source.Path, "writes the present path")
	case use.IsEntry:
		diags.Add(diag.ReusedPath, place,
			"%q is now another node; the one that this entry was written for is gone, so it is not used",
			use.Path).Fix(tidy, s.Source.Path, "turns the entry into a comment")
	default:
		diags.Add(diag.ReusedPath, place, "%q is now another node; the one that this reference was written for is gone",
			use.Path).Fix("refer to the right node, or "+tidy, s.Source.Path, "accepts the new one")
	}
}

// OutdatedPaths returns the places where the sidecar does not call an object by its present path.
func (s *Scene) OutdatedPaths() (uses []PathUse) {
	for _, entry := range s.Sidecar.Entities {
		present, ok := s.presentPath(entry.Name)
		if !ok || present == entry.Name {
			continue
		}
		_, isPath := s.Graph.ByPath(entry.Name)
		uses = append(uses, PathUse{
			At:       entry.Node.KeyAt,
			IsEntry:  true,
			Path:     entry.Name,
			Present:  present,
			isReused: isPath || present == "",
		})
	}
	for _, ref := range referencesIn(s.Sidecar, s.Graph) {
		if use, isOutdated := s.checkReference(ref); isOutdated {
			uses = append(uses, use)
		}
	}
	return uses
}

// FindEntry returns the node that an entry of the sidecar is for.
func (s *Scene) FindEntry(name string) (int32, bool) {
	if present, isBound := s.moved[name]; isBound {
		return s.Graph.ByPath(present)
	}
	return s.Find(name)
}

// Mentions returns the paths of a sidecar, each with the node that it is for. Unless
// isTidy, a path is for what it is for in the scene's own sidecar.
func (s *Scene) Mentions(sidecar *project.Sidecar, isTidy bool) []Mention {
	mentions := mentionsIn(sidecar, s.Graph)
	for i := range mentions {
		m := &mentions[i]
		present, isBound := s.moved[m.Path]
		switch {
		case isBound && !isTidy && present == "":
			m.Node = Gone
		case isBound && !isTidy:
			m.Node, _ = s.Graph.ByPath(present)
		case m.Node == graph.None:
			if node, ok := s.Find(m.Path); ok {
				m.Node = node
			}
		}
	}
	return slices.DeleteFunc(mentions, func(m Mention) bool { return m.Node == graph.None })
}
