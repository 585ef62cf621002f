package bake

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/voxel"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// surface is the triangles of a shape, in its own space.
type surface struct {
	vertices  [][3]float32
	triangles [][3]uint32
	lo, hi    vec.V3
	isConvex  bool
	digest    func() xxh3.Uint128
}

// collider is a static one that the agent meets.
type collider struct {
	*surface
	place  vec.Affine
	lo, hi vec.V3 // in the level
	entity uint32
	runs   []run
	// placed has the vertices in the level, for a collider that is dealt out triangle by triangle.
	placed [][3]float32
}

// run is the triangles of a collider, up to an end, that mean the same to the agent.
type run struct {
	end      int64
	area     uint8
	twoSided bool
}

// volume is a voxel.Volume with the box around it.
type volume struct {
	voxel.Volume
	lo, hi vec.V3
}

// contents is what a level holds for an agent.
type contents struct {
	level     *Level
	surfaces  map[sceneconfig.Index]*surface
	colliders []collider
	volumes   []volume
}

// Blocks reports whether a collider is in the way of the level's agent.
func (l *Level) Blocks(c *sceneconfig.Collider) bool {
	return c.Simulation && !c.Trigger && l.Filter.Collides(l.Scene.FilterOf(c, &l.Scene.Rooms[0]))
}

func contentsOf(level *Level) *contents {
	all := &contents{level: level, surfaces: map[sceneconfig.Index]*surface{}}
	var planes []collider
	for i := range level.Scene.Entities {
		e := &level.Scene.Entities[i]
		area, hasArea := level.EntityAreas[e.ID]
		for k := range e.Colliders {
			c := &e.Colliders[k]
			switch body, blocks := e.BodyType(), level.Blocks(c); {
			case blocks && body == sceneconfig.Static && level.Scene.Shapes[c.Shape].Type == sceneconfig.Plane:
				planes = append(planes, all.placed(e, c))
			case blocks && body == sceneconfig.Static:
				all.colliders = append(all.colliders, all.placed(e, c))
			case blocks && body == sceneconfig.Kinematic && !level.NotDoors[e.ID]:
				all.addVolume(all.placed(e, c), voxel.Volume{Door: e.ID})
			case hasArea && (c.Trigger || !c.Simulation):
				all.addVolume(all.placed(e, c), voxel.Volume{Area: area})
			}
		}
	}
	all.addPlanes(planes)
	return all
}

func (all *contents) placed(e *sceneconfig.Entity, c *sceneconfig.Collider) collider {
	scene := all.level.Scene
	out := collider{surface: all.surfaceOf(c.Shape), place: look.Transform(e, c), entity: e.ID}
	out.measure()
	faces, end := scene.FacesOf(&scene.Shapes[c.Shape]), int64(0)
	if faces == nil {
		faces = []sceneconfig.Faces{{Count: int64(len(out.triangles)), Material: sceneconfig.None}}
	}
	for _, f := range faces {
		end += f.Count
		area := all.level.areaOf(cmp.Or(f.Entity, e.ID), look.MaterialOf(c, f))
		out.runs = append(out.runs, run{end, area, f.TwoSided})
	}
	return out
}

func (c *collider) measure() {
	middle, half := c.surface.lo.Add(c.surface.hi).Scale(0.5), c.surface.hi.Sub(c.surface.lo).Scale(0.5)
	m := c.place.M
	middle, half = c.place.Apply(middle), vec.M3{X: m.X.Abs(), Y: m.Y.Abs(), Z: m.Z.Abs()}.Apply(half)
	c.lo, c.hi = middle.Sub(half), middle.Add(half)
}

func (all *contents) surfaceOf(index sceneconfig.Index) *surface {
	if all.surfaces[index] != nil {
		return all.surfaces[index]
	}
	scene := all.level.Scene
	shape := &scene.Shapes[index]
	kind := shapes.Named(shape.Type)
	s := &surface{isConvex: kind.Convex}
	s.digest = sync.OnceValue(s.hash)
	if kind.Round {
		lengths := shapes.Lengths{Radius: shape.Radius, Height: shape.Height}
		s.vertices, s.triangles = shapes.RoundSurface(lengths, sidesFor(shape.Radius))
	} else {
		s.vertices, s.triangles = look.Triangles(scene, index)
	}
	s.lo, s.hi = vec.Bounds(s.vertices)
	all.surfaces[index] = s
	return s
}

// sidesFor returns how many sides keep a circle within 5 mm, up to a radius of 16 m.
func sidesFor(radius float32) int {
	return 4 * int(max(2, min(math.Ceil(8*math.Sqrt(float64(radius))), 32)))
}

func (all *contents) addVolume(c collider, v voxel.Volume) {
	points := make([]vec.V3, len(c.vertices))
	v.Bottom, v.Top = math.Inf(1), math.Inf(-1)
	for i, vertex := range c.vertices {
		points[i] = c.place.Apply(vec.From32(vertex))
		v.Bottom, v.Top = min(v.Bottom, points[i].Y), max(v.Top, points[i].Y)
	}
	v.Outline = voxel.Outline(points)
	all.volumes = append(all.volumes, volume{v, c.lo, c.hi})
}

// addPlanes adds endless planes, cut off some way beyond the level's other colliders and its spawns and goals.
func (all *contents) addPlanes(planes []collider) {
	const beyond = 10 // m
	if planes == nil {
		return
	}
	var points [][3]float32
	for _, c := range all.colliders {
		points = append(points, c.lo.To32(), c.hi.To32())
	}
	for i := range all.level.Scene.Entities {
		if e := &all.level.Scene.Entities[i]; e.Marker != "" {
			points = append(points, e.Position)
		}
	}
	for _, spawn := range all.level.Scene.PlayerSpawns {
		points = append(points, spawn.Position)
	}
	for _, link := range all.level.Links {
		points = append(points, link.From, link.To)
	}
	lo, hi := vec.Bounds(points)
	middle := lo.Add(hi).Scale(0.5)
	// Whole steps, so that a small move does not change every tile.
	half := float64(math.Ceil(hi.Sub(lo).Len()/2/beyond+2) * beyond)
	steps := vec.V3{X: math.Round(middle.X / beyond), Y: math.Round(middle.Y / beyond), Z: math.Round(middle.Z / beyond)}
	middle = steps.Scale(beyond)
	for _, plane := range planes {
		normal := plane.place.M.Y
		plane.place.T = middle.Sub(normal.Scale(middle.Sub(plane.place.T).Dot(normal)))
		plane.place.M = plane.place.M.Scaled(vec.One.Scale(half / plane.surface.hi.X))
		plane.measure()
		all.colliders = append(all.colliders, plane)
	}
}

// appendPlaced appends the collider's vertices, in the level.
func (c *collider) appendPlaced(placed [][3]float32) [][3]float32 {
	placed = slices.Grow(placed, len(c.vertices))
	for _, vertex := range c.vertices {
		p := c.place.Apply(vec.From32(vertex))
		placed = append(placed, [3]float32{float32(p.X), float32(p.Y), float32(p.Z)})
	}
	return placed
}

// areaOf returns the area of an entity's faces with a material, which may be None for the room's.
func (l *Level) areaOf(entity uint32, material sceneconfig.Index) uint8 {
	if area, ok := l.EntityAreas[entity]; ok {
		return area
	}
	if material == sceneconfig.None {
		material = l.Scene.Rooms[0].Material
	}
	return l.MaterialAreas[material]
}
