package solid

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// These are fractions of the mesh's diagonal: how far the middle of a cap may be from the mesh.
const (
	// widestGap is for the end of a board or a wall. A wider opening is taken as meant.
	widestGap = 0.04
	// widestCrack is for a space that the mesh faces into. That is a room or a pit, so any way in is meant.
	widestCrack = 0.0002
)

// shell is triangles that are connected through their vertices.
type shell struct {
	box
	faces, caps []Face
	volume      float64 // with the caps; negative if it faces inward
	body        int32
	isSheet     bool // nothing is inside it
}

// findShells splits a mesh into shells, in the order of their first triangles, and caps them.
func findShells(vertices [][3]float32, triangles [][3]uint32) (shells []*shell) {
	triangles = Weld(vertices, triangles)
	root := connectedParts(len(vertices), triangles)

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
// It is a hollow in that one, as the inner wall of a mug is in the outer. A shell
// that is only flipped lies in no other, and stays a body of its own.
func nest(shells []*shell, slack float64) {
	total := 0.0
	for _, s := range shells {
		total += s.volume
	}
	compared := 0
	for _, inner := range shells {
		if inner.volume*total >= 0 || compared > mostCompared {
			continue
		}
		compared += len(shells)
		least := math.Inf(1)
		for _, outer := range shells {
			holds := outer.lo.Sub(inner.lo).Largest() <= slack && inner.hi.Sub(outer.hi).Largest() <= slack
			if size := math.Abs(outer.volume); holds && outer.volume*total > 0 && size < least {
				least = size
				inner.body = outer.body
			}
		}
	}
	for _, s := range shells {
		for _, list := range [][]Face{s.faces, s.caps} {
			for i := range list {
				list[i].Body = s.body
			}
		}
	}
}

// hasLid reports whether a shell's caps shut an opening that is meant. mesh has no caps.
func (s *Solid) hasLid(of *shell, mesh *tree) bool {
	var nearestFace, nearestCap int32
	isLid := func(p, normal vec.V3) bool {
		var near vec.V3
		near, nearestFace = mesh.nearest(p, nearestFace)
		gap := p.Sub(near).Len() / s.Diagonal
		if gap <= widestCrack {
			return false
		}
		outward, turns := s.outwardAt(p, normal)
		isUnderside := outward.Y < -0.5
		return !isUnderside && (turns < 0 || turns > 0 && gap > widestGap)
	}
	for i := range of.caps {
		for _, p := range samplesOf(&of.caps[i]) {
			if isLid(p, of.caps[i].Normal) {
				return true
			}
		}
	}
	// A small pit in a wide floor lies between those points. Its own faces lead to it.
	caps := newTree(of.caps)
	for i := 0; i < len(of.faces) && len(of.caps) > 0; i++ {
		f := &of.faces[i]
		if s.winding(anyBody, f.Center().Add(f.Normal.Scale(s.Noise))) >= 0 {
			continue
		}
		var p vec.V3
		p, nearestCap = caps.nearest(f.Center(), nearestCap)
		if isLid(p, caps.faces[nearestCap].Normal) {
			return true
		}
	}
	return false
}

// samplesOf returns the centre of a face, and points near each corner and the middle of each edge.
func samplesOf(f *Face) (samples [7]vec.V3) {
	center := f.Center()
	samples[6] = center
	for k, corner := range f.Corners {
		middle := corner.Add(f.Corners[(k+1)%3]).Scale(0.5)
		samples[2*k] = center.Add(corner.Sub(center).Scale(0.8))
		samples[2*k+1] = center.Add(middle.Sub(center).Scale(0.95))
	}
	return samples
}

// outwardAt returns the normal that points out of the solid at a point of a face, and the
// winding number behind that. The number is 0 unless the solid is on just one side.
func (s *Solid) outwardAt(p, normal vec.V3) (outward vec.V3, turns int32) {
	step := normal.Scale(s.Noise)
	behind, inFront := s.winding(anyBody, p.Sub(step)), s.winding(anyBody, p.Add(step))
	switch {
	case inFront == 0:
		return normal, behind
	case behind == 0:
		return normal.Neg(), inFront
	}
	return normal, 0
}

// exposedParts appends the parts of a cap that bound the solid. The rest is buried, or is
// cancelled by another cap, as over a mug whose inner and outer walls are not joined.
func (s *Solid) exposedParts(parts []Face, patch Face, depth int) []Face {
	const mostHalvings = 4
	exposed, samples := 0, samplesOf(&patch)
	for _, p := range samples {
		if _, turns := s.outwardAt(p, patch.Normal); turns != 0 {
			exposed++
		}
	}
	switch {
	case exposed == len(samples), depth == mostHalvings && 2*exposed > len(samples):
		return append(parts, patch)
	case exposed == 0, depth == mostHalvings:
		return parts
	}
	a, b, c := patch.Corners[0], patch.Corners[1], patch.Corners[2]
	ab, bc, ca := a.Add(b).Scale(0.5), b.Add(c).Scale(0.5), c.Add(a).Scale(0.5)
	for _, quarter := range [][3]vec.V3{{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}} {
		parts = s.exposedParts(parts, Face{quarter, patch.Normal, patch.Body}, depth+1)
	}
	return parts
}
