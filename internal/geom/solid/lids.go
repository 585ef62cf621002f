package solid

import "ksbuild/internal/geom/vec"

// These are fractions of the mesh's diagonal: how far the middle of a cap may be from the mesh.
const (
	// widestGap is for the end of a board or a wall. A wider opening is taken as meant.
	widestGap = 0.04
	// widestCrack is for a space that the mesh faces into. That is a room or a pit, so any way in is meant.
	widestCrack = 0.0002
	// widestFilm is how far apart the caps of a plug and of its opening may be, and still cancel.
	widestFilm = 0.01
)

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
		outward, turns := s.outwardAt(of, p, normal)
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

// outwardAt returns the normal that points out of the solid at a point of a shell's cap, and the
// winding number behind that. The number is 0 unless the solid is on just one side.
func (s *Solid) outwardAt(of *shell, p, normal vec.V3) (outward vec.V3, turns int32) {
	step := normal.Scale(s.Noise)
	if of.isPlugged {
		step = normal.Scale(widestFilm * s.Diagonal)
	}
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
func (s *Solid) exposedParts(parts []Face, of *shell, patch Face, depth int) []Face {
	const mostHalvings = 4
	exposed, samples := 0, samplesOf(&patch)
	for _, p := range samples {
		if _, turns := s.outwardAt(of, p, patch.Normal); turns != 0 {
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
		parts = s.exposedParts(parts, of, Face{quarter, patch.Normal, patch.Body}, depth+1)
	}
	return parts
}
