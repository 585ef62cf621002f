package build

import (
	"errors"
	"iter"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Entity is the pose, the shapes and the body of an entity.
type Entity struct {
	Position [3]float32
	Rotation [4]float32
	Scale    [3]float32
	Body     *sceneconfig.Body
	Parts    []collider.Part
	// From has, for each part, the collider that it belongs to, with the material of its surface.
	From []*resolve.Collider
}

// Pose returns the transform from the entity's unscaled space to the world.
func (e *Entity) Pose() vec.Affine {
	return vec.TRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation), vec.One)
}

// Colliders visits each collider of the entity with its parts.
func (e *Entity) Colliders() iter.Seq2[*resolve.Collider, []collider.Part] {
	return func(yield func(*resolve.Collider, []collider.Part) bool) {
		for start, end := 0, 0; start < len(e.From); start = end {
			for end < len(e.From) && e.From[end] == e.From[start] {
				end++
			}
			if !yield(e.From[start], e.Parts[start:end]) {
				return
			}
		}
	}
}

// placer places the colliders of a range of entities.
type placer struct {
	shapes   *collider.Placer
	resolved *resolve.Scene
	fits     []Fit
	diags    diag.List

	// The entities' lists are stretches of these.
	parts []collider.Part
	from  []*resolve.Collider
	solid []collider.Part // scratch, for mass
}

// place gives the entities from first on their poses, their shapes and their bodies.
func place(scene *Scene, resolved *resolve.Scene, first int, workers *parallel.Workers, diags *diag.List) {
	in, out := resolved.Entities[first:], scene.Entities[first:]
	shapes := &collider.Placer{}
	problems := parallel.Chunks(workers, len(in), func(lo, hi int) diag.List {
		count := 0
		for i := lo; i < hi; i++ {
			count += len(in[i].Colliders)
		}
		p := placer{
			shapes:   shapes,
			resolved: resolved,
			fits:     scene.Fits,
			parts:    make([]collider.Part, 0, count),
			from:     make([]*resolve.Collider, 0, count),
		}
		for i := lo; i < hi; i++ {
			p.entity(&in[i], &out[i])
		}
		return p.diags
	})
	for _, found := range problems {
		diags.Join(found)
	}
}

func (p *placer) report(code *diag.Code, node int32, format string, args ...any) *diag.Diagnostic {
	return p.resolved.ReportNode(&p.diags, code, node, format, args...)
}

func (p *placer) entity(e *resolve.Entity, out *Entity) {
	world := &p.resolved.Graph.Nodes[e.Node].World
	frame := vec.Affine{T: world.T}
	scale := frame.M.SetRotationOf(&world.M)
	if !fits32(world.T, scale) {
		p.report(diag.BadTransform, e.Node, "the node's world transform is too large")
		return
	}
	world.T.Put32(&out.Position)
	frame.M.Quat().Put32(&out.Rotation)
	scale.Put32(&out.Scale)
	first := len(p.parts)
	for i := range e.Colliders {
		p.collider(&e.Colliders[i], &frame)
	}
	out.Parts = slices.Clip(p.parts[first:])
	out.From = slices.Clip(p.from[first:])
	if e.Body != sceneconfig.Static {
		out.Body = p.body(e, out, world.Within(frame))
	}
}

// fits32 reports whether every component is a finite float32.
func fits32(vectors ...vec.V3) bool {
	for _, v := range vectors {
		if !v.Fits32() {
			return false
		}
	}
	return true
}

// collider appends the parts of a collider, in the frame of its entity.
func (p *placer) collider(c *resolve.Collider, frame *vec.Affine) {
	fit, first := &p.fits[c.Job], len(p.parts)
	err := fit.Err
	if err == nil {
		var within vec.Affine
		within.SetWithin(&p.resolved.Graph.Nodes[c.Frame].World, frame)
		p.parts, err = p.shapes.Place(p.parts, fit.Collider, within.Columns())
	}
	if err != nil {
		p.reportFailure(c, fit, err)
		return
	}
	if fit.Surface.Material != sceneconfig.None && !c.Spec.NamesMaterial() {
		c = new(*c)
		c.Material = fit.Surface.Material
	}
	thickened := 0.0
	for i := first; i < len(p.parts); i++ {
		part := &p.parts[i]
		p.from = append(p.from, c)
		thickened = max(thickened, part.Thickened)
		round := vec.V3{X: float64(part.Shape.Radius), Y: float64(part.Shape.Height)}
		if !fits32(vec.From64(part.Position), vec.From64(part.Scale), vec.From32(part.Shape.Size), round) {
			p.report(diag.BadTransform, c.Node, "the collider is too large or too far away")
		}
	}
	if thickened > 0 && !p.resolved.Jobs[c.Job].Request.Type.Searches() {
		p.report(diag.FlatHull, c.Node, "the shape is flat, so it was made %.3g cm thick", thickened*100)
	}
	p.checkFit(c, fit, p.parts[first:])
}

func (p *placer) reportFailure(c *resolve.Collider, fit *Fit, err error) {
	switch {
	case fit.Unread != nil:
		firstUser := p.resolved.Jobs[c.Job].Pieces[0].Node
		graph.Report(fit.Unread.Path, err, p.resolved.Graph.Nodes[firstUser].Path, &p.diags)
	case errors.Is(err, collider.ErrEmpty):
		p.report(diag.EmptyMesh, c.Node, "the mesh has no surface, so it gives no collider")
	default:
		p.report(diag.BadShape, c.Node, "%v", err)
	}
}
