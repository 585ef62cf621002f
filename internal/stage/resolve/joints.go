package resolve

import (
	"cmp"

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
	Node      int32
	Joined    [2]int32 // indexes in Entities, or graph.None for the world
	Published sceneconfig.Joint
	// Mirrored says that the node is, so that the frames' X axes are the reverse of those that the limits mean.
	Mirrored bool
}

func (r *resolver) addJoint(i int32) {
	ends, ok := r.jointEnds(i)
	if !ok {
		return
	}
	n, settings := &r.nodes[i], r.Spec(i).Settings
	j := Joint{Node: i, Joined: [2]int32{r.bodyAbove(ends[0]), r.bodyAbove(ends[1])}, Mirrored: n.World.M.Det() < 0}
	if !r.checkJoined(&j) {
		return
	}
	plain := settings.Plain(keys.Joint, false)
	for _, k := range []*keys.Key{keys.JointType, keys.JointAxis, keys.JointFrom, keys.JointTo, keys.JointPivot} {
		delete(plain, k.Name) // these are not published as they stand
	}
	project.Fill(&j.Published, plain)
	j.Published.Path = n.Path
	r.checkLimits(&j)
	j.Published.Limits = withTypeLimits(settings, splitLimits(j.Published.Limits))
	for d := range j.Published.Drives {
		drive := &j.Published.Drives[d]
		drive.Mode = cmp.Or(drive.Mode, "force")
	}

	pivots := [2]int32{i, i}
	if settings.Word(keys.JointPivot) == "separate" && ends[1] != graph.None {
		pivots[1] = ends[1]
	}
	for side, pivot := range pivots {
		j.Published.Frames[side], ok = r.jointFrame(pivot, j.Joined[side])
		if !ok {
			return
		}
	}
	r.Joints = append(r.Joints, j)
}

// jointEnds returns the two nodes that the joint at node i names. The second may be graph.None, for the world.
func (r *resolver) jointEnds(i int32) (ends [2]int32, ok bool) {
	ends = [2]int32{i, graph.None}
	for side, k := range [2]*keys.Key{keys.JointFrom, keys.JointTo} {
		s := r.Spec(i).Settings.Get(k)
		if s == nil || isNoRef(s.Value) {
			continue
		}
		end, found := r.lookup(i, s, s.Value.(value.Ref), r.diags)
		if !found {
			return ends, false
		}
		if r.Owner[end] == LeftOut {
			r.reportSetting(diag.NoEffect, i, s, "the joint was left out, as %q is", r.nodes[end].Path)
			return ends, false
		}
		ends[side] = end
	}
	return ends, true
}

// bodyAbove returns the entity that carries a node: the nearest with a body of
// its own, else the nearest, else graph.None.
func (r *resolver) bodyAbove(node int32) int32 {
	if node == graph.None {
		return graph.None
	}
	followsParent := func(e *Entity) bool { return e.Spec.Body == "" && e.Body != sceneconfig.Static }
	e := r.Owner[node]
	for e != graph.None && followsParent(&r.Entities[e]) {
		e = r.Entities[e].Parent
	}
	return e
}

// checkJoined reports whether a joint has two bodies that the server can join.
func (r *resolver) checkJoined(j *Joint) bool {
	if j.Joined[0] == j.Joined[1] {
		r.reportNode(diag.NoEffect, j.Node, "the joint was left out, because both of its ends are on the same body or on none").
			Fix("set joint.to to a node of another body")
		return false
	}
	for _, e := range j.Joined {
		if e != graph.None && r.Entities[e].Existence == ClientOnly {
			r.reportNode(diag.NoEffect, j.Node, "the joint was left out, because one of its bodies exists only on clients")
			return false
		}
	}
	return true
}

// jointFrame returns a node's pose in the space of an entity, or of the world.
func (r *resolver) jointFrame(pivot, entity int32) (sceneconfig.Frame, bool) {
	frame := rigid(r.nodes[pivot].World)
	if entity != graph.None {
		frame = frame.Within(rigid(r.nodes[r.Entities[entity].Node].World))
	}
	if !frame.T.Fits32() || !frame.M.X.Fits32() {
		r.reportNode(diag.BadTransform, pivot, "the joint's frame is too far away")
		return sceneconfig.Frame{}, false
	}
	return sceneconfig.Frame{Position: frame.T.Denoised().To32(), Rotation: frame.M.Quat().To32()}, true
}

func rigid(a vec.Affine) vec.Affine {
	a.M, _ = a.M.Decompose()
	return a
}

func (r *resolver) checkLimits(j *Joint) {
	at := r.Spec(j.Node).Settings.Get(keys.JointLimits)
	for l, limit := range j.Published.Limits {
		switch {
		case len(limit.LinearAxes)+len(limit.AngularAxes) == 0:
			r.reportSetting(diag.BadValue, j.Node, at, "limit %d of the joint names no axis", l).
				Fix("give it `linearAxes` or `angularAxes`, as in `angularAxes: [0, 2]` for X and Z")
		case limit.Min != nil && limit.Max != nil && *limit.Min > *limit.Max:
			r.reportSetting(diag.BadValue, j.Node, at, "limit %d of the joint has a min above its max", l).
				Fix("swap them: `min: %g, max: %g`", *limit.Max, *limit.Min)
		}
	}
}

// splitLimits makes two of each limit on both kinds of axis, which OMI allows.
func splitLimits(limits []sceneconfig.Limit) []sceneconfig.Limit {
	for l, limit := range limits {
		if len(limit.LinearAxes) > 0 && len(limit.AngularAxes) > 0 {
			limits[l].AngularAxes = nil
			limit.LinearAxes = nil
			limits = append(limits, limit)
		}
	}
	return limits
}
