package keys

import (
	"math"

	"ksbuild/internal/settings/value"
)

var (
	axisList  = value.ListOf(integer.Between(0, 2))
	jointType = value.OneOf("fixed", "hinge", "slider", "ball")
)

func hasJointAxis(s *Subject) string {
	kind := s.Settings.Word(JointType)
	return unless(kind == "hinge" || kind == "slider", "the joint is not a hinge or a slider")
}

func record(fields ...value.Field) value.Type { return value.Type{Kind: value.Struct, Fields: fields} }

func field(name string, t value.Type, help string) value.Field {
	return value.Field{Name: name, Type: &t, Help: help}
}

func required(f value.Field) value.Field {
	f.Required = true
	return f
}

// A joint, modelled as in KHR_physics_rigid_bodies.
var (
	Joint = Entity.group("joint",
		"A joint at this node. It joins the bodies at or above two nodes.").whenSet("the node has no joint")
	JointType = Joint.short("type", jointType, "",
		"Short for the limits of a common joint. joint.limits adds to them.")
	JointAxis = Joint.add("axis", value.OneOf("x", "y", "z"), "",
		"What a hinge turns about, or a slider moves along. Without it, y for a hinge and x for a slider.").
		when(hasJointAxis)
	JointFrom  = Joint.add("from", nodePath, "", "The first node. Without it, this one.")
	JointTo    = Joint.add("to", nodePath, "", "The second node. Without it, the world.")
	JointPivot = Joint.add("pivot", value.OneOf("shared", "separate"), "shared",
		"Shared: both frames are this node's pose. Separate: the second is that of joint.to.")
	JointCollide = Joint.add("collide", boolean, "false", "The two bodies collide with each other.")
	JointLimits  = Joint.add("limits", value.ListOf(record(
		field("linearAxes", axisList, "Limits the distance along or from these axes: 0, 1 and 2 are X, Y and Z."),
		field("angularAxes", axisList, "Limits the angle about these axes."),
		field("min", float, "Metres or radians. Without it, no lower limit."),
		field("max", float, "Metres or radians. Without it, no upper limit."),
		field("stiffness", amount, "Makes the limit a spring. Without it, the limit is hard."),
		field("damping", amount, "Of the spring."),
	)), "", "What the joint forbids.")
	JointDrives = Joint.add("drives", value.ListOf(record(
		required(field("type", value.OneOf("linear", "angular"), "")),
		field("mode", value.OneOf("force", "acceleration"), "Without it, force."),
		required(field("axis", integer.Between(0, 2), "")),
		field("maxForce", amount, "Without it, no limit."),
		field("positionTarget", float, "Metres or radians."),
		field("velocityTarget", float, "Metres or radians a second."),
		field("stiffness", amount, "Pulls toward positionTarget."),
		field("damping", amount, "Pulls toward velocityTarget."),
	)), "", "Motors and springs.")
)

// A gravity volume, modelled as in OMI_physics_gravity.
var (
	Field     = Entity.group("gravity", "Gravity for the bodies inside this entity's triggers.").whenTyped()
	FieldType = Field.short("type", value.OneOf("directional", "point", "disc", "torus", "line", "shaped"), "",
		"What bodies fall toward. Makes the node an entity.").when(always)
	FieldStrength = Field.add("strength", float.In("m/s2"), "9.81", "Negative repels.")
	FieldPriority = Field.add("priority", integer.Between(math.MinInt32, math.MaxInt32), "0",
		"Higher volumes are applied first, and the room's gravity last.")
	FieldReplace      = Field.add("replace", boolean, "false", "Replaces the gravity so far instead of adding to it.")
	FieldStop         = Field.add("stop", boolean, "false", "Lower volumes and the room's gravity are not applied.")
	FieldDirection    = Field.add("direction", vector, "0, -1, 0", "For directional, in the node's space.")
	FieldUnitDistance = Field.add("unitDistance", amount.In("m"), "0",
		"The strength holds at this distance and falls with its square; 0 keeps it constant.")
	FieldRadius   = Field.add("radius", amount, "1", "For disc and torus, in the node's XZ plane.")
	FieldPoints   = Field.add("points", value.ListOf(vector), "", "For line, in the node's space.")
	FieldCollider = Field.add("collider", word, "", "For shaped: the NAME of one of the node's `colliders`.")
)

// What dialects say and users cannot: these hold indexes, which no export keeps.
var (
	SourceNode = Collider.hidden("sourceNode") // int: fit to this glTF node's meshes
	SourceMesh = Collider.hidden("sourceMesh") // int: fit to this glTF mesh
	StandsFor  = Entity.hidden("standsFor")    // int32: the graph node whose collider this node is
	HasStandIn = Entity.hidden("hasStandIn")   // true: other nodes stand for this one
)
