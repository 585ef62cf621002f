package resolve

import (
	"math"
	"slices"
	"strings"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// addColliders gives entities the colliders of a range of nodes.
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
		e := &r.Entities[r.Owner[i]]
		spec := r.Spec(i)
		if spec.Main.Marked && !spec.Main.Off {
			r.addCollider(e, i, spec.Main, spec.Main.Request)
		} else if r.getsUnmarkedCollider(i) {
			r.addUnmarked(e, i)
		}
		for _, named := range spec.Named {
			r.addCollider(e, i, named, named.Request)
		}
	}
}

// addUnmarked adds the collider of a mesh that names none, unless the entity has a marked one in its place.
func (r *resolver) addUnmarked(e *Entity, i int32) {
	spec := r.Spec(i)
	if e.hasMarkedSolid {
		askedForEntity := spec.Entity || len(spec.Named) > 0 || spec.HasStandIn
		if e.Node == i && !askedForEntity {
			r.reportNode(diag.ReplacedMesh, i, "this mesh is only for show, because a node below it has a marked collider")
		} else if len(spec.Named) == 0 && !spec.HasStandIn { // a node's own colliders are meant for its mesh
			r.jobs.scratch = r.pieces(r.jobs.scratch[:0], i, spec.Main)
			for _, piece := range r.jobs.scratch {
				e.ForShow = append(e.ForShow, piece.Node)
			}
		}
		return
	}
	request := spec.Main.Request
	request.Type = r.authoredNodes[i].Unmarked.Type
	if request.Type == collider.TriangleMesh && e.Body == sceneconfig.Dynamic {
		request.Type = collider.Convex
	}
	r.addCollider(e, i, spec.Main, request)
}

func (r *resolver) addCollider(e *Entity, i int32, spec *ColliderSpec, request collider.Request) {
	own := r.Spec(i)
	c := Collider{
		Spec:     spec,
		Node:     i,
		Frame:    i,
		Filter:   firstIndex(spec.Published.Filter, own.Filter, e.Spec.Filter),
		Material: firstIndex(spec.Published.Material, own.Material, e.Spec.Material),
	}
	r.checkCapsule(i, spec, &request)
	pieces, ok := r.collidingPieces(i, spec, &request)
	if !ok {
		return
	}
	if len(pieces) == 1 && r.fitsInOwnSpace(&pieces[0], i, &request) {
		c.Frame = pieces[0].Node
		pieces[0].Transform = vec.Identity
	}
	r.checkQuantized(i, spec, &request)
	if request.Type.Searches() {
		r.addSearchLimits(&request, e, &c)
	}
	c.Job = r.jobs.add(pieces, request)
	e.Colliders = append(e.Colliders, c)
	e.HasClientCollider = e.HasClientCollider || spec.Existence == ClientOnly
}

// collidingPieces returns the meshes of a collider, and whether there is to be one. The list is scratch.
func (r *resolver) collidingPieces(i int32, spec *ColliderSpec, request *collider.Request) (_ []Piece, ok bool) {
	surfaces := &r.declared.Surfaces
	// A primitive with all its dimensions still takes its material from the node's mesh.
	needsMaterial := surfaces.AnyMaterial && r.authored.HasMesh(i)
	if !request.NeedsMesh() && !needsMaterial {
		return nil, true
	}
	r.jobs.scratch = r.pieces(r.jobs.scratch[:0], i, spec)
	if len(r.jobs.scratch) == 0 {
		r.reportNoMesh(i, spec, request)
		return nil, isPrimitive(request.Type) // a primitive goes on with its default dimensions
	}
	pieces := r.jobs.scratch
	if surfaces.AnyPassable {
		pieces = slices.DeleteFunc(pieces, func(p Piece) bool { return surfaces.IsPassable(p.Source, p.Mesh()) })
	}
	if len(pieces) > 0 || !request.NeedsMesh() {
		return pieces, true
	}
	if asked := spec.Settings.Get(keys.ColliderType); asked != nil && asked.Direct() {
		r.reportSetting(diag.NoEffect, i, asked, "%s does nothing: every face of the mesh has a surface that does not collide", asked.Path()).
			Fix("remove it, or give the mesh another material")
	}
	return nil, false
}

// fitsInOwnSpace reports whether an adopted mesh gives the same shape when it is
// fitted in its own space as in that of node i. Every node that uses the mesh then shares one fit.
func (r *resolver) fitsInOwnSpace(piece *Piece, i int32, request *collider.Request) bool {
	isAdopted := piece.Node != i && r.authoredNodes[piece.Node].Adopted
	if !isAdopted || piece.skinned() || inNodeSpace(request) {
		return false
	}
	m := piece.Transform.M
	onlyScalesEvenly := m.X.X > 0 && m == vec.Diagonal(vec.One.Scale(m.X.X))
	return onlyScalesEvenly || request.Type == collider.TriangleMesh
}

