package collider

import (
	"math"

	"ksbuild/cone"
	"ksbuild/hull"
	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/solid"
	"ksbuild/internal/geom/vec"
)

// volume is a convex part in its node's space, ready for measuring.
type volume struct {
	solid.Shape
	faces []solid.Face // none if it is round
}

// newVolume gives flat shapes a thickness that is only noise to the solid.
func newVolume(part *Part, of *solid.Solid) (*volume, error) {
	s, thin := &part.Shape, of.Noise/2
	pose, mesh := vec.TRS(load(&part.Position), vec.QuatFrom64(part.Rotation), vec.One), s.Mesh
	var err error
	switch radius := max(float64(s.Radius), thin); s.Type {
	case Sphere, Capsule:
		shaft := vec.V3{Y: max(0, float64(s.Height/2)-radius)}
		return &volume{Shape: solid.RoundShape(pose.Apply(shaft.Neg()), pose.Apply(shaft), radius)}, nil
	case Box:
		mesh = unitBox
		pose.M = pose.M.Scaled(vec.From32(s.Size).Max(vec.One.Scale(thin)))
	case Cylinder, Cone:
		mesh, err = roundMesh(new(cone.Factory), s.Type, cone.Dimensions{Radius: 1, Height: 1, Sides: s.sides()})
		pose.M = pose.M.Scaled(vec.V3{X: radius, Y: max(float64(s.Height), thin), Z: radius})
	default:
		pose = vec.Identity // a hull is moved only on request, which is no error
		h := of.Closed(&hull.Hull{Vertices: mesh.Vertices, Triangles: mesh.Triangles})
		mesh = &Mesh{Vertices: h.Vertices, Triangles: h.Triangles}
	}
	if err != nil {
		return nil, err
	}

	corners := make([]vec.V3, len(mesh.Vertices))
	for i, p := range mesh.Vertices {
		corners[i] = pose.Apply(vec.From32(p))
	}
	v := &volume{Shape: solid.Shape{Cell: convex.FromMesh(corners, mesh.Triangles)}}
	for _, t := range mesh.Triangles {
		v.faces = append(v.faces, solid.NewFace(corners[t[0]], corners[t[1]], corners[t[2]]))
	}
	return v, nil
}

var unitBox = &Mesh{
	Vertices: [][3]float32{{-.5, -.5, -.5}, {.5, -.5, -.5}, {-.5, .5, -.5}, {.5, .5, -.5}, {-.5, -.5, .5}, {.5, -.5, .5}, {-.5, .5, .5}, {.5, .5, .5}},
	Triangles: [][3]uint32{
		{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
		{2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5},
	},
}

// beyond returns how far a point is outside, or least if that is more.
func (v *volume) beyond(point [3]float32, least float64) float64 {
	p := vec.From32(point)
	if v.faces == nil {
		return max(least, v.Beyond(p))
	}
	distance := math.Inf(1)
	for i := range v.faces {
		if f := &v.faces[i]; p.Sub(f.Corners[0]).Dot(f.Normal) > 0 {
			distance = min(distance, p.Sub(f.Nearest(p)).Len())
		}
		if distance <= least {
			break
		}
	}
	if math.IsInf(distance, 1) {
		return least
	}
	return max(least, distance)
}
