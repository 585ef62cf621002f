package resolve

import (
	"math"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

func (r *resolver) addColliders(entities []Entity, lo, hi int32) {
	// Most entities have one collider, so each starts with room for one in a shared block.
	block := make([]Collider, len(entities))
	for e := range entities {
		entities[e].Colliders = block[e : e : e+1]
	}
	for i := lo; i < hi; i++ {
		if r.Owner[i] < 0 {
			continue
		}
		spec, e := r.Spec(i), &r.Entities[r.Owner[i]]
		switch {
		case spec.Main.Marked:
			if spec.Main.Type != "none" {
				r.addCollider(e, i, spec.Main, spec.Main.Request)
			}
		case !r.hasUnmarkedMesh(i) || r.UnmarkedAt(i) == "none":
		case !e.ownsSolid:
			r.addCollider(e, i, spec.Main, r.unmarkedRequest(e, i))
		case e.Node == i && !spec.Entity && len(spec.Named) == 0 && !spec.HasStandIn:
			r.diags.Add(diag.ReplacedMesh, r.nodes[i].Place(), "this mesh is only for show, because a node below it has a marked collider").On(r.nodes[i].Path)
		}
		for _, c := range spec.Named {
			r.addCollider(e, i, c, c.Request)
		}
	}
}

func (r *resolver) unmarkedRequest(e *Entity, i int32) collider.Request {
	request := r.Spec(i).Main.Request
	request.Type = shapeTypes[r.UnmarkedAt(i)]
	if request.Type == collider.TriangleMesh && e.Body == sceneconfig.Dynamic {
		request.Type = collider.Convex
	}
	return request
}

func (r *resolver) addCollider(e *Entity, i int32, spec *ColliderSpec, request collider.Request) {
	own := r.Spec(i)
	c := Collider{
		Spec: spec, Node: i, Frame: i,
		Filter:   firstIndex(spec.Published.Filter, own.Filter, e.Spec.Filter),
		Material: firstIndex(spec.Published.Material, own.Material, e.Spec.Material),
	}
	if request.Type == collider.Capsule && request.Height != 0 && request.Height < 1.999*request.Radius && request.Taper == [2]float64{} {
		r.diags.Add(diag.NoEffect, r.Place(i, spec.Settings.Get(keys.Height)), "the capsule's height includes its caps, so it cannot be under twice the radius; it became a ball").
			On(r.nodes[i].Path).Fix("add twice the radius to the height")
	}
	var pieces []Piece
	if request.NeedsMesh() {
		pieces = r.pieces(r.jobs.scratch[:0], i, spec)
		r.jobs.scratch = pieces
		if len(pieces) == 0 && !r.checkNoMesh(i, spec, request) {
			return
		}
	}
	// An adopted mesh is fitted in its own space where that gives the same shape,
	// so that every node that uses the mesh shares one fit.
	if len(pieces) == 1 && pieces[0].Node != i && r.Adopted[pieces[0].Node] && !pieces[0].skinned() && !inNodeSpace(request) && sameFit(pieces[0].Transform, request) {
		c.Frame, pieces[0].Transform = pieces[0].Node, vec.Identity
	}
	if n := &r.nodes[i]; inNodeSpace(request) && n.HasMesh && n.Source.Quantized(int(n.Raw().Mesh)) && spec.Settings[len(spec.Settings)-1].Origin.Layer > keys.FromExtension {
		r.diags.Add(diag.QuantizedSize, n.Place(), "the collider has dimensions, and the node's mesh is quantized").On(n.Path)
	}
	if request.Type.Searches() {
		r.aim(&request, e, &c)
	}
	c.Job = r.jobs.add(pieces, request)
	e.Colliders = append(e.Colliders, c)
}

// aim gives a request what decompose and auto need. Other types go without, and so share more jobs.
func (r *resolver) aim(request *collider.Request, e *Entity, c *Collider) {
	settings := c.Spec.Settings
	request.MaxParts = int(settings.Int(keys.MaxParts))
	request.AllowMesh = request.Type == collider.Auto && e.Body == sceneconfig.Static && !c.Spec.Published.Trigger
	if settings.Get(keys.Sides) == nil {
		request.Sides = 0
	}
	if metres, stretch := settings.Float(keys.Tolerance), r.Stretch(c.Frame); metres > 0 && stretch > 0 {
		// Rounding down to four steps an octave lets instances of about one size share a job.
		// The nudge keeps the rounding of a rotated node's scale from crossing a step.
		fraction, exponent := math.Frexp(min(max(metres/stretch*(1+1e-6), 1e-30), 1e30))
		request.Tolerance = math.Ldexp(math.Floor(fraction*8)/8, exponent)
	}
}

// Stretch returns the largest scale of a node's axes in the world.
func (s *Scene) Stretch(node int32) float64 {
	m := &s.Graph.Nodes[node].World.M
	return max(m.X.Len(), m.Y.Len(), m.Z.Len())
}

// sameFit reports whether fitting and then applying t equals applying t and then fitting.
func sameFit(t vec.Affine, request collider.Request) bool {
	return request.Type == collider.TriangleMesh || t.M.X.X > 0 && t.M == vec.Diagonal(vec.One.Scale(t.M.X.X))
}

// checkNoMesh reports a fitted collider that has nothing to fit. A primitive
// goes on with its default dimensions.
func (r *resolver) checkNoMesh(i int32, spec *ColliderSpec, request collider.Request) (usable bool) {
	n := &r.nodes[i]
	setting := spec.Settings.Get(keys.ColliderType)
	if setting == nil {
		setting = &spec.Settings[0]
	}
	article := "a "
	if request.Type == collider.Auto {
		article = "an "
	}
	primitive := request.Type != collider.Convex && request.Type != collider.TriangleMesh && !request.Type.Searches()
	switch {
	case primitive && !inNodeSpace(request) && n.End > i+1:
		r.diags.Add(diag.DefaultSize, r.Place(i, setting), "there is no unmarked mesh at or below the node, so its %s has the default size", spec.Type).On(n.Path)
	case primitive:
	case n.Raw().Mesh >= 0 || spec.SourceNode >= 0 || spec.SourceMesh >= 0:
		r.diags.Add(diag.EmptyMesh, n.Place(), "the mesh has no triangles, so it gives no collider").On(n.Path)
	case setting.Origin.Layer != keys.FromRule: // a glob may well catch empties
		r.diags.Add(diag.NoMesh, r.Place(i, setting), "%s collider needs a mesh, and there is no unmarked one at or below the node", article+spec.Type).On(n.Path)
	}
	return primitive
}

func firstIndex(indexes ...sceneconfig.Index) sceneconfig.Index {
	for _, i := range indexes {
		if i != sceneconfig.None {
			return i
		}
	}
	return sceneconfig.None
}
