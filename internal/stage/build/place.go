package build

import (
	"errors"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Entity is an entity with its shapes, before it has an ID.
type Entity struct {
	Position [3]float32
	Rotation [4]float32
	Scale    [3]float32
	Body     *sceneconfig.Body
	Parts    []collider.Part
	// From has, for each part, the collider that it belongs to.
	From []*resolve.Collider
}

// Pose returns the transform from the entity's unscaled space to the world.
func (e *Entity) Pose() vec.Affine {
	return vec.TRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation), vec.One)
}

// placer places the colliders of a range of entities.
type placer struct {
	*collider.Placer
	scene *resolve.Scene
	fits  []Fit
	diags diag.List
	parts []collider.Part
	from  []*resolve.Collider
	solid []collider.Part
}

// Place gives every entity its pose, its shapes and its body.
func Place(scene *resolve.Scene, fits []Fit, workers *parallel.Workers, diags *diag.List) []Entity {
	out, shared := make([]Entity, len(scene.Entities)), &collider.Placer{}
	for _, found := range parallel.Chunks(workers, len(out), func(lo, hi int) diag.List {
		count := 0
		for _, e := range scene.Entities[lo:hi] {
			count += len(e.Colliders)
		}
		p := placer{Placer: shared, scene: scene, fits: fits, parts: make([]collider.Part, 0, count), from: make([]*resolve.Collider, 0, count)}
		for i := lo; i < hi; i++ {
			p.entity(&scene.Entities[i], &out[i])
		}
		return p.diags
	}) {
		diags.Join(found)
	}
	return out
}

func (p *placer) entity(e *resolve.Entity, out *Entity) {
	n := &p.scene.Graph.Nodes[e.Node]
	frame := vec.Affine{T: n.World.T}
	scale := frame.M.SetRotationOf(&n.World.M)
	if !n.World.T.Fits32() || !scale.Fits32() {
		p.diags.Add(diag.BadTransform, n.Place(), "the node's world transform is too large").On(n.Path)
		return
	}
	n.World.T.Put32(&out.Position)
	frame.M.Quat().Put32(&out.Rotation)
	scale.Put32(&out.Scale)
	first := len(p.parts)
	for i := range e.Colliders {
		p.collider(&e.Colliders[i], &frame)
	}
	out.Parts, out.From = p.parts[first:len(p.parts):len(p.parts)], p.from[first:len(p.from):len(p.from)]
	if e.Body != sceneconfig.Static {
		out.Body = p.body(e, out, n.World.Within(frame))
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

func (p *placer) collider(c *resolve.Collider, frame *vec.Affine) {
	n, fit := &p.scene.Graph.Nodes[c.Node], &p.fits[c.Job]
	first, err := len(p.parts), fit.Err
	if err == nil {
		var within vec.Affine
		within.SetWithin(&p.scene.Graph.Nodes[c.Frame].World, frame)
		p.parts, err = p.Place(p.parts, fit.Collider, within.Columns())
	}
	switch {
	case fit.Unread != nil:
		graph.Report(fit.Unread.Path, err, p.scene.Graph.Nodes[p.scene.Jobs[c.Job].Pieces[0].Node].Path, &p.diags)
	case err == nil:
	case errors.Is(err, collider.ErrEmpty):
		p.diags.Add(diag.EmptyMesh, n.Place(), "the mesh has no surface, so it gives no collider").On(n.Path)
	default:
		p.diags.Add(diag.BadShape, n.Place(), "%v", err).On(n.Path)
	}
	if err != nil {
		return
	}
	thickened := 0.0
	for i := first; i < len(p.parts); i++ {
		part := &p.parts[i]
		p.from, thickened = append(p.from, c), max(thickened, part.Thickened)
		if !fits32(vec.From64(part.Position), vec.From64(part.Scale), vec.From32(part.Shape.Size), vec.V3{X: float64(part.Shape.Radius), Y: float64(part.Shape.Height)}) {
			p.diags.Add(diag.BadTransform, n.Place(), "the collider is too large or too far away").On(n.Path)
		}
	}
	if thickened > 0 && !p.scene.Jobs[c.Job].Request.Type.Searches() {
		p.diags.Add(diag.FlatHull, n.Place(), "the shape is flat, so it was made %.3g cm thick", thickened*100).On(n.Path)
	}
	p.checkFit(c, fit)
}
