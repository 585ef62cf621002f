package keys

import (
	"math"
	"slices"

	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/settings/value"
)

// Entity is the root of the settings of a node.
var Entity = root("The settings of a node.")

// Settings of the node as a whole.
var (
	ID = Entity.add("id", integer.Between(1, math.MaxInt32), "",
		"A fixed entity ID. Without one, the lock assigns it.")
	UID = Entity.add("uid", word, "",
		"Any text that names this object for good. "+
			"Its ID and its sidecar entry then survive every edit.").evenIfLeftOut()
	Ignore  = Entity.add("ignore", boolean, "false", "Leave out this node and all below it.").evenIfLeftOut()
	Silence = Entity.add("silence", words, "",
		"Codes of warnings not to show for this node and those below it.").evenIfLeftOut()
	Mass = Entity.add("mass", amount.In("kg"), "",
		"The body's mass; 0 is infinite. Without it, density times the volume of the solid colliders.").
		when(movesOrShatters)
	Density = Entity.add("density", float.Positive().In("kg/m3"), "1000",
		"Used when there is no mass.").when(movesOrShatters)
	Filter = Entity.add("filter", word, "",
		"The collision filter of all the entity's colliders. Without it, the room's.").when(collides)
	Material = Entity.add("material", word, "",
		"The physics material of all the entity's colliders. Without it, the room's.").when(collides)
	Cook = Entity.add("cook", boolean, "true",
		"False keeps this node and all below it as authored, when the project cooks.")
)

// The body.
var (
	Body     = Entity.group("body", "How the entity moves.").when(moves)
	BodyType = Body.short("type", value.OneOf("static", "kinematic", "dynamic", "character"), "",
		"Makes the node an entity. Without it an entity is static, or kinematic under one that moves.").when(always)
	LinearDamping      = Body.add("linearDamping", amount.In("1/s"), "0", "Slows movement.")
	AngularDamping     = Body.add("angularDamping", amount.In("1/s"), "0", "Slows rotation.")
	GravityFactor      = Body.add("gravityFactor", float, "1", "Multiplies gravity for this body.")
	FreezePosition     = Body.add("freezePosition", axes, "false", "World axes that the body cannot move along.")
	FreezeRotation     = Body.add("freezeRotation", axes, "false", "World axes that the body cannot turn about.")
	CollisionDetection = Body.add("collisionDetection",
		value.OneOf("discrete", "continuous", "continuousDynamic", "continuousSpeculative"), "discrete",
		"Continuous modes keep fast bodies from passing through thin ones.")
	LinearVelocity  = Body.add("linearVelocity", vector.In("m/s"), "0, 0, 0", "At the start, in world space.")
	AngularVelocity = Body.add("angularVelocity", vector.In("rad/s"), "0, 0, 0", "At the start, in world space.")
	CenterOfMass    = Body.add("centerOfMass", vector, "",
		"In the node's space. Without it, that of the solid colliders.")
	Inertia = Body.add("inertia", vector.AtLeast(0).In("kg m2"), "",
		"Principal moments; 0 is infinite. Without it, those of the solid colliders.")
	InertiaRotation = Body.add("inertiaRotation", quaternion, "", "The principal axes of body.inertia.")
	SlopeLimit      = Body.add("slopeLimit", float.Between(0, 90).In("degrees"), "45",
		"The steepest slope that a character climbs.").when(isCharacter)
	StepOffset = Body.add("stepOffset", amount.In("m"), "0.3",
		"The highest step that a character climbs.").when(isCharacter)
	SkinWidth = Body.add("skinWidth", amount.In("m"), "0.08",
		"The gap that a character keeps from other colliders.").when(isCharacter)
	_ = Body.add("minMoveDistance", amount.In("m"), "0.001", "A character ignores shorter moves.").when(isCharacter)
)

// The types of collider come from the table of shapes.
var (
	// Those that can stand for any mesh, which `unmarked` may name, are listed first.
	generalShapes  = shapes.Names(func(t *shapes.Type) bool { return !t.Endless && !t.Cooked })
	specialShapes  = shapes.Names(func(t *shapes.Type) bool { return t.Endless || t.Cooked })
	axialShapes    = shapes.Names(func(t *shapes.Type) bool { return t.HasAxis })
	taperedShapes  = shapes.Names(func(t *shapes.Type) bool { return t.Tapers })
	orientedShapes = shapes.Names(func(t *shapes.Type) bool { return t.Orients })

	colliderType = value.OneOf(slices.Concat(generalShapes, specialShapes, []string{NoShape})...)
	unmarkedType = value.OneOf(slices.Concat(generalShapes, []string{NoShape})...)
)

// NoShape is the word of collider.type for no collider.
const NoShape = "none"

func having(d shapes.Dimension) []string {
	return shapes.Names(func(t *shapes.Type) bool { return t.Has(d) && !t.Cooked })
}

