package cook

import (
	"cmp"
	"slices"
	"sync"

	"ksbuild/collider"
	"ksbuild/internal/geom/join"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// mostJoinedAsAuthored is the size of mesh from which the simplified one is joined in its place.
// Such a mesh is sculpted and no kit piece, and preparing it for every edit near it would be slow.
const mostJoinedAsAuthored = 20_000

// kind is equal for the parts that may be joined, since one collider can stand for them.
type kind struct {
	filter        sceneconfig.Index
	contactOffset float32
	query         bool
	// owner is the entity if the game handles it, whose meshes then join only each other. Else it is graph.None.
	owner int32
	// secret keeps a server-only collider apart from those that a scene for clients has.
	secret bool
}

// piece is a part that may be joined.
type piece struct {
	ref   partRef
	pose  vec.Affine
	shape *pieceShape
}

// pieceShape is what pieces share.
type pieceShape struct {
	*join.Shape
	digest    func() [32]byte
	slots     []slot
	triangles int
}

type pieceShapeKey struct {
	order *order // for a triangle mesh
	shape collider.Shape
	scale [3]float64
}

// joinScenery replaces the static parts that meet at seams with one mesh for each group of them.
func (c *cooker) joinScenery(orders map[partRef]*order) {
	handled := c.handledByGame()
	var kinds []kind
	pieces := map[kind][]piece{}
	known := map[pieceShapeKey]*pieceShape{}
	for ref := range c.serverParts(0) {
		k, ok := c.kindOf(ref, orders[ref], handled[ref.entity])
		if !ok {
			continue
		}
		part, _ := c.part(ref)
		key := pieceShapeKey{orders[ref], part.Shape, part.Scale}
		if known[key] == nil {
			known[key] = c.newPieceShape(key)
		}
		if pieces[k] == nil {
			kinds = append(kinds, k)
		}
		pieces[k] = append(pieces[k], piece{ref, c.poseOf(ref), known[key]})
	}
	for _, k := range kinds {
		// IDs outlast a new export, where the order of nodes does not.
		slices.SortStableFunc(pieces[k], func(a, b piece) int { return cmp.Compare(c.idOf(a.ref), c.idOf(b.ref)) })
		c.joinPieces(pieces[k])
	}
}

func (c *cooker) idOf(ref partRef) uint32 { return c.Identity.IDs[ref.entity] }

// kindOf returns the kind of a part that may be joined. o is its order, if it has one.
func (c *cooker) kindOf(ref partRef, o *order, isHandled bool) (_ kind, ok bool) {
	part, from := c.part(ref)
	isStatic := c.Resolved.Entities[ref.entity].Body == sceneconfig.Static
	if !isStatic || !c.cooks(from) || from.Spec.Name != "" {
		return kind{}, false
	}
	hasClientScene := c.Authored.Declared.Project.Settings.Bool(keys.ClientScene)
	isSecret := hasClientScene && from.Spec.Existence == resolve.ServerOnly
	isHandled = isHandled || isSecret
	k := kind{from.Filter, from.Spec.Published.ContactOffset, from.Spec.Published.Query, graph.None, isSecret}
	if isHandled {
		k.owner = ref.entity
	}
	switch part.Shape.Type {
	case collider.TriangleMesh:
		return k, o.cooked.Fields == nil && o.cooked.Refusal == ""
	case collider.Box, collider.Convex:
		isWhole := len(c.Built.Fits[from.Job].Collider.Parts) == 1
		return k, isWhole && !isHandled
	}
	return kind{}, false
}

// handledByGame marks the entities that a game may move or remove, or that lie below one.
func (c *cooker) handledByGame() []bool {
	entities := c.Resolved.Entities
	handled := make([]bool, len(entities))
	for _, e := range c.Resolved.Targets {
		handled[e] = true
	}
	for _, joint := range c.Resolved.Joints {
		for _, e := range joint.Joined {
			if e != graph.None {
				handled[e] = true
			}
		}
	}
	isSynced := func(s keys.Setting) bool { return s.Key.In(keys.Network) && s.Key != keys.Permanent }
	for i := range entities {
		e, spec := &entities[i], entities[i].Spec
		isNamed := spec.ID != 0 || spec.Prefab != 0 || c.Resolved.IsPrefab || e.HasSkeleton
		acts := spec.Scripts != nil || spec.Gravity || spec.Overrides || spec.Settings.Int(keys.FracturePieces) > 0
		isBelowOne := e.Parent != graph.None && handled[e.Parent]
		handled[i] = handled[i] || isNamed || acts || isBelowOne || e.Body != sceneconfig.Static ||
			slices.ContainsFunc(spec.Settings, isSynced)
	}
	return handled
}

func (c *cooker) newPieceShape(key pieceShapeKey) *pieceShape {
	scale := scaling(key.scale)
	if key.order != nil {
		return c.meshShape(key.order, scale)
	}
	mesh := key.shape.Mesh
	if mesh == nil {
		mesh = new(collider.Mesh)
		mesh.Vertices, mesh.Triangles = shapes.Of(key.shape.Type).Surface(shapes.Lengths{Size: key.shape.Size})
	}
	solid := toSurface(mesh, nil).Transformed(scale).Welded()
	source := join.SourceOf(solid)
	source.Solid = true
	return &pieceShape{
		Shape:     join.NewShape(source, c.tolerance),
		digest:    sync.OnceValue(func() [32]byte { return cacheKey("solid", digestOf(solid)) }),
		slots:     []slot{{material: sceneconfig.None}},
		triangles: len(solid.Triangles),
	}
}

func (c *cooker) meshShape(o *order, scale vec.Affine) *pieceShape {
	lo, hi := o.bounds()
	source := join.Source{Lo: scale.Apply(lo), Hi: scale.Apply(hi)}
	source.Load = func() (*surface.Mesh, float64) { return o.key.recipe.mend(o.source.Transformed(scale)) }
	triangles := len(o.source.Triangles)
	var cookedFor frame
	if triangles > mostJoinedAsAuthored {
		toScaled := scale
		if o.cooked.Framed {
			toScaled = vec.Affine{M: o.frame.Upright.Transpose()}
		}
		source.Load = func() (*surface.Mesh, float64) { return o.cooked.Mesh.Transformed(toScaled), o.cooked.Error }
		triangles = len(o.cooked.Mesh.Triangles)
		cookedFor = o.frame
	}
	return &pieceShape{
		Shape:     join.NewShape(source, c.tolerance),
		digest:    sync.OnceValue(func() [32]byte { return cacheKey("piece", o.digest(), o.key.recipe, scale, cookedFor) }),
		slots:     o.slots.slots,
		triangles: triangles,
	}
}
