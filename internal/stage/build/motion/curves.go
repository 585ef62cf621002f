package motion

import (
	"errors"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/polyline"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// curves returns the curve of each entity that asks for one.
func (b *builder) curves() map[int32]*sceneconfig.Curve {
	var curves map[int32]*sceneconfig.Curve
	for i := range b.resolved.Entities {
		e := &b.resolved.Entities[i]
		if !e.Spec.Curve || e.Existence == resolve.ClientOnly {
			continue
		}
		if curves == nil {
			curves = map[int32]*sceneconfig.Curve{}
		}
		curves[int32(i)] = b.curve(e)
	}
	return curves
}

// curve returns nil after an error.
func (b *builder) curve(e *resolve.Entity) *sceneconfig.Curve {
	holder := b.linesOf(e.Node)
	if holder == graph.None {
		b.resolved.ReportSetting(b.diags, diag.BadCurve, e.Node, e.Spec.Settings.Get(keys.Curve), "the node has no lines").
			Fix("in Blender, export with Loose Edges (under Mesh), from a curve that has no bevel")
		return nil
	}
	n := &b.nodes[holder]
	lines, err := n.Source.MeshLines(int(n.Raw().Mesh))
	if err != nil {
		graph.Report(n.Source.Path, err, n.Path, b.diags)
		return nil
	}
	if b.keys.take(int64(len(lines.Segments))) != nil {
		b.resolved.ReportNode(b.diags, diag.TooLarge, e.Node,
			"the curves and the clips have over %d points and keys, with those of each instance", MaxKeys).
			Fix("lower the resolution of the curves")
		return nil
	}
	line, fault, err := polyline.Order(lines.Vertices, lines.Segments)
	if err != nil {
		b.reportLines(e.Node, n.World.Apply(vec.From32(fault)), err)
		return nil
	}

	intoEntity := n.World.Within(frameOf(&b.nodes[e.Node]))
	for i, point := range line.Points {
		placed := withoutNoise(intoEntity.Apply(vec.From32(point)))
		if !placed.Fits32() {
			b.resolved.ReportNode(b.diags, diag.BadTransform, e.Node, "the curve is too large")
			return nil
		}
		line.Points[i] = placed.To32()
	}
	return &sceneconfig.Curve{Points: line.Points, Closed: line.Closed}
}

// linesOf returns the node that has an entity's lines, or graph.None. An optimiser may have moved them to an unnamed child.
func (b *builder) linesOf(node int32) int32 {
	hasLines := func(n *graph.Node) bool { return n.Source.HasLines(int(n.Raw().Mesh)) }
	if hasLines(&b.nodes[node]) {
		return node
	}
	for child := range b.resolved.Graph.Children(node) {
		if n := &b.nodes[child]; n.Name() == "" && hasLines(n) {
			return child
		}
	}
	return graph.None
}

func (b *builder) reportLines(node int32, at vec.V3, err error) {
	at = withoutNoise(at)
	switch {
	case errors.Is(err, polyline.ErrBranches):
		b.resolved.ReportNode(b.diags, diag.BadCurve, node, "the line branches at %.6g, %.6g, %.6g", at.X, at.Y, at.Z).
			Fix("delete the branch, or give it an object of its own")
	case errors.Is(err, polyline.ErrApart):
		b.resolved.ReportNode(b.diags, diag.BadCurve, node,
			"the line is in separate pieces, and another starts at %.6g, %.6g, %.6g", at.X, at.Y, at.Z).
			Fix("join the pieces, or give each an object of its own")
	default:
		b.resolved.ReportNode(b.diags, diag.BadCurve, node, "%v", err).Fix("give the curve two points that are apart")
	}
}
