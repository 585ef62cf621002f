package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// Joint is a joint whose entities have no IDs yet.
type Joint struct {
	sceneconfig.Joint
	Node   int32
	Joined [2]int32 // indexes in Entities, or graph.None for the world
}

func (r *resolver) addJoint(i int32) {
	settings, n := r.Settings(i), &r.nodes[i]
	ends := [2]int32{i, graph.None}
	for side, k := range []*keys.Key{keys.JointFrom, keys.JointTo} {
		s := settings.Get(k)
		if s == nil || s.Value.(value.Ref).Target == "" {
			continue
		}
		var ok bool
		if ends[side], ok = r.lookup(i, s, s.Value.(value.Ref), r.diags); !ok {
			return
		}
		if r.Owner[ends[side]] == Hidden {
			r.diags.Add(diag.NoEffect, r.Place(i, s), "the joint was left out, as %q is", r.nodes[ends[side]].Path).On(n.Path)
			return
		}
	}
	j := Joint{Node: i, Joined: [2]int32{r.bodyAbove(ends[0]), r.bodyAbove(ends[1])}}
	if j.Joined[0] == j.Joined[1] {
		r.diags.Add(diag.NoEffect, n.Place(), "the joint was left out, because both of its ends are on the same body or on none").On(n.Path).Fix("set joint.to to a node of another body")
		return
	}
	if slices.ContainsFunc(j.Joined[:], func(e int32) bool { return e != graph.None && r.Entities[e].ClientOnly }) {
		r.diags.Add(diag.NoEffect, n.Place(), "the joint was left out, because one of its bodies exists only on clients").On(n.Path)
		return
	}
	plain := settings.Plain(keys.Joint, false)
	project.Fill(&j.Joint, map[string]any{"limits": plain["limits"], "drives": plain["drives"], "collide": plain["collide"]})
	j.Path = n.Path
	r.checkLimits(i, &j.Joint)
	pivots := [2]int32{i, i}
	if settings.Word(keys.JointPivot) == "separate" && ends[1] != graph.None {
		pivots[1] = ends[1]
	}
	for side, pivot := range pivots {
		frame := rigid(r.nodes[pivot].World)
		if e := j.Joined[side]; e != graph.None {
			frame = frame.Within(rigid(r.nodes[r.Entities[e].Node].World))
		}
		if !frame.T.Fits32() || !frame.M.X.Fits32() {
			r.diags.Add(diag.BadTransform, r.nodes[pivot].Place(), "the joint's frame is too far away").On(r.nodes[pivot].Path)
			return
		}
		j.Frames[side] = sceneconfig.Frame{Position: frame.T.Denoised().To32(), Rotation: frame.M.Quat().To32()}
	}
	if n.World.M.Det() < 0 {
		MirrorLimits(&j.Joint)
	}
	r.Joints = append(r.Joints, j)
}

func rigid(a vec.Affine) vec.Affine {
	a.M, _ = a.M.Decompose()
	return a
}

// bodyAbove returns the entity that carries a node: the nearest with a body of
// its own, else the nearest, else graph.None.
func (r *resolver) bodyAbove(node int32) int32 {
	if node == graph.None {
		return graph.None
	}
	e := r.Owner[node]
	for e != graph.None && r.Entities[e].Spec.Body == "" && r.Entities[e].Body != sceneconfig.Static {
		e = r.Entities[e].Parent
	}
	return e
}

func (r *resolver) checkLimits(i int32, j *sceneconfig.Joint) {
	for d := range j.Drives {
		if j.Drives[d].Mode == "" {
			j.Drives[d].Mode = "force"
		}
	}
	for l, limit := range j.Limits {
		problem := ""
		switch {
		case len(limit.LinearAxes)+len(limit.AngularAxes) == 0:
			problem = "names no axis"
		case limit.Min != nil && limit.Max != nil && *limit.Min > *limit.Max:
			problem = "has a min above its max"
		default:
			continue
		}
		r.diags.Add(diag.BadValue, r.Place(i, r.Settings(i).Get(keys.JointLimits)), "limit %d of the joint %s", l, problem).On(r.nodes[i].Path)
	}
	// A limit on both kinds of axis, which OMI allows, is published as two.
	for l := range len(j.Limits) {
		if limit := j.Limits[l]; len(limit.LinearAxes) > 0 && len(limit.AngularAxes) > 0 {
			j.Limits[l].AngularAxes, limit.LinearAxes = nil, nil
			j.Limits = append(j.Limits, limit)
		}
	}
}

// MirrorLimits makes a joint's limits and drives right for frames whose X axis
// has been reversed: moves along X, and turns about Y and Z, change sign.
func MirrorLimits(j *sceneconfig.Joint) {
	negated := func(x *float32) *float32 {
		if x == nil {
			return nil
		}
		return new(0 - *x)
	}
	for i := range j.Limits {
		if l := &j.Limits[i]; len(l.LinearAxes) == 1 && l.LinearAxes[0] == 0 || len(l.AngularAxes) == 1 && l.AngularAxes[0] != 0 {
			l.Min, l.Max = negated(l.Max), negated(l.Min)
		}
	}
	for i := range j.Drives {
		if d := &j.Drives[i]; (d.Type == "linear") == (d.Axis == 0) {
			d.PositionTarget, d.VelocityTarget = 0-d.PositionTarget, 0-d.VelocityTarget
		}
	}
}
