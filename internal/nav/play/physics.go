package play

import (
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/bake"
	"ksbuild/internal/nav/tileset"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

// The groups of the private scene. Each has the filter whose index is the number of its bit.
const (
	fixed uint32 = 1 << iota
	moving
	triggers
	walkers
)

var (
	up   = vec.V3{Y: 1}
	down = vec.V3{Y: -1}
)

// physics is a world of only what an agent meets, with a character of the agent's size.
type physics struct {
	world  *world.World
	agent  tileset.Agent
	walker *world.Body
}

// walkerSkin is the gap that the character keeps, in metres. Its capsule is thinner by that much.
const walkerSkin = 0.01

func newPhysics(level *bake.Level, agent tileset.Agent) (*physics, error) {
	from := level.Scene
	scene := &sceneconfig.Scene{Meshes: from.Meshes, Heightfields: from.Heightfields, Shapes: from.Shapes}
	scene.Materials = from.Materials
	scene.Rooms = []sceneconfig.Room{{Gravity: down.To32(), Material: from.Rooms[0].Material}}
	scene.Filters = []sceneconfig.Filter{
		{Group: fixed, Collide: walkers}, {Group: moving}, {Group: triggers}, {Group: walkers, Collide: fixed},
	}
	scene.Entities = make([]sceneconfig.Entity, len(from.Entities))
	for i := range from.Entities {
		e := &from.Entities[i]
		scene.Entities[i] = sceneconfig.Entity{
			ID: e.ID, Path: e.Path, Position: e.Position, Rotation: e.Rotation, Colliders: collidersMet(level, e),
		}
	}
	addWalker(scene, agent)

	w, err := world.New(scene, world.Options{})
	if err != nil {
		return nil, err
	}
	walker, err := w.Spawn(scene.Prefabs[0].Name, sceneconfig.Pose{})
	if err != nil {
		return nil, err
	}
	return &physics{world: w, agent: agent, walker: walker.Root()}, nil
}

// collidersMet returns those of an entity that the agent runs into or sets off, with the private scene's filters.
func collidersMet(level *bake.Level, e *sceneconfig.Entity) (met []sceneconfig.Collider) {
	if e.BodyType() == sceneconfig.Character {
		return nil
	}
	for _, c := range e.Colliders {
		filter := level.Scene.FilterOf(&c, &level.Scene.Rooms[0])
		switch blocks := level.Blocks(&c); {
		case blocks && e.BodyType() == sceneconfig.Static:
			c.Filter = 0
		case blocks:
			c.Filter = 1
		case c.Trigger && (filter.Collides(level.Filter) || filter.Notifies(level.Filter) || level.Filter.Notifies(filter)):
			c.Filter = 2
		default:
			continue
		}
		c.Query = true
		met = append(met, c)
	}
	return met
}

// addWalker adds the prefab of a character whose origin is at its feet.
func addWalker(scene *sceneconfig.Scene, agent tileset.Agent) {
	height := max(agent.Height, 2*agent.Radius)
	still := vec.NoRotation.To32()
	capsule := sceneconfig.Collider{
		Shape: sceneconfig.Index(len(scene.Shapes)), Position: up.Scale(height / 2).To32(), Rotation: still,
		Scale: vec.One.To32(), Filter: 3, Material: sceneconfig.None, Simulation: true,
	}
	scene.Shapes = append(scene.Shapes[:len(scene.Shapes):len(scene.Shapes)], sceneconfig.Shape{
		Type: sceneconfig.Capsule, Radius: float32(agent.Radius - walkerSkin), Height: float32(height - 2*walkerSkin),
		Mesh: sceneconfig.None,
	})
	body := &sceneconfig.Body{
		Type:       sceneconfig.Character,
		SlopeLimit: float32(agent.Slope), StepOffset: float32(agent.Step), SkinWidth: walkerSkin,
	}
	root := sceneconfig.Entity{ID: 1, Rotation: still, Body: body, Colliders: []sceneconfig.Collider{capsule}}
	scene.Prefabs = []sceneconfig.Prefab{{ID: 1, Name: "walker", Entities: []sceneconfig.Entity{root}}}
}

// hit is a world.Hit in this package's terms.
type hit struct {
	entity        *sceneconfig.Entity
	collider      *sceneconfig.Collider
	distance      float64
	point, normal vec.V3
}

func hitOf(h world.Hit, ok bool) (hit, bool) {
	return hit{h.Entity, h.Collider, h.Distance, vec.From64(h.Point), vec.From64(h.Normal)}, ok
}

// isSteeper reports whether the surface slopes by more than some degrees.
func (h *hit) isSteeper(degrees float64) bool {
	_, cos := vec.SinCos(float64(degrees * (math.Pi / 180)))
	return h.normal.Y < cos
}

// slope returns that of the surface in degrees, for a message: its last digits differ between machines.
func (h *hit) slope() float64 { return math.Acos(min(h.normal.Y, 1)) * (180 / math.Pi) }

// Filters for queries.
var (
	fronts   = world.Filter{Groups: fixed}
	walls    = world.Filter{Groups: fixed, BackFaces: true} // some engines stop at the back of a triangle
	anything = world.Filter{Groups: fixed | moving | triggers, Triggers: true}
)

// onlyHolderOf returns a filter that meets no other body than the one with a collider.
func onlyHolderOf(collider *sceneconfig.Collider, filter world.Filter) world.Filter {
	filter.Skip = func(b *world.Body) bool {
		colliders := b.Entity().Colliders
		for i := range colliders {
			if &colliders[i] == collider {
				return false
			}
		}
		return true
	}
	return filter
}

// endless is the distance of a query without a limit.
const endless = 0

func (p *physics) ray(from, direction vec.V3, distance float64, filter world.Filter) (hit, bool) {
	ray := world.Ray{Origin: from.To64(), Direction: direction.To64(), MaxDistance: distance, Filter: filter}
	return hitOf(p.world.Raycast(ray))
}

// between returns the first wall on the line from one point to another.
func (p *physics) between(from, to vec.V3) (hit, bool) {
	return p.ray(from, to.Sub(from), to.Sub(from).Len(), walls)
}

func (p *physics) sweep(shape world.Capsule, direction vec.V3, distance float64, filter world.Filter) (hit, bool) {
	sweep := world.Sweep{Shape: shape, Direction: direction.To64(), MaxDistance: distance, Filter: filter}
	return hitOf(p.world.Sweep(sweep))
}

// trunk returns a capsule from a step above some feet to just below the agent's head. It is thinner than asked if it must be.
func (p *physics) trunk(feet vec.V3, radius float64) world.Capsule {
	const clearance = 0.02 // m
	bottom, top := p.agent.Step+clearance, p.agent.Height-clearance
	radius = max(0, min(radius, float64((top-bottom)/2)))
	return world.Capsule{From: raised(feet, bottom+radius).To64(), To: raised(feet, top-radius).To64(), Radius: radius}
}

func raised(point vec.V3, by float64) vec.V3 { return point.Add(vec.V3{Y: by}) }

// walk has the character follow some points from the first, and returns where it ends. It gives up where it is stuck.
func (p *physics) walk(points []vec.V3) vec.V3 {
	const mostIdleMoves, mostFallingMoves = 10, 2000
	stride := p.agent.Radius / 4
	at := raised(points[0], p.agent.CellSize)
	if p.walker.Teleport(sceneconfig.Pose{Position: at.To64()}) != nil {
		return at
	}
	move := func(by vec.V3) (isFalling bool) {
		footing, err := p.world.MoveCharacter(p.walker, by.To64())
		if err != nil {
			return false
		}
		before := at
		at = vec.From64(footing.Position)
		return footing.Ground == nil && at.Y < before.Y-walkerSkin
	}
	for _, point := range points {
		nearest := math.Inf(1)
		for idle := 0; nearest > stride; idle++ {
			way := point.Sub(at).Level()
			if way.Len() < nearest-float64(stride/10) {
				nearest, idle = way.Len(), 0
			}
			if idle > mostIdleMoves {
				return at
			}
			// Each stride ends on the ground, so that the character glides over no gap.
			isFalling := move(way.Unit().Scale(min(stride, way.Len())).Add(down.Scale(stride)))
			for moves := 0; isFalling && moves < mostFallingMoves; moves++ {
				isFalling = move(down.Scale(p.agent.Radius))
			}
		}
	}
	return at
}
