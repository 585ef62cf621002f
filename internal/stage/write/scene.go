package write

import (
	"io"

	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/sys/prefetch"
	"ksbuild/sceneconfig"
)

// writeScene writes NAME.scene.json.
func writeScene(w io.Writer, s *sceneconfig.Scene, workers *parallel.Workers) error {
	d := &document{w: w, workers: workers}
	d.header(s.Header)
	table(d, "meshes", s.Meshes, anyValue)
	table(d, "shapes", s.Shapes, (*line).shape)
	d.rows("entities", len(s.Entities), func(l *line, i int) {
		if next := i + prefetch.Ahead; next < len(s.Entities) {
			prefetch.String(s.Entities[next].Path)
			if body := s.Entities[next].Body; body != nil {
				prefetch.Value(body)
			}
		}
		l.entity(&s.Entities[i])
	})
	if len(s.Joints) > 0 {
		table(d, "joints", s.Joints, anyValue)
	}
	if len(s.Prefabs) > 0 {
		table(d, "prefabs", s.Prefabs, func(l *line, p *sceneconfig.Prefab) {
			l.prefab(p, len(p.Entities), func(i int) { l.entity(&p.Entities[i]) })
		})
	}
	if len(s.PlayerSpawns) > 0 {
		table(d, "playerSpawns", s.PlayerSpawns, anyValue)
	}
	return d.end()
}

func (l *line) shape(s *sceneconfig.Shape) {
	l.Raw(`{"type":`).Text(string(s.Type))
	l.vector("size", s.Size, [3]float32{})
	l.number("radius", s.Radius, 0)
	l.number("height", s.Height, 0)
	l.index("mesh", s.Mesh)
	l.Raw("}")
}

func (l *line) entity(e *sceneconfig.Entity) {
	l.Raw(`{"id":`).Int(int64(e.ID))
	l.Raw(`,"name":`).Text(e.Name)
	l.Raw(`,"path":`).Text(e.Path)
	l.id("parent", e.Parent)
	l.pose(&e.Position, &e.Rotation, &e.Scale)
	if e.Body != nil {
		l.Key("body")
		l.body(e.Body)
	}
	l.index("physics", e.Physics)
	l.index("precision", e.Precision)
	l.index("network", e.Network)
	l.id("prefab", e.Prefab)
	l.id("fracture", e.Fracture)
	list(l, "colliders", e.Colliders, (*line).collider)
	list(l, "scripts", e.Scripts, (*line).script)
	if e.Gravity != nil {
		l.Key("gravity").Value(e.Gravity)
	}
	l.Raw("}")
}

func (l *line) body(b *sceneconfig.Body) {
	l.Raw(`{"type":`).Text(string(b.Type))
	if b.Type == sceneconfig.Dynamic || b.Mass != 0 || b.Inertia != [3]float32{} || b.CenterOfMass != [3]float32{} {
		l.Key("mass").Float(b.Mass)
		l.Key("centerOfMass").Floats(b.CenterOfMass[:])
		l.Key("inertia").Floats(b.Inertia[:])
		l.Key("inertiaRotation").Floats(b.InertiaRotation[:])
	}
	l.number("linearDamping", b.LinearDamping, 0)
	l.number("angularDamping", b.AngularDamping, 0)
	l.number("gravityFactor", b.GravityFactor, 1)
	l.axes("freezePosition", b.FreezePosition)
	l.axes("freezeRotation", b.FreezeRotation)
	if b.CollisionDetection != "discrete" {
		l.Key("collisionDetection").Text(b.CollisionDetection)
	}
	l.vector("linearVelocity", b.LinearVelocity, [3]float32{})
	l.vector("angularVelocity", b.AngularVelocity, [3]float32{})
	if b.Type == sceneconfig.Character {
		l.Key("slopeLimit").Float(b.SlopeLimit)
		l.Key("stepOffset").Float(b.StepOffset)
		l.Key("skinWidth").Float(b.SkinWidth)
		l.Key("minMoveDistance").Float(b.MinMoveDistance)
	}
	l.Raw("}")
}

func (l *line) collider(c *sceneconfig.Collider) {
	l.Raw("{")
	if c.Name != "" {
		l.Key("name").Text(c.Name)
	}
	l.index("shape", c.Shape)
	l.pose(&c.Position, &c.Rotation, &c.Scale)
	l.index("filter", c.Filter)
	l.index("material", c.Material)
	l.number("contactOffset", c.ContactOffset, -1)
	l.flag("trigger", c.Trigger, false)
	l.flag("simulation", c.Simulation, true)
	l.flag("query", c.Query, true)
	l.Raw("}")
}

func (l *line) script(s *sceneconfig.Script) {
	l.Raw(`{"type":`).Text(s.Type)
	l.Raw(`,"properties":`)
	l.Line = append(append(l.Line, s.Properties...), '}')
}

// prefab gives each of its entities a line, as the scene's have.
func (l *line) prefab(p *sceneconfig.Prefab, entities int, entity func(i int)) {
	l.Raw(`{"id":`).Int(int64(p.ID))
	l.Raw(`,"name":`).Text(p.Name)
	l.Key("entities").Array(entities, func(i int) {
		l.Raw("\n")
		entity(i)
	})
	list(l, "joints", p.Joints, anyValue)
	l.Raw("}")
}
