package export

import (
	"maps"
	"math"

	"ksbuild/collider"
	"ksbuild/cone"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/tool/glb"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

func (x *exporter) collider(e *sceneconfig.Entity, c *sceneconfig.Collider, p *part, node glb.Object) {
	room, shape := &x.scene.Rooms[0], &x.scene.Shapes[c.Shape]
	index := func(own, rooms sceneconfig.Index) sceneconfig.Index {
		if own == sceneconfig.None {
			return rooms
		}
		return own
	}
	o := glb.Object{"geometry": x.geometry(shape, p), "collisionFilter": index(c.Filter, room.Filter)}
	extras := glb.Object{}
	if c.Trigger || !c.Simulation { // other tools must not make it solid
		member(node, "extensions", bodies)["trigger"] = o
		put(extras, "ks.collider.trigger", c.Trigger, true)
	} else {
		o["physicsMaterial"] = index(p.material, index(c.Material, room.Material))
		member(node, "extensions", bodies)["collider"] = o
	}
	put(extras, "ks.collider.simulation", c.Simulation, true)
	put(extras, "ks.collider.query", c.Query, true)
	put(extras, "ks.collider.contactOffset", c.ContactOffset, -1)
	if shape.Mesh != sceneconfig.None {
		switch vertices := len(x.scene.Meshes[shape.Mesh].Vertices); shape.Type {
		case sceneconfig.Cylinder:
			put(extras, "ks.collider.sides", vertices/2, cone.DefaultSides)
		case sceneconfig.Cone:
			put(extras, "ks.collider.sides", vertices-1, cone.DefaultSides)
		case sceneconfig.Convex:
			put(extras,
				"ks.collider.maxVertices", max(vertices, collider.DefaultMaxVertices), collider.DefaultMaxVertices)
		}
	}
	if len(extras) > 0 {
		maps.Copy(member(node, "extras"), extras)
	}
	if x.visible {
		node["mesh"] = x.look(p, look.StyleOf(e, c))
	}
}

func (x *exporter) geometry(s *sceneconfig.Shape, p *part) glb.Object {
	if p.geometry != nil {
		return p.geometry
	}
	if implicit := implicitShape(s); implicit != nil {
		p.geometry = glb.Object{"shape": len(x.implicit)}
		x.implicit = append(x.implicit, implicit)
	} else {
		mesh := x.Add("meshes", glb.Object{"primitives": []glb.Object{x.primitive(p)}})
		node := x.Add("nodes", glb.Object{"mesh": mesh})
		p.geometry = glb.Object{"node": node, "convexHull": shapes.Named(s.Type).Convex}
	}
	return p.geometry
}

// implicitShape returns a shape as KHR_implicit_shapes has it. For any type that the
// extension lacks it returns nil, and the shape is exported as its triangles.
func implicitShape(s *sceneconfig.Shape) glb.Object {
	kind, size := string(s.Type), glb.Object{}
	switch s.Type {
	case sceneconfig.Plane:
	case sceneconfig.Box:
		size["size"] = s.Size
	case sceneconfig.Sphere:
		size["radius"] = s.Radius
	case sceneconfig.Capsule:
		// Khronos measures between the caps, and forbids zero.
		between := max(float64(s.Height)-float64(2*s.Radius), 1e-12) // the centres of the caps
		size = glb.Object{"height": between, "radiusTop": s.Radius, "radiusBottom": s.Radius}
	case sceneconfig.Cylinder:
		size = glb.Object{"height": s.Height, "radiusTop": s.Radius, "radiusBottom": s.Radius}
	case sceneconfig.Cone:
		kind = "cylinder"
		size = glb.Object{"height": s.Height, "radiusTop": 0, "radiusBottom": s.Radius}
	default:
		return nil
	}
	return glb.Object{"type": kind, kind: size}
}

func (x *exporter) primitive(p *part) glb.Object {
	if p.primitive == nil {
		p.primitive = x.Geometry(p.Vertices, withBacks(p.Patch), nil, nil)
	}
	return maps.Clone(p.primitive)
}

// look returns a mesh that shows a part in a style.
func (x *exporter) look(p *part, style int) int {
	if _, ok := x.materials[style]; !ok {
		colour := [4]float32{3: 1}
		for i, c := range look.Styles[style].Colour {
			colour[i] = float32(c) * float32(c) / (255 * 255) // near enough to sRGB's curve
		}
		if style == look.Trigger {
			colour[3] = 0.3
		}
		x.materials[style] = x.Material(look.Styles[style].Name, colour)
	}
	if _, ok := p.looks[style]; !ok {
		primitive := x.primitive(p)
		primitive["material"] = x.materials[style]
		p.looks[style] = x.Add("meshes", glb.Object{"primitives": []glb.Object{primitive}})
	}
	return p.looks[style]
}

func (x *exporter) filters() (out []glb.Object) {
	systems := func(mask uint32) []string {
		names := []string{}
		for bit, name := range x.scene.Groups {
			if mask>>bit&1 != 0 {
				names = append(names, name)
			}
		}
		return names
	}
	for _, f := range x.scene.Filters {
		o := glb.Object{"name": f.Name}
		if f.Group != math.MaxUint32 && f.Group != 0 {
			o["collisionSystems"] = systems(f.Group)
		}
		switch {
		case f.Group == 0:
			o["collideWithSystems"] = systems(0)
		case f.Collide == math.MaxUint32:
		case uint64(f.Collide)>>len(x.scene.Groups) != 0: // it takes groups that have no name too
			o["notCollideWithSystems"] = systems(^f.Collide)
		default:
			o["collideWithSystems"] = systems(f.Collide)
		}
		out = append(out, o)
	}
	return out
}

func (x *exporter) physicsMaterials() (out []glb.Object) {
	for _, m := range x.scene.Materials {
		o := glb.Object{
			"name":            m.Name,
			"staticFriction":  m.StaticFriction,
			"dynamicFriction": m.DynamicFriction,
			"restitution":     m.Restitution,
		}
		// Left out, average yields to the other material's mode, as it does here.
		put(o, "frictionCombine", m.FrictionCombine, "average")
		put(o, "restitutionCombine", m.RestitutionCombine, "average")
		out = append(out, o)
	}
	return out
}
