package simplify

import (
	"math"

	"ksbuild/internal/geom/vec"
)

const (
	// leastFaceRadius is the least inner radius of a large face, in tolerances. At 2 cm, a stair's tread is one.
	leastFaceRadius = 4
	// smoothCos is the cosine of the greatest angle between the facets of a curved surface: 12 degrees.
	smoothCos = 0.978
	// facetRatio is how many times larger than its neighbour a facet of a curved surface may be.
	facetRatio = 8
)

// flatFaces are the floors and walls of a mesh: the large flat regions, which must not tilt.
type flatFaces struct {
	planes []plane
	of     []int32 // by triangle: its plane, or none. It is nil if there are no planes.
}

type plane struct {
	origin, normal vec.V3
	slack          float64 // how far rounding may have put a point from it, in metres
}

func (p *plane) height(point vec.V3) float64 { return point.Sub(p.origin).Dot(p.normal) }

// region is a connected set of triangles in one plane.
type region struct {
	members span
	area    float64
}

// findFlatFaces grows regions from each triangle in turn. The extent is the greatest size of each coordinate.
func findFlatFaces(s *source, tolerance float64, extent vec.V3) flatFaces {
	// A coordinate's own rounding counts several times, as the plane rests on rounded points too. A rounded rotation
	// passes a little of the largest coordinate's on to the others.
	rounding := extent.Add(vec.One.Scale(extent.Largest() / 8)).Scale(1.0 / (1 << 20))
	regionOf := make([]int32, len(s.Triangles))
	for t := range regionOf {
		regionOf[t] = none
	}
	members := make([]int32, 0, len(s.Triangles))
	// A region of one triangle is not listed, as a dense mesh would have one for each.
	var regions []region
	var planes []plane
	for seed := range int32(len(s.Triangles)) {
		if regionOf[seed] != none || s.areas[seed] == 0 {
			continue
		}
		start := len(members)
		flat := plane{origin: s.Vertices[s.Triangles[seed][0]], normal: s.normals[seed]}
		flat.slack = flat.normal.Abs().Dot(rounding)
		if flat.slack > tolerance/2 {
			flat.slack = tolerance / 2
		}
		sum := flat.normal.Scale(s.areas[seed])
		area := s.areas[seed]
		regionOf[seed] = int32(len(regions))
		members = append(members, seed)
		for i := start; i < len(members); i++ {
			t := members[i]
			for k, n := range &s.across[t] {
				if n < 0 || regionOf[n] != none {
					continue
				}
				apex, _ := others(&s.Triangles[n], s.Triangles[t][k])
				if math.Abs(flat.height(s.Vertices[apex])) > flat.slack || s.normals[n].Dot(flat.normal) < 0 {
					continue
				}
				regionOf[n] = regionOf[seed]
				members = append(members, n)
				// One small triangle does not give the plane well enough to reach across a floor.
				sum = sum.Add(s.normals[n].Scale(s.areas[n]))
				area += s.areas[n]
				flat.normal = sum.Unit()
			}
		}
		if len(members) == start+1 {
			regionOf[seed] = none
			members = members[:start]
			continue
		}
		regions = append(regions, region{members: span{int32(start), int32(len(members))}, area: area})
		planes = append(planes, flat)
	}

	var faces flatFaces
	for i, r := range regions {
		triangles := members[r.members.start:r.members.end]
		if !isLargeFace(s, triangles, regions, regionOf, leastFaceRadius*tolerance) {
			continue
		}
		if faces.of == nil {
			faces.of = make([]int32, len(s.Triangles))
			for t := range faces.of {
				faces.of[t] = none
			}
		}
		for _, t := range triangles {
			faces.of[t] = int32(len(faces.planes))
		}
		faces.planes = append(faces.planes, planes[i])
	}
	return faces
}

// isLargeFace reports whether a flat region is wide, and is more than a facet of a curved surface.
func isLargeFace(s *source, triangles []int32, regions []region, regionOf []int32, leastRadius float64) bool {
	own := regionOf[triangles[0]]
	area := regions[own].area
	if area < math.Pi*leastRadius*leastRadius {
		return false
	}
	outline, smooth := 0.0, 0.0
	for _, t := range triangles {
		corners := s.Corners(int(t))
		for k, n := range &s.across[t] {
			if n >= 0 && regionOf[n] == own {
				continue
			}
			length := corners[following[k]].Sub(corners[k]).Len()
			outline += length
			if n < 0 || s.normals[n].Dot(s.normals[t]) < smoothCos {
				continue
			}
			beside := s.areas[n]
			if regionOf[n] != none {
				beside = regions[regionOf[n]].area
			}
			if beside*facetRatio > area {
				smooth += length
			}
		}
	}
	return 2*area >= leastRadius*outline && 2*smooth <= outline
}

// holds reports whether a point lies in all the given planes.
func (f *flatFaces) holds(planes []int32, point vec.V3) bool {
	for _, i := range planes {
		if math.Abs(f.planes[i].height(point)) > f.planes[i].slack {
			return false
		}
	}
	return true
}

// project returns the point nearest to p in the given planes. It ignores one that is nearly parallel to earlier ones.
func (f *flatFaces) project(planes []int32, p vec.V3) vec.V3 {
	const leastSinSq = 0.01
	var spent [3]vec.V3 // orthogonal directions in which p may move no more
	count := 0
	for _, i := range planes {
		flat := &f.planes[i]
		direction := flat.normal
		for _, d := range spent[:count] {
			direction = direction.Sub(d.Scale(d.Dot(direction)))
		}
		if count == len(spent) || direction.Dot(direction) < leastSinSq {
			continue
		}
		p = p.Sub(direction.Scale(flat.height(p) / direction.Dot(flat.normal)))
		spent[count] = direction.Unit()
		count++
	}
	// A plane at right angles to an axis is met to the last bit.
	for _, i := range planes {
		switch flat := &f.planes[i]; flat.normal.Abs() {
		case vec.V3{X: 1}:
			p.X = flat.origin.X
		case vec.V3{Y: 1}:
			p.Y = flat.origin.Y
		case vec.V3{Z: 1}:
			p.Z = flat.origin.Z
		}
	}
	return p
}
