package collide_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/hull"
	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

type dice struct{ *rand.Rand }

func (d dice) vector(size float64) vec.V3 {
	return vec.V3{X: d.NormFloat64(), Y: d.NormFloat64(), Z: d.NormFloat64()}.Scale(size)
}

// subject is a solid, and a plain way to measure the distance to its surface.
type subject struct {
	collide.Solid
	distance func(p vec.V3) float64
}

func (d dice) subject(t *testing.T, kind string) subject {
	position, turn, scale := d.vector(0.3).Add(vec.V3{X: 900}), vec.Turn(d.vector(2)), vec.One
	var shape collide.Shape
	var vertices [][3]float32
	var faces [][3]uint32
	switch kind {
	case "capsule":
		radius, end := 0.2+d.Float64()/2, turn.Rotate(vec.V3{Y: float64(d.IntN(2))})
		s := subject{Solid: collide.Solid{Shape: new(collide.Capsule(radius, 2*radius+2*end.Len()))}}
		s.Place(position, turn, scale)
		s.distance = func(p vec.V3) float64 {
			along := max(-1, min(p.Sub(position).Dot(end), 1))
			return p.Sub(position.Add(end.Scale(along))).Len() - radius
		}
		return s
	case "box":
		size := d.vector(1).Abs().Add(vec.One.Scale(0.05)).To32()
		shape = collide.Box(vec.From32(size))
		vertices, faces = look.Primitive(&sceneconfig.Shape{Type: sceneconfig.Box, Size: size})
	case "heightfield":
		grid := sceneconfig.HeightGrid{Columns: 4, Rows: 5}
		for range 20 {
			grid.Samples = append(grid.Samples, uint16(d.Uint32()))
		}
		size := [3]float32{3, 1, 2}
		shape = collide.Heightfield(grid.Samples, 4, vec.From32(size), nil)
		scene := sceneconfig.Scene{Heightfields: []sceneconfig.HeightGrid{grid}}
		vertices, faces = scene.Triangles(&sceneconfig.Shape{Type: sceneconfig.Heightfield, Size: size})
	default:
		for range 12 {
			vertices = append(vertices, d.vector(0.5).To32())
		}
		built, err := hull.Build(vertices, hull.Options{})
		if err != nil {
			t.Fatal(err)
		}
		vertices, faces, scale = built.Vertices, built.Triangles, vec.V3{X: 0.5, Y: 1, Z: 1.5}
		if shape = collide.Hull(vertices, faces); kind == "mesh" {
			shape = collide.Mesh(vertices, faces, nil)
		}
	}
	s, world := subject{Solid: collide.Solid{Shape: &shape}}, vec.TRS(position, turn, scale)
	s.Place(position, turn, scale)
	corner := func(v uint32) vec.V3 { return world.Apply(vec.From32(vertices[v])) }
	s.distance = func(p vec.V3) float64 {
		least := math.Inf(1)
		for _, f := range faces {
			least = min(least, vec.NearestOnTriangle(p, corner(f[0]), corner(f[1]), corner(f[2])).Sub(p).Len())
		}
		return least
	}
	return s
}

// creep moves some balls together by as much as the nearest has room for, until one touches.
func creep(s *subject, centres []vec.V3, radius float64, direction vec.V3, limit float64) (distance float64, isSure bool) {
	for range 400 {
		room := math.Inf(1)
		for _, centre := range centres {
			room = min(room, s.distance(centre.Add(direction.Scale(distance)))-radius)
		}
		if distance += room; room < 1e-7 || distance > limit {
			return distance, true
		}
	}
	return distance, false // it grazes
}

