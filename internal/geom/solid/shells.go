package solid

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// shell is triangles that are connected through their vertices.
type shell struct {
	box
	faces, caps []Face
	volume      float64 // with the caps; negative if it faces inward
	body        int32
	isSheet     bool // nothing is inside it
	isPlugged   bool // it is a hollow that ends in another shell's opening, or is that other
}

// findShells splits a mesh into shells, in the order of their first triangles, and caps them.
func findShells(vertices [][3]float32, triangles [][3]uint32) (shells []*shell) {
	triangles = Weld(vertices, triangles)
	root := connectedParts(len(vertices), triangles)
	triangles = oneSided(triangles, root)

	byRoot := make([]*shell, len(vertices))
	add := func(t [3]uint32, isCap bool) {
		face := NewFace(vec.From32(vertices[t[0]]), vec.From32(vertices[t[1]]), vec.From32(vertices[t[2]]))
		if face.Normal == (vec.V3{}) {
			return
		}
		s := byRoot[root[t[0]]]
		if s == nil {
			s = &shell{box: emptyBox, body: int32(len(shells))}
			byRoot[root[t[0]]] = s
			shells = append(shells, s)
		}
		s.add(face, isCap)
	}
	for _, t := range triangles {
		add(t, false)
	}
	for _, t := range Caps(vertices, triangles) {
		if byRoot[root[t[0]]] != nil {
			add(t, true)
		}
	}
	return shells
}

// oneSided leaves out the back faces of the shells that have one behind every face. With them nothing would be inside.
func oneSided(triangles [][3]uint32, root []uint32) [][3]uint32 {
	lowestFirst := func(a, b, c uint32) [3]uint32 {
		for a > b || a > c {
			a, b, c = b, c, a
		}
		return [3]uint32{a, b, c}
	}
	// A face and its back have opposite hashes, so most shells are ruled out without a map.
	sums := make([]uint64, len(root))
	hash := func(t [3]uint32) uint64 {
		return (uint64(t[0])<<32 | uint64(t[1])) * (2*uint64(t[2]) + 0x9e3779b97f4a7c15)
	}
	for _, t := range triangles {
		sums[root[t[0]]] += hash(lowestFirst(t[0], t[1], t[2])) - hash(lowestFirst(t[0], t[2], t[1]))
	}
	seen := map[[3]uint32]bool{}
	return slices.DeleteFunc(triangles, func(t [3]uint32) bool {
		if sums[root[t[0]]] != 0 {
			return false
		}
		seen[lowestFirst(t[0], t[1], t[2])] = true
		return seen[lowestFirst(t[0], t[2], t[1])]
	})
}

func (s *shell) add(f Face, isCap bool) {
	if isCap {
		s.caps = append(s.caps, f)
	} else {
		s.faces = append(s.faces, f)
	}
	s.box = s.with(f.Corners[:]...)
	origin := s.faces[0].Corners[0]
	s.volume += f.Corners[0].Sub(origin).Dot(f.Corners[1].Sub(origin).Cross(f.Corners[2].Sub(origin))) / 6
}

// mostCompared bounds the pairs of shells that nest compares.
const mostCompared = 20_000_000

// nest gives each shell that faces the other way from most the body of the smallest one around it.
// It is a hollow in that one, as the inner wall of a mug is in the outer, or a basin in a
// counter. A shell that is only flipped lies in no other, and stays a body of its own.
func (s *Solid) nest(shells []*shell) {
	total := 0.0
	for _, shell := range shells {
		total += shell.volume
	}
	compared := 0
	for _, inner := range shells {
		if inner.volume*total >= 0 || compared > mostCompared {
			continue
		}
		compared += len(shells)
		if outer := s.smallestAround(inner, shells); outer != nil {
			inner.body = outer.body
			inner.isPlugged = inner.caps != nil && outer.caps != nil
			outer.isPlugged = outer.isPlugged || inner.isPlugged
		}
	}
	for _, shell := range shells {
		for _, list := range [][]Face{shell.faces, shell.caps} {
			for i := range list {
				list[i].Body = shell.body
			}
		}
	}
}

// smallestAround returns the smallest shell that faces the other way from inner and holds it, or nil.
// Where both are open it need only hold the border, since a basin's rim rises over its counter.
func (s *Solid) smallestAround(inner *shell, shells []*shell) (smallest *shell) {
	border := emptyBox
	for i := range inner.caps {
		border = border.with(inner.caps[i].Corners[:]...)
	}
	for _, outer := range shells {
		overhang := func(b box) float64 { return max(outer.lo.Sub(b.lo).Largest(), b.hi.Sub(outer.hi).Largest()) }
		areOpen := inner.caps != nil && outer.caps != nil
		isAround := overhang(inner.box) <= 50*s.Noise || areOpen && overhang(border) <= widestFilm*s.Diagonal
		isLarger := math.Abs(outer.volume) > math.Abs(inner.volume)
		isSmallest := smallest == nil || math.Abs(outer.volume) < math.Abs(smallest.volume)
		if isAround && outer.volume*inner.volume < 0 && isLarger && isSmallest {
			smallest = outer
		}
	}
	return smallest
}
