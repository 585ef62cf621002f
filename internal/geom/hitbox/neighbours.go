package hitbox

import "ksbuild/internal/geom/vec"

const (
	sparseness      = 8   // of the points that stand for other bones
	neighbourPoints = 384 // that the search looks at
)

type ownedPoint struct {
	vec.V3
	bone int
}

// sparsePoints returns one in sparseness of all points.
func sparsePoints(parts [][]vec.V3) (sparse []ownedPoint) {
	for bone, points := range parts {
		for _, p := range thinned(points, len(points)/sparseness) {
			sparse = append(sparse, ownedPoint{p, bone})
		}
	}
	return sparse
}

// neighbours are the points of other bones that a bone's shape could reach.
type neighbours struct {
	points []vec.V3
	weight float64 // the area that each stands for, as a share of the bone's own
}

func neighboursOf(bone int, own []vec.V3, sparse []ownedPoint) neighbours {
	const margin = 1.2 // a round end goes beyond the ball around the points
	box := boundsOf(own)
	center, radius := box.lo.Add(box.hi).Scale(0.5), 0.0
	for _, p := range own {
		radius = max(radius, p.Sub(center).Len())
	}
	var near []vec.V3
	for _, p := range sparse {
		if p.bone != bone && p.Sub(center).Len() < margin*radius {
			near = append(near, p.V3)
		}
	}
	if len(near) == 0 {
		return neighbours{}
	}
	points := thinned(near, neighbourPoints)
	return neighbours{points, float64(sparseness*len(near)) / float64(len(points)*len(own))}
}
