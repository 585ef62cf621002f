package dialect

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

// ref returns a reference to the node that an index names.
func (r *nodeReader) ref(o object) (value.Ref, bool) {
	i, ok := r.index(o, len(r.source.Nodes), "nodes")
	if !ok {
		return value.Ref{}, false
	}
	if r.inScene == nil {
		r.inScene = map[int32]int32{}
		for j := range r.graph.Nodes {
			if n := &r.graph.Nodes[j]; n.Instance == 0 {
				r.inScene[n.Index] = int32(j)
			}
		}
	}
	j, ok := r.inScene[int32(i)]
	if !ok {
		r.diags.Add(diag.NotExpressible, o.place(), "node %d is not in the scene, so the joint was left out", i)
		return value.Ref{}, false
	}
	return value.Ref{Target: r.graph.Nodes[j].Path, Node: o.Node, Exact: true}, true
}

// readJoint reads a joint of Khronos, or of OMI since it followed Khronos.
func (r *nodeReader) readJoint(f *family, o object) {
	if !o.exists() {
		return
	}
	r.only(o, "connectedNode", "joint", "enableCollision")
	if !o.get("connectedNode").exists() || !o.get("joint").exists() {
		r.diags.Add(diag.BadExtension, o.place(), "a joint needs a connectedNode and a joint")
	}
	to, connected := r.ref(o.get("connectedNode"))
	i, described := r.index(o.get("joint"), len(f.joints), "joints")
	if !connected || !described {
		return
	}
	r.put(keys.JointTo, to, o)
	r.put(keys.JointPivot, "separate", o)
	r.copy(keys.JointCollide, o.get("enableCollision"))
	r.only(f.joints[i], "limits", "drives")
	for _, k := range []*keys.Key{keys.JointLimits, keys.JointDrives} {
		var records []any
		for _, item := range f.joints[i].get(k.Name).items() {
			records = append(records, r.readRecord(k.Type.Elem, item))
		}
		if records != nil {
			r.put(k, records, f.joints[i].get(k.Name))
		}
	}
}

// readRecord returns the fields of a limit or a drive.
func (r *nodeReader) readRecord(record *value.Type, o object) []any {
	r.only(o, record.FieldNames()...)
	fields := make([]any, len(record.Fields))
	for i, field := range record.Fields {
		member := o.get(field.Name)
		fields[i] = r.decode(field.Type, member)
		if field.Required && !member.exists() {
			r.diags.Add(diag.BadExtension, o.place(), "%s is missing", field.Name)
		}
	}
	return fields
}

// readFirstJoint reads OMI's first spelling, in which a node of its own joins two
// bodies, each axis is limited separately, and a later constraint overrides an earlier one.
func (r *nodeReader) readFirstJoint(o object) {
	r.only(o, "constraints", "nodeA", "nodeB")
	from, hasFrom := r.ref(o.get("nodeA"))
	to, hasTo := r.ref(o.get("nodeB"))
	badFrom := !hasFrom && o.get("nodeA").exists()
	badTo := !hasTo && o.get("nodeB").exists()
	if badFrom || badTo {
		return
	}
	var byAxis axisLimits
	for _, index := range o.get("constraints").items() {
		if i, ok := r.index(index, len(r.omi.constraints), "constraints"); ok {
			r.readConstraint(r.omi.constraints[i], &byAxis)
		}
	}
	limits := []any{}
	for _, fields := range byAxis {
		if fields != nil {
			limits = append(limits, fields)
		}
	}
	r.put(keys.JointLimits, limits, o)
	if hasFrom {
		r.put(keys.JointFrom, from, o)
	}
	if hasTo {
		r.put(keys.JointTo, to, o)
	}
}

// axisLimits holds the fields of a limit for each linear axis, then each angular one. A free axis has nil.
type axisLimits [6][]any

// readConstraint replaces the limits of the axes that a constraint names.
func (r *nodeReader) readConstraint(c object, byAxis *axisLimits) {
	r.only(c, "linearAxes", "angularAxes", "lowerLimit", "upperLimit", "stiffness", "damping")
	limit := keys.JointLimits.Type.Elem
	low := r.number(&anyNumber, c.get("lowerLimit"), 0)
	high := r.number(&anyNumber, c.get("upperLimit"), 0)
	for kind, name := range []string{"linearAxes", "angularAxes"} {
		axes, _ := r.decode(limit.Fields[limit.Field(name)].Type, c.get(name)).([]any)
		for _, axis := range axes {
			fields := make([]any, len(limit.Fields))
			fields[limit.Field(name)] = []any{axis}
			fields[limit.Field("min")] = low
			fields[limit.Field("max")] = high
			fields[limit.Field("stiffness")] = r.decode(&anyLength, c.get("stiffness"))
			fields[limit.Field("damping")] = r.number(&anyLength, c.get("damping"), 1)
			if low > high { // the axis is free
				fields = nil
			}
			byAxis[3*kind+int(axis.(int64))] = fields
		}
	}
}
