package collider

import (
	"math"

	"ksbuild/cone"
	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

// volume is a convex part in its node's space, ready for measuring. It is a
// polyhedron, or all that is within radius of the segment from a to b.
type volume struct {
	faces  []triangle // of a round shape, those of the box around it
	planes []plane
	a, b   vec.V3
	radius float64
}

type plane struct{ point, normal vec.V3 }

// newVolume gives flat shapes the thickness thin.
func newVolume(part *Part, thin float64) (*volume, error) {
	s, v := &part.Shape, &volume{}
	pose, mesh := vec.TRS(load(&part.Position), vec.QuatFrom64(part.Rotation), vec.One), s.Mesh
	var err error
	switch radius := max(float64(s.Radius), thin); s.Type {
	case Box:
		mesh, pose.M = unitBox, pose.M.Scaled(vec.From32(s.Size).Max(vec.One.Scale(thin)))
	case Sphere, Capsule:
		height := max(float64(s.Height), 2*radius)
		shaft := vec.V3{Y: float64(height/2) - radius}
		v.a, v.b, v.radius = pose.Apply(shaft.Neg()), pose.Apply(shaft), radius
		mesh, pose.M = unitBox, pose.M.Scaled(vec.V3{X: 2 * radius, Y: height, Z: 2 * radius})
	case Cylinder, Cone:
		mesh, err = roundMesh(new(cone.Factory), s.Type, cone.Dimensions{Radius: 1, Height: 1, Sides: s.sides()})
		pose.M = pose.M.Scaled(vec.V3{X: radius, Y: max(float64(s.Height), thin), Z: radius})
	default:
		pose = vec.Identity // a hull is moved only on request, which is no error
		if len(mesh.Triangles) == 0 {
			var h *hull.Hull
			if h, err = hull.Build(mesh.Vertices, hull.Options{Thickness: thin}); err == nil {
				mesh = &Mesh{Vertices: h.Vertices, Triangles: h.Triangles}
			}
		}
	}
	if err != nil {
		return nil, err
	}
	for i := range mesh.Triangles {
		t := mesh.triangle(i)
		t = triangle{pose.Apply(t[0]), pose.Apply(t[1]), pose.Apply(t[2])}
		v.faces, v.planes = append(v.faces, t), append(v.planes, plane{t[0], t.normal().Unit()})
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

// core returns the point of a round shape's segment that is nearest to p.
func (v *volume) core(p vec.V3) vec.V3 {
	along := v.b.Sub(v.a)
	if along == (vec.V3{}) {
		return v.a
	}
	return v.a.Add(along.Scale(max(0, min(1, p.Sub(v.a).Dot(along)/along.Dot(along)))))
}

// onSurface moves a point of a face onto the shape. It never moves two points apart.
func (v *volume) onSurface(p vec.V3) vec.V3 {
	if v.radius == 0 {
		return p
	}
	core := v.core(p)
	return core.Add(p.Sub(core).Unit().Scale(v.radius))
}

func (v *volume) contains(p vec.V3) bool {
	if v.radius > 0 {
		return p.Sub(v.core(p)).Len() <= v.radius
	}
	for i := range v.planes {
		if f := &v.planes[i]; p.Sub(f.point).Dot(f.normal) > 0 {
			return false
		}
	}
	return true
}

// beyond returns how far p is outside, or least if that is more.
func (v *volume) beyond(p vec.V3, least float64) float64 {
	if v.radius > 0 {
		return max(least, p.Sub(v.core(p)).Len()-v.radius)
	}
	d := math.Inf(1)
	for i := range v.planes {
		if f := &v.planes[i]; p.Sub(f.point).Dot(f.normal) > 0 {
			if d = min(d, v.faces[i].distance(p)); d <= least {
				return least
			}
		}
	}
	if math.IsInf(d, 1) {
		return least
	}
	return d
}