// Colliders. A setting's Name is empty for `collider`, and NAME for `colliders.NAME`.
var (
	Collider     = Entity.group("collider", "The node's collision shape.")
	ColliderType = Collider.short("type", colliderType, "",
		"Marks the node as a collider. Without it, a mesh gets the type that `unmarked` names.")
	Size = Collider.add("size", vector.Positive(), "",
		"A box's full lengths, in the node's space. Without it, fitted to the mesh.").forShapes(having(shapes.Size)...)
	Radius = Collider.add("radius", float.Positive(), "",
		"In the node's space. Without it, fitted to the mesh.").forShapes(having(shapes.Radius)...)
	RadiusTop = Collider.add("radiusTop", amount, "",
		"With radiusBottom and height, tapers a capsule or a cylinder. Without it, radius.").forShapes(taperedShapes...)
	RadiusBottom = Collider.add("radiusBottom", amount, "", "As radiusTop.").forShapes(taperedShapes...)
	Height       = Collider.add("height", float.Positive(), "",
		"The full length, a capsule's caps included, in the node's space. "+
			"Without it, fitted to the mesh.").forShapes(having(shapes.Height)...)
	Axis = Collider.add("axis", value.OneOf("x", "y", "z"), "y",
		"The axis of a capsule, a cylinder or a cone.").forShapes(axialShapes...)
	Center = Collider.add("center", vector, "",
		"In the node's space. Without it, fitted to the mesh, or the node's origin when every dimension is given.")
	Rotation = Collider.add("rotation", quaternion, "", "Turns the shape about its centre.")
	Oriented = Collider.add("oriented", boolean, "false",
		"Turns a fitted primitive to the mesh, instead of keeping the node's axes.").forShapes(orientedShapes...)
	Sides = Collider.add("sides", integer.Between(3, 1024), "20",
		"The sides of a cylinder or a cone.").forShapes("cylinder", "cone", "auto")
	MaxVertices = Collider.add("maxVertices", integer.Between(4, 65535), "128",
		"The most vertices of a hull. PhysX drops faces of larger ones.")
	MaxParts = Collider.add("maxParts", integer.Between(1, 256), "16",
		"The most hulls of a decomposition.").forShapes("decompose", "auto")
	Primitives = Collider.add("primitives", boolean, "false",
		"A decomposition may use boxes, capsules and spheres for its parts, "+
			"where they meet the tolerance.").forShapes("decompose", "auto")
	Tolerance = Collider.add("tolerance", length, "",
		"How far a generated collider may be from its mesh. "+
			"Without it, 1% of the mesh's diagonal, which only decompose and auto are held to.")
	TwoSided = Collider.add("twoSided", boolean, "",
		"A triangle mesh blocks from both sides. "+
			"Without it, cooking does that for open sheets with a double-sided material.").forShapes("mesh")
	ColliderFilter    = Collider.add("filter", word, "", "Overrides the entity's filter.")
	ColliderMaterial  = Collider.add("material", word, "", "Overrides the entity's material.")
	Trigger           = Collider.add("trigger", boolean, "false", "Reports overlaps, blocks nothing and has no mass.")
	Simulation        = Collider.add("simulation", boolean, "true", "Takes part in the simulation.")
	Query             = Collider.add("query", boolean, "true", "Is hit by ray casts, sweeps and overlap queries.")
	ColliderExistence = Collider.add("existence", existence, "both",
		"A client-only collider is left out of the scene file, and has no mass.")
	ContactOffset = Collider.add("contactOffset", amount.In("m").OrInherit(), "", "Overrides physics.contactOffset.")
	Colliders     = Entity.each("colliders", Collider,
		"Further colliders on the same node, with the keys of `collider`.")
)

// What an editor draws for a node without a mesh.
var (
	Empty = Entity.group("empty",
		"How the editor draws an empty. It stands for the mesh that a primitive would be fitted to.").
		whenSet("the node is not drawn as a shape")
	EmptyShape = Empty.short("shape", value.OneOf("box", "sphere"), "",
		"The type of a trigger that has none. The Blender add-on sets it.")
	EmptyRadius = Empty.add("radius", float.Positive(), "1",
		"Half the width, in the node's space, for the dimensions that the collider leaves out.")
)

// Settings that an entity inherits from the room.
var (
	Physics = Entity.group("physics", "Solver settings. An entity inherits them from the room.").when(isEntity)
	_       = Physics.add("contactOffset", amount.In("m").OrInherit(), "0.01", "The distance at which contacts start.")
	_       = Physics.add("sleepThreshold", amount.OrInherit(), "0.005",
		"A body sleeps below this kinetic energy per kilogram.")
	_ = Physics.add("maxLinearSpeed", amount.In("m/s").OrInherit(), "1000", "The fastest that a body moves.")
	_ = Physics.add("maxAngularSpeed", amount.In("degrees/s").OrInherit(), "50000", "The fastest that a body turns.")
	_ = Physics.add("maxDepenetrationSpeed", amount.In("m/s").OrInherit(), "1000",
		"The fastest that overlapping bodies are pushed apart.")
	_ = Physics.add("positionIterations", integer.Between(1, 255).OrInherit(), "6", "Solver passes over positions.")
	_ = Physics.add("velocityIterations", integer.Between(1, 255).OrInherit(), "1", "Solver passes over velocities.")
	_ = Physics.add("mode", value.OneOf("3d", "2d"), "3d", "A 2d body moves in the XY plane and turns about Z.")

	Precision = Entity.group("precision",
		"How finely transforms are synced; 0 is full float precision. "+
			"An entity inherits it from the room.").when(isEntity)
	_ = Precision.add("position", amount.In("m").OrInherit(), "0.01", "The step of a synced position.")
	_ = Precision.add("rotation", amount.In("degrees").OrInherit(), "0.1", "The step of a synced rotation.")
	_ = Precision.add("scale", amount.OrInherit(), "0.01", "The step of a synced scale.")
)
