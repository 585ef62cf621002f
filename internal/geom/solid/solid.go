// Package solid says what is inside a mesh, and how far a convex shape reaches outside it.
//
// A mesh may be open, in many shells that cross, and wound either way. Every hole is capped,
// and a point is inside where the capped shells wind around it. A shell whose caps would shut
// an opening that is meant, as a paper cup's would, is a sheet instead, with nothing inside.
// docs/concave.md has the rule in a designer's words.
package solid

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// Solid is a mesh with an inside. It is safe for concurrent use.
type Solid struct {
	// Faces are the mesh's, and the parts of the caps that bound the inside.
	Faces    []Face
	Diagonal float64
	// Noise is the distance that is only the rounding of coordinates.
	Noise float64

	tangle  float64 // of the surface
	surface *tree   // of Faces
	closed  *tree   // of the shells that have an inside, with all their caps
}

// New returns the solid of a mesh whose indexes are valid and whose vertices are
// finite, or nil if no triangle has an area.
func New(vertices [][3]float32, triangles [][3]uint32) *Solid {
	shells := findShells(vertices, triangles)
	if len(shells) == 0 {
		return nil
	}
	bounds := emptyBox
	for _, shell := range shells {
		bounds = bounds.with(shell.lo, shell.hi)
	}
	s := &Solid{Diagonal: bounds.hi.Sub(bounds.lo).Len()}
	s.Noise = float64(2e-6*s.Diagonal) + float64(2.5e-7*bounds.lo.Add(bounds.hi).Scale(0.5).Len())

	s.joinBoards(shells)
	s.nest(shells)
	var faces []Face
	for _, shell := range shells {
		faces = append(faces, shell.faces...)
	}
	s.surface = newTree(faces)
	s.closed = s.surface
	s.tangle = s.surface.tangle()
	if slices.ContainsFunc(shells, func(shell *shell) bool { return shell.caps != nil || shell.isSheet }) {
		s.closeHoles(shells)
	}
	s.Faces = s.surface.faces
	return s
}

// mostCapWork bounds the caps times the tangle. A mesh past it is a heap of loose triangles,
// whose caps would mean nothing and take minutes. Only its closed shells have an inside.
const mostCapWork = 500_000

// closeHoles decides which shells are sheets, and adds the caps of the others.
func (s *Solid) closeHoles(shells []*shell) {
	caps := 0
	for _, shell := range shells {
		caps += len(shell.caps)
	}
	if float64(caps)*s.tangle > mostCapWork {
		for _, shell := range shells {
			shell.isSheet = shell.isSheet || shell.caps != nil
			shell.caps = nil
		}
	}
	s.closed = closedTree(shells)
	anyLid := false
	for _, shell := range shells {
		if s.hasLid(shell, s.surface) {
			shell.isSheet = true
			anyLid = true
		}
	}
	if anyLid {
		s.closed = closedTree(shells)
	}
	faces := s.surface.faces
	for _, shell := range shells {
		for i := 0; i < len(shell.caps) && !shell.isSheet; i++ {
			faces = s.exposedParts(faces, shell, shell.caps[i], 0)
		}
	}
	s.surface = newTree(faces)
}

func closedTree(shells []*shell) *tree {
	var faces []Face
	for _, shell := range shells {
		if !shell.isSheet {
			faces = append(append(faces, shell.faces...), shell.caps...)
		}
	}
	return newTree(faces)
}

// anyBody stands for all bodies together.
const anyBody = -1

// Contains reports whether a point is inside.
func (s *Solid) Contains(p vec.V3) bool { return s.winding(anyBody, p) != 0 }

// BodyContains reports whether a point is inside one body: a shell, less the hollows in it.
func (s *Solid) BodyContains(body int32, p vec.V3) bool { return s.winding(body, p) != 0 }

// winding returns how often a body winds around a point. Of several bodies, one that faces outward goes first.
func (s *Solid) winding(body int32, p vec.V3) (turns int32) {
	type winding struct{ body, turns int32 }
	windings := make([]winding, 0, 16)
	ray := box{p, vec.V3{X: p.X, Y: math.Inf(1), Z: p.Z}}
	s.closed.within(ray, func(i int32) {
		f := &s.closed.faces[i]
		turns := f.crossing(p)
		if turns == 0 || body != anyBody && f.Body != body {
			return
		}
		for j := range windings {
			if windings[j].body == f.Body {
				windings[j].turns += turns
				return
			}
		}
		windings = append(windings, winding{f.Body, turns})
	})
	for _, w := range windings {
		if turns == 0 || w.turns > 0 {
			turns = w.turns
		}
	}
	return turns
}

// Nearest returns the point of the surface that is nearest to p, and the index of its face.
// guess is that of any face; the one for a point nearby makes the search short.
func (s *Solid) Nearest(p vec.V3, guess int32) (point vec.V3, face int32) {
	return s.surface.nearest(p, guess)
}
