package dialect

import (
	"slices"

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
			r.only(item, k.Type.Elem.FieldNames()...)
			fields := make([]any, len(k.Type.Elem.Fields))
			for j, field := range k.Type.Elem.Fields {
				if fields[j] = r.decode(field.Type, item.get(field.Name)); field.Required && !item.get(field.Name).exists() {
					r.diags.Add(diag.BadExtension, item.place(), "%s is missing", field.Name)
				}
			}
			records = append(records, fields)
		}
		if records != nil {
			r.put(k, records, f.joints[i].get(k.Name))
		}
	}
}

// readFirstJoint reads OMI's first spelling, in which a node of its own joins two
// bodies, each axis is limited separately, and a later constraint overrides an earlier one.
func (r *nodeReader) readFirstJoint(o object) {
	r.only(o, "constraints", "nodeA", "nodeB")
	from, hasFrom := r.ref(o.get("nodeA"))
	to, hasTo := r.ref(o.get("nodeB"))
	if !hasFrom && o.get("nodeA").exists() || !hasTo && o.get("nodeB").exists() {
		return
	}
	limit := keys.JointLimits.Type.Elem
	var byAxis [6][]any
	for _, index := range o.get("constraints").items() {
		i, ok := r.index(index, len(r.omi.constraints), "constraints")
		if !ok {
			continue
		}
		c := r.omi.constraints[i]
		r.only(c, "linearAxes", "angularAxes", "lowerLimit", "upperLimit", "stiffness", "damping")
		low, high := r.number(&anyNumber, c.get("lowerLimit"), 0), r.number(&anyNumber, c.get("upperLimit"), 0)
		for kind, name := range []string{"linearAxes", "angularAxes"} {
			axes, _ := r.decode(limit.Fields[limit.Field(name)].Type, c.get(name)).([]any)
			for _, axis := range axes {
				fields := make([]any, len(limit.Fields))
				fields[limit.Field(name)], fields[limit.Field("min")], fields[limit.Field("max")] = []any{axis}, low, high
				fields[limit.Field("stiffness")], fields[limit.Field("damping")] = r.decode(&anyLength, c.get("stiffness")), r.number(&anyLength, c.get("damping"), 1)
				if low > high { // the axis is free
					fields = nil
				}
				byAxis[3*kind+int(axis.(int64))] = fields
			}
		}
	}
	limits := []any{}
	for _, fields := range slices.DeleteFunc(byAxis[:], func(fields []any) bool { return fields == nil }) {
		limits = append(limits, fields)
	}
	r.put(keys.JointLimits, limits, o)
	if hasFrom {
		r.put(keys.JointFrom, from, o)
	}
	if hasTo {
		r.put(keys.JointTo, to, o)
	}
}