func TestQueriesAgreeWithCreepingUp(t *testing.T) {
	const limit = 14
	for _, kind := range []string{"capsule", "box", "hull", "mesh", "heightfield"} {
		d, hits := dice{rand.New(rand.NewPCG(1, 2))}, 0
		for i := range 240 {
			s := d.subject(t, kind)
			origin := d.vector(1).Unit().Scale(7).Add(vec.V3{X: 900})
			direction := d.vector(0.6).Add(vec.V3{X: 900}).Sub(origin).Unit()
			got, centres, radius, slack := collide.Contact{Distance: limit}, []vec.V3{origin}, 0.0, 1e-4
			var isHit bool
			if i%3 == 0 {
				isHit = s.Raycast(&collide.Ray{Origin: origin, Direction: direction, BackFaces: true}, &got)
			} else {
				radius = 0.3
				length, turn := float64(i%3-1), vec.Turn(d.vector(2))
				for k := 0.0; k <= 24*length && length > 0; k++ { // a row of balls is nearly a capsule
					centres, slack = append(centres, origin.Add(turn.Rotate(vec.V3{Y: k/24 - 0.5}))), 1e-3
				}
				probe := collide.Solid{Shape: new(collide.Capsule(radius, length+2*radius))}
				probe.Place(origin, turn, vec.One)
				isHit = s.Sweep(&collide.Sweep{Probe: probe.Probe(vec.V3{}), Direction: direction, BackFaces: true}, &got)
			}

			want, isSure := creep(&s, centres, radius, direction, limit)
			if !isSure {
				continue
			}
			if isHit != (want <= limit) || isHit && math.Abs(got.Distance-want)*-got.Normal.Dot(direction) > slack {
				t.Fatalf("%s %d: got %v, %+v; want a distance of %v", kind, i, isHit, got, want)
			}
			if !isHit {
				continue
			}
			hits++
			const step = 0.001
			if math.Abs(s.distance(got.Point)) > 1e-5 || got.Normal.Dot(direction) >= 0 ||
				math.Abs(s.distance(got.Point.Add(got.Normal.Scale(step)))-step) > step/10 {
				t.Fatalf("%s %d: %+v is not on the surface, with its normal", kind, i, got)
			}
		}
		if hits < 80 {
			t.Errorf("%s: only %d queries hit", kind, hits)
		}
	}
}

func TestNoRaySlipsOutOfAClosedMesh(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(3, 4))}
	var points [][3]float32
	for range 300 {
		points = append(points, d.vector(1).Unit().Scale(50).To32())
	}
	ball, err := hull.Build(points, hull.Options{})
	if err != nil {
		t.Fatal(err)
	}
	solid := collide.Solid{Shape: new(collide.Mesh(ball.Vertices, ball.Triangles, nil))}
	solid.Place(vec.V3{}, vec.NoRotation, vec.One)
	for _, f := range ball.Triangles {
		a, b := vec.From32(ball.Vertices[f[0]]), vec.From32(ball.Vertices[f[1]])
		for _, target := range []vec.V3{a, a.Add(b.Sub(a).Scale(d.Float64()))} {
			origin := d.vector(5)
			ray, hit := collide.Ray{Origin: origin, Direction: target.Sub(origin).Unit(), BackFaces: true}, collide.Contact{Distance: 99}
			if !solid.Raycast(&ray, &hit) || hit.Point.Sub(target).Len() > 1e-4 {
				t.Fatalf("a ray at %v got %+v", target, hit)
			}
			if ray.BackFaces = false; solid.Raycast(&ray, &collide.Contact{Distance: 99}) {
				t.Fatal("the back of a face has stopped a ray")
			}
		}
	}
}

func TestSharpSolidsMeetFaceToFace(t *testing.T) {
	cube := new(collide.Box(vec.One))
	wall, probe := collide.Solid{Shape: cube}, collide.Solid{Shape: cube}
	wall.Place(vec.V3{X: 5}, vec.NoRotation, vec.One)
	probe.Place(vec.V3{Y: 0.3}, vec.NoRotation, vec.One)
	hit := collide.Contact{Distance: 9}
	isHit := wall.Sweep(&collide.Sweep{Probe: probe.Probe(vec.V3{}), Direction: vec.V3{X: 1}}, &hit)
	if !isHit || math.Abs(hit.Distance-4) > 1e-4 || hit.Normal.X > -0.9999 {
		t.Errorf("got %v, %+v", isHit, hit)
	}
	for x, want := range map[float64]bool{3.999: false, 4.001: true, 5: true} {
		probe.Place(vec.V3{X: x}, vec.NoRotation, vec.One)
		if got := wall.Sweep(&collide.Sweep{Probe: probe.Probe(vec.V3{})}, &collide.Contact{}); got != want {
			t.Errorf("at %v, overlap is %v", x, got)
		}
	}
}
