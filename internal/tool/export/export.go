// Package export writes a published scene back as glTF, with KHR_physics_rigid_bodies.
// What that extension cannot say about a body or a collider goes into `ks.` extras.
package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/glb"
	"ksbuild/sceneconfig"
)

const (
	bodies         = "KHR_physics_rigid_bodies"
	implicitShapes = "KHR_implicit_shapes"
)

type exporter struct {
	glb.Document
	scene   *sceneconfig.Scene
	visible bool
	// By path: the node that stands for it, and that node's pose in the world.
	nodes map[string]placed

	implicit  []glb.Object
	parts     map[sceneconfig.Index][]*part // by shape
	materials map[int]int                   // by style
}

type placed struct {
	node int
	pose vec.Affine
}

// GLB returns a scene in glTF's coordinates as a .glb file. With visible, each collider has a mesh too.
func GLB(scene *sceneconfig.Scene, visible bool) ([]byte, error) {
	x := exporter{
		scene: scene, visible: visible, nodes: map[string]placed{"": {glb.Root, vec.Identity}},
		parts: map[sceneconfig.Index][]*part{}, materials: map[int]int{},
	}
	// In path order a parent comes before its children.
	byPath := func(a, b sceneconfig.Entity) int { return strings.Compare(a.Path, b.Path) }
	for _, e := range slices.SortedFunc(slices.Values(scene.Entities), byPath) {
		x.entity(&e)
	}
	tables := glb.Object{"collisionFilters": x.filters(), "physicsMaterials": x.physicsMaterials()}
	if joints := x.joints(); joints != nil {
		tables["physicsJoints"] = joints
	}
	extensions, used := glb.Object{bodies: tables}, []string{bodies}
	if x.implicit != nil {
		extensions[implicitShapes] = glb.Object{"shapes": x.implicit}
		used = append(used, implicitShapes)
	}
	x.Top = glb.Object{"extensions": extensions, "extensionsUsed": used}
	return x.Bytes()
}

var unescape = strings.NewReplacer(`\\`, `\`, `\/`, `/`)

// parent returns the node above a path, making the groups that it lacks, and the path's last name.
func (x *exporter) parent(path string) (above placed, name string) {
	above, start := x.nodes[""], 0
	for i := 0; i < len(path); i++ {
		switch path[i] {
		case '\\':
			i++
		case '/':
			next, ok := x.nodes[path[:i]]
			if !ok {
				next = placed{x.Node(above.node, glb.Object{"name": unescape.Replace(path[start:i])}), above.pose}
				x.nodes[path[:i]] = next
			}
			above, start = next, i+1
		}
	}
	return above, unescape.Replace(path[start:])
}

func posed(name string, position [3]float32, rotation [4]float32) glb.Object {
	node := glb.Object{"name": name}
	put(node, "translation", position, [3]float32{})
	put(node, "rotation", rotation, [4]float32{3: 1})
	return node
}

// put sets a member unless it has its default.
func put[T comparable](o glb.Object, key string, v, usual T) {
	if v != usual {
		o[key] = v
	}
}

// member returns the object at a path of keys below o, making it if need be.
func member(o glb.Object, path ...string) glb.Object {
	for _, key := range path {
		if o[key] == nil {
			o[key] = glb.Object{}
		}
		o = o[key].(glb.Object)
	}
	return o
}

func (x *exporter) entity(e *sceneconfig.Entity) {
	above, name := x.parent(e.Path)
	pose := vec.TRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation).Unit(), vec.One)
	node := posed(name, e.Position, e.Rotation)
	if above.pose != vec.Identity {
		local := pose.Within(above.pose)
		node = posed(name, local.T.Denoised().To32(), local.M.Quat().To32())
	}
	at := x.Node(above.node, node)
	x.nodes[e.Path] = placed{at, pose}
	extras := member(node, "extras")
	extras["ks.id"], extras["ks.body"] = e.ID, e.BodyType()
	if e.Body != nil {
		x.body(e, member(node, "extensions", bodies, "motion"), extras)
	}
	for i := range e.Colliders {
		c := &e.Colliders[i]
		parts := x.partsOf(c.Shape)
		for _, p := range parts {
			name := cmp.Or(c.Name, "collider")
			if len(parts) > 1 && p.material != sceneconfig.None {
				name += " " + x.scene.Materials[p.material].Name
			}
			child := posed(name, c.Position, c.Rotation)
			put(child, "scale", c.Scale, [3]float32{1, 1, 1})
			if isEntityItself := len(child) == 1 && i == 0 && c.Name == "" && len(parts) == 1; isEntityItself {
				child = node
			} else {
				x.Node(at, child)
			}
			x.collider(e, c, p, child)
		}
	}
}

func (x *exporter) body(e *sceneconfig.Entity, motion, extras glb.Object) {
	b, toNode := e.Body, vec.QuatFrom32(e.Rotation).Inverse()
	put(motion, "isKinematic", b.Type != sceneconfig.Dynamic, false)
	if b.Type == sceneconfig.Dynamic || b.Mass != 0 {
		motion["mass"] = b.Mass
		motion["centerOfMass"] = b.CenterOfMass
		motion["inertiaDiagonal"] = b.Inertia
		motion["inertiaOrientation"] = b.InertiaRotation
	}
	put(motion, "linearVelocity", toNode.Rotate(vec.From32(b.LinearVelocity)).Denoised().To32(), [3]float32{})
	put(motion, "angularVelocity", toNode.Rotate(vec.From32(b.AngularVelocity)).Denoised().To32(), [3]float32{})
	put(motion, "gravityFactor", b.GravityFactor, 1)
	put(extras, "ks.body.linearDamping", b.LinearDamping, 0)
	put(extras, "ks.body.angularDamping", b.AngularDamping, 0)
	put(extras, "ks.body.freezePosition", b.FreezePosition, [3]bool{})
	put(extras, "ks.body.freezeRotation", b.FreezeRotation, [3]bool{})
	put(extras, "ks.body.collisionDetection", b.CollisionDetection, "discrete")
	if b.Type == sceneconfig.Character {
		extras["ks.body.slopeLimit"], extras["ks.body.stepOffset"] = b.SlopeLimit, b.StepOffset
		extras["ks.body.skinWidth"], extras["ks.body.minMoveDistance"] = b.SkinWidth, b.MinMoveDistance
	}
}

func (x *exporter) joints() (out []glb.Object) {
	for i, j := range x.scene.Joints {
		var ends [2]glb.Object
		var nodes [2]int
		for side, id := range j.Entities {
			parent := glb.Root
			if id != 0 {
				parent = x.nodes[x.scene.Entity(id).Path].node
			}
			ends[side] = posed(fmt.Sprintf("joint %d%c", i, 'a'+side), j.Frames[side].Position, j.Frames[side].Rotation)
			nodes[side] = x.Node(parent, ends[side])
		}
		member(ends[0], "extensions",
			bodies)["joint"] = glb.Object{"connectedNode": nodes[1], "joint": i, "enableCollision": j.Collide}
		description := glb.Object{}
		if len(j.Limits) > 0 {
			description["limits"] = j.Limits
		}
		if len(j.Drives) > 0 {
			description["drives"] = j.Drives
		}
		out = append(out, description)
	}
	return out
}
