package join

import (
	"math"
	"slices"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// mostFragments bounds the cuts in one triangle. One that needs more is kept whole.
const mostFragments = 512

// contact is the faces of one neighbour that are near a triangle, in the triangle's space.
type contact struct {
	pair  *pair
	faces []face
}

// Trim returns a piece without the faces that are hidden by those of its neighbours
// with which it has a seam, and their positions in neighbours, which are indexes into
// pieces. Without any, the result has no mesh.
func Trim(p Piece, pieces []Piece, neighbours []int32) (trimmed Trimmed, seams []int32) {
	contacts := map[int][]contact{} // by triangle
	for i, n := range neighbours {
		if haveSeam(p, pieces[n]) {
			seams = append(seams, int32(i))
			addContacts(contacts, newPair(p, pieces[n]))
		}
	}
	if seams == nil {
		return Trimmed{}, nil
	}
	whole := p.Shape.mesh
	out := &surface.Mesh{Vertices: slices.Clone(whole.Vertices)}
	for t, corners := range whole.Triangles {
		shown, gap, isWhole := shownParts(p.Shape.faceUnder(&vec.Identity, t), contacts[t])
		if gap > 0 {
			trimmed.Gap = max(trimmed.Gap, gap+p.Shape.moved)
		}
		if isWhole {
			out.Add(corners, whole.Labels[t])
		}
		for _, part := range shown {
			addFan(out, part, whole.Labels[t])
		}
	}
	trimmed.Mesh = out.Welded().Transformed(p.Pose)
	trimmed.Moved = p.Shape.moved
	return trimmed, seams
}

func addContacts(contacts map[int][]contact, p *pair) {
	p.eachNear(func(own, other int) bool {
		list := contacts[own]
		if len(list) == 0 || list[len(list)-1].pair != p {
			list = append(list, contact{pair: p})
			contacts[own] = list
		}
		latest := &list[len(list)-1]
		latest.faces = append(latest.faces, p.other.faceUnder(&p.toOwn, other))
		return true
	})
}

func addFan(m *surface.Mesh, poly polygon, label int32) {
	first := uint32(len(m.Vertices))
	m.Vertices = append(m.Vertices, poly...)
	for k := uint32(2); int(k) < len(poly); k++ {
		m.Add([3]uint32{first, first + k - 1, first + k}, label)
	}
}

// shownParts returns the parts of a face that nothing hides, or isWhole if that is all of it.
// gap is the widest that contact.hides gives for the others.
func shownParts(f face, contacts []contact) (shown []polygon, gap float64, isWhole bool) {
	if len(contacts) == 0 || f.normal == (vec.V3{}) {
		return nil, 0, true
	}
	base := planeThrough(f.corners[0], f.normal)
	fragments := []polygon{f.corners[:]}
	for _, c := range contacts {
		for i := range c.faces {
			fragments = cutAlong(fragments, base, &c.faces[i], c.pair.slack)
			if len(fragments) > mostFragments {
				return nil, 0, true
			}
		}
	}
	for _, fragment := range fragments {
		hides := func(c contact) bool {
			behind, isHidden := c.hides(fragment, f.normal)
			gap = max(gap, behind)
			return isHidden
		}
		if !slices.ContainsFunc(contacts, hides) {
			shown = append(shown, fragment)
		}
	}
	if len(shown) == len(fragments) {
		return nil, 0, true
	}
	return shown, gap, false
}

// cutAlong cuts the fragments of a face in the plane base wherever another face crosses
// them or ends beside them, so that each is wholly hidden or wholly shown.
func cutAlong(fragments []polygon, base plane, other *face, slack float64) []polygon {
	if math.Abs(other.normal.Dot(base.normal)) <= parallelCos {
		return cut(fragments, base, other.corners[:], traceOn(base, planeThrough(other.corners[0], other.normal)), slack)
	}
	for k, kind := range other.edges {
		if kind != flat {
			a, b := other.corners[k], other.corners[(k+1)%3]
			fragments = cut(fragments, base, polygon{a, b}, sidePlane(a, b, base.normal), slack)
		}
	}
	return fragments
}

// traceOn returns the plane that stands upright on base along the line where another meets it.
func traceOn(base, other plane) plane {
	cos := other.normal.Dot(base.normal)
	across := other.normal.Sub(base.normal.Scale(cos))
	return plane{across.Unit(), (other.offset - float64(cos*base.offset)) / across.Len()}
}

// cut halves along a line each fragment that a blade comes close to. It makes no sliver thinner than the slack.
func cut(fragments []polygon, base plane, blade polygon, line plane, slack float64) []polygon {
	for i, fragment := range fragments {
		lowest, highest := fragment.heights(line)
		if lowest >= -slack || highest <= slack {
			continue
		}
		near := blade.between(base, -slack, float64(probeDepth*slack))
		if len(near.over(fragment, base.normal, -slack/2)) == 0 {
			continue
		}
		onLine := slack / 4
		fragments[i] = fragment.below(line, onLine)
		fragments = append(fragments, fragment.below(line.flipped(), onLine))
	}
	return fragments
}