// addSearchLimits gives a request what decompose and auto need. Other types go without, and so share more jobs.
func (r *resolver) addSearchLimits(request *collider.Request, e *Entity, c *Collider) {
	settings := c.Spec.Settings
	request.MaxParts = int(settings.Int(keys.MaxParts))
	request.AllowMesh = request.Type == collider.Auto && e.Body == sceneconfig.Static && !c.Spec.Published.Trigger
	request.Primitives = settings.Bool(keys.Primitives)
	request.BoxesOnly = request.Primitives && !scalesEvenly(&r.nodes[c.Frame].World.M)
	if settings.Get(keys.Sides) == nil {
		request.Sides = 0
	}
	metres, stretch := settings.Float(keys.Tolerance), r.Stretch(c.Frame)
	if metres > 0 && stretch > 0 {
		request.Tolerance = SharedTolerance(metres, stretch)
	}
}

// scalesEvenly reports whether a transform keeps a sphere round, to within what placing ignores.
func scalesEvenly(m *vec.M3) bool {
	stretch := m.Stretch()
	return math.Abs(m.Det()) >= (1-1e-5)*stretch*stretch*stretch
}

// SharedTolerance returns a tolerance in the space of a node that is stretched by so
// much. It is rounded down to four steps an octave, so that instances of about one
// size share a result.
func SharedTolerance(metres, stretch float64) float64 {
	const nudge = 1 + 1e-6 // keeps the rounding of a rotated node's scale from crossing a step
	fraction, exponent := math.Frexp(min(max(metres/stretch*nudge, 1e-30), 1e30))
	return math.Ldexp(math.Floor(fraction*8)/8, exponent)
}

func (r *resolver) checkCapsule(i int32, spec *ColliderSpec, request *collider.Request) {
	isPlainCapsule := request.Type == collider.Capsule && request.Taper == [2]float64{}
	if isPlainCapsule && request.Height != 0 && request.Height < 1.999*request.Radius {
		r.reportSetting(diag.NoEffect, i, spec.Settings.Get(keys.Height),
			"the capsule's height includes its caps, so it cannot be under twice the radius; it became a ball").
			Fix("add twice the radius to the height")
	}
}

// checkQuantized warns of typed dimensions on a node whose scale an optimiser has chosen.
func (r *resolver) checkQuantized(i int32, spec *ColliderSpec, request *collider.Request) {
	n := &r.nodes[i]
	if !inNodeSpace(request) || !n.HasMesh || !n.Source.Quantized(int(n.Raw().Mesh)) {
		return
	}
	if strongest := &spec.Settings[len(spec.Settings)-1]; !strongest.Imported() {
		r.reportNode(diag.QuantizedSize, i, "the collider has dimensions, and the node's mesh is quantized")
	}
}

func isPrimitive(t collider.Type) bool {
	kind := shapes.Of(t)
	return !kind.IsMesh() && !kind.RequestOnly
}

// reportNoMesh reports a fitted collider that has nothing to fit.
func (r *resolver) reportNoMesh(i int32, spec *ColliderSpec, request *collider.Request) {
	n := &r.nodes[i]
	setting := spec.Settings.Get(keys.ColliderType)
	if setting == nil {
		setting = &spec.Settings[0]
	}
	switch {
	case shapes.Of(request.Type).Has(shapes.Radius):
		// A box on an empty is sized by its scale. A round shape's proportions are not what the editor draws.
		if request.NeedsMesh() && !r.Flawed(i) {
			r.reportSetting(diag.DefaultSize, i, setting,
				"there is no unmarked mesh at or below the node, so its %s has the default size", request.Type).
				Fix("give it %s, or put an unmarked mesh below it", missingDimensions(spec, request))
		}
	case isPrimitive(request.Type):
		hasChildren := n.End > i+1
		if hasChildren && !inNodeSpace(request) {
			r.reportSetting(diag.DefaultSize, i, setting,
				"there is no unmarked mesh at or below the node, so its %s has the default size", request.Type)
		}
	case n.Raw().Mesh >= 0 || spec.hasSource():
		r.reportNode(diag.EmptyMesh, i, "the mesh has no triangles, so it gives no collider")
	case !setting.Broad():
		article := "a"
		if request.Type == collider.Auto {
			article = "an"
		}
		r.reportSetting(diag.NoMesh, i, setting,
			"%s %s collider needs a mesh, and there is no unmarked one at or below the node", article, request.Type)
	}
}

// missingDimensions names the keys that a round primitive would take from a mesh.
func missingDimensions(spec *ColliderSpec, request *collider.Request) string {
	var missing []string
	if request.Radius == 0 && request.Taper == [2]float64{} {
		missing = append(missing, keys.Radius.Spell(spec.Name))
	}
	if request.Height == 0 && shapes.Of(request.Type).Has(shapes.Height) {
		missing = append(missing, keys.Height.Spell(spec.Name))
	}
	return strings.Join(missing, " and ")
}

func firstIndex(indexes ...sceneconfig.Index) sceneconfig.Index {
	for _, i := range indexes {
		if i != sceneconfig.None {
			return i
		}
	}
	return sceneconfig.None
}
