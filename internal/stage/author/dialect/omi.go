package dialect

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

var (
	omiMotion = []string{
		"type", "mass", "centerOfMass", "inertiaDiagonal", "inertiaOrientation", "inertiaTensor",
		"linearVelocity", "angularVelocity", "gravityFactor",
	}
	omiTypes = value.OneOf("static", "kinematic", "dynamic", "character", "rigid", "vehicle", "trigger")
)

func (r *nodeReader) readOMI(root object) {
	body := root.get(omiBody)
	if body.get("type").exists() { // the first spelling: the body is its motion
		r.readOMIMotion(body)
	} else {
		r.only(body, "motion", "collider", "trigger")
		if motion := body.get("motion"); motion.exists() {
			r.readOMIMotion(motion)
		}
		r.readContacts(&r.omi, body)
	}
	if shape := root.get(omiShapes...); shape.exists() {
		r.only(shape, "shape", "collider")
		if r.readShape(&r.omi, shape.get("shape", "collider")) && r.state.inTrigger {
			r.makeTrigger(&r.omi, shape)
		}
	}
	if joint := root.get(omiJoint); joint.get("constraints", "nodeA", "nodeB").exists() {
		r.readFirstJoint(joint)
	} else {
		r.readJoint(&r.omi, joint)
	}
}

func (r *nodeReader) readOMIMotion(motion object) {
	r.only(motion, omiMotion...)
	member, ok := r.decode(&omiTypes, motion.get("type")).(*value.Member)
	if !motion.get("type").exists() { // required, yet missing from one of OMI's own samples
		r.diags.Add(diag.NotExpressible, motion.place(), "the motion has no type, and was taken as dynamic")
		member = omiTypes.Enum.Find("dynamic")
	} else if !ok {
		return
	}
	kind := member.Name
	r.state.inTrigger = kind == "trigger"
	switch kind {
	case "trigger":
		r.group(motion)
		return
	case "vehicle":
		r.diags.Add(diag.NotExpressible, motion.place(), "the vehicle became a plain dynamic body")
		fallthrough
	case "rigid":
		kind = "dynamic"
	}
	r.state.inBody = true
	r.put(keys.BodyType, kind, motion)
	if kind == "static" {
		if motion.get("linearVelocity", "angularVelocity").exists() {
			r.diags.Add(diag.NotExpressible, motion.place(), "a static body has no velocity, so it was left out")
		}
		return
	}
	if kind == "dynamic" {
		r.put(keys.Mass, 1.0, motion)
		r.put(keys.CenterOfMass, floats(vec.V3{}), motion)
	}
	copied := []*keys.Key{keys.Mass, keys.CenterOfMass, keys.LinearVelocity, keys.AngularVelocity, keys.GravityFactor}
	for _, k := range copied {
		r.copy(k, motion.get(k.Name))
	}
	r.readOMIInertia(motion)
}

// readOMIInertia leaves a zero inertia to be computed.
func (r *nodeReader) readOMIInertia(motion object) {
	diagonal := motion.get("inertiaDiagonal")
	moments, ok := r.decode(keys.Inertia.Type, diagonal).([]float64)
	switch {
	case ok && slices.Min(moments) > 0:
		r.put(keys.Inertia, moments, diagonal)
		r.copy(keys.InertiaRotation, motion.get("inertiaOrientation"))
	case ok && slices.Max(moments) > 0:
		r.diags.Add(diag.NotExpressible, diagonal.place(),
			"only some moments of inertia are given, so all three were computed")
	}
	if tensor := motion.get("inertiaTensor"); tensor.exists() {
		r.readInertiaTensor(tensor)
	}
}

func (r *nodeReader) readInertiaTensor(tensor object) {
	columns := r.vectors(tensor)
	if len(columns) != 3 {
		r.diags.Add(diag.BadExtension, tensor.place(), "inertiaTensor must have 9 numbers")
		return
	}
	matrix := vec.M3{X: columns[0], Y: columns[1], Z: columns[2]}
	if matrix == (vec.M3{}) {
		return
	}
	moments, axes := matrix.Eigen(1e-7)
	rotation := axes.To64()
	r.put(keys.Inertia, floats(moments.Abs()), tensor)
	r.put(keys.InertiaRotation, rotation[:], tensor)
}

// vectors reads a flat list of x, y and z.
func (r *nodeReader) vectors(o object) (out []vec.V3) {
	numbers, _ := r.decode(&anyFloats, o).([]any)
	if len(numbers)%3 != 0 {
		r.diags.Add(diag.BadExtension, o.place(), "%s has %d numbers, which is not a multiple of 3", o.Key, len(numbers))
		return nil
	}
	for v := range slices.Chunk(numbers, 3) {
		out = append(out, vec.V3{X: v[0].(float64), Y: v[1].(float64), Z: v[2].(float64)})
	}
	return out
}

// gravityShape names the collider that shaped gravity points to.
const gravityShape = "gravity"

func (r *nodeReader) readGravity(o object) {
	if !o.exists() {
		return
	}
	kind := r.word(o.get("type"))
	if keys.FieldType.Type.Enum.Find(kind) == nil {
		r.diags.Add(diag.NotExpressible, o.place(), "the gravity type %q is not known, so the volume was left out", kind)
		return
	}
	r.only(o, "type", "gravity", "priority", "replace", "stop", kind)
	r.put(keys.FieldType, kind, o)
	r.copy(keys.FieldStrength, o.get("gravity"))
	for _, k := range []*keys.Key{keys.FieldPriority, keys.FieldReplace, keys.FieldStop} {
		r.copy(k, o.get(k.Name))
	}
	detail := o.get(kind)
	r.only(detail, "direction", "unitDistance", "radius", "points", "shape")
	for _, k := range []*keys.Key{keys.FieldDirection, keys.FieldUnitDistance, keys.FieldRadius} {
		r.copy(k, detail.get(k.Name))
	}
	var points []any
	for _, p := range r.vectors(detail.get("points")) {
		points = append(points, floats(p))
	}
	if points != nil {
		r.put(keys.FieldPoints, points, detail)
	}
	r.name = gravityShape
	if r.readShape(&r.omi, detail.get("shape")) {
		r.put(keys.Simulation, false, detail)
		r.put(keys.Query, false, detail)
		r.put(keys.FieldCollider, gravityShape, detail)
	}
	r.name = ""
}
