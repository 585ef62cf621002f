package cook

import (
	"math"
	"slices"
	"sync"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/sceneconfig"
)

// leastCachedTriangles leaves out the meshes that are cooked sooner than a file is opened.
const leastCachedTriangles = 64

// order is one mesh to cook, and the parts that share the result.
type order struct {
	key   orderKey
	users []partRef
	frame frame // of the largest user

	source *surface.Mesh
	slots  palette
	digest func() [32]byte // of source
	bounds func() (lo, hi vec.V3)
	cooked cookedMesh
}

// orderKey is equal for parts that differ only in their poses.
type orderKey struct {
	mesh   *collider.Mesh
	job    int32 // whose fit has the surfaces
	recipe recipe
	sides  sides
	// ownMaterial says that the collider names a material, which beats those of the faces.
	ownMaterial bool
}

// sides is where a mesh's second sides come from.
type sides uint8

const (
	oneSide sides = iota
	twoSides
	sidesByMaterial
)

// cookMeshes cooks each triangle mesh of the entities from first on by itself. It returns the order of each part.
func (c *cooker) cookMeshes(first int) map[partRef]*order {
	var shared []*order
	byKey := map[orderKey]*order{}
	for ref := range c.serverParts(first) {
		key, ok := c.orderKeyOf(ref)
		if !ok {
			continue
		}
		o, f := byKey[key], c.frameOf(ref)
		if o == nil {
			o = &order{key: key, frame: f}
			byKey[key] = o
			shared = append(shared, o)
		}
		o.users = append(o.users, ref)
		if f.isLargerThan(o.frame) {
			o.frame = f
		}
	}
	c.fill(shared)
	var framed []*order
	for _, o := range shared {
		framed = append(framed, c.splitByFrame(o)...)
	}
	if !c.copiesFit(framed) {
		framed = nil // their users stay as they were built
	}
	c.fill(framed)

	orderOf := map[partRef]*order{}
	for _, o := range slices.Concat(shared, framed) {
		if c.ctx.Err() == nil {
			c.deliver(o)
		}
		for _, ref := range o.users {
			orderOf[ref] = o
		}
	}
	return orderOf
}

// orderKeyOf says what a part needs, if anything.
func (c *cooker) orderKeyOf(ref partRef) (key orderKey, ok bool) {
	part, from := c.part(ref)
	if part.Shape.Type != collider.TriangleMesh {
		return key, false
	}
	cooks := c.cooks(from)
	isStatic := c.Resolved.Entities[ref.entity].Body == sceneconfig.Static
	key = orderKey{
		mesh:        part.Shape.Mesh,
		job:         from.Job,
		ownMaterial: from.Spec.NamesMaterial(),
		recipe:      recipe{Simplify: cooks && isStatic, Subdivide: cooks, Tolerance: c.tolerance},
	}
	switch settings := from.Spec.Settings; {
	case settings.Bool(keys.TwoSided):
		key.sides = twoSides
	case cooks && settings.Get(keys.TwoSided) == nil:
		key.sides = sidesByMaterial
		key.recipe.OnlySheets = true
	}
	switch {
	case from.Spec.Heightfield:
		key.recipe.Terrain = terrainAsked
	case cooks && isStatic && key.sides != twoSides:
		key.recipe.Terrain = terrainIfGrid
	}
	hasFaceMaterials := c.Authored.Declared.Surfaces.AnyMaterial && c.Built.Fits[from.Job].Faces != nil && !key.ownMaterial
	return key, cooks || hasFaceMaterials || key.sides == twoSides || from.Spec.Heightfield
}

// uprights has, for each axis that may point up, the quarter turns that take it to +Y.
var uprights = [...]vec.M3{
	{X: vec.V3{X: 1}, Y: vec.V3{Y: 1}, Z: vec.V3{Z: 1}},
	{X: vec.V3{X: 1}, Y: vec.V3{Y: -1}, Z: vec.V3{Z: -1}},
	{X: vec.V3{X: 1}, Y: vec.V3{Z: -1}, Z: vec.V3{Y: 1}},
	{X: vec.V3{X: 1}, Y: vec.V3{Z: 1}, Z: vec.V3{Y: -1}},
	{X: vec.V3{Y: 1}, Y: vec.V3{X: -1}, Z: vec.V3{Z: 1}},
	{X: vec.V3{Y: -1}, Y: vec.V3{X: 1}, Z: vec.V3{Z: 1}},
}

func (c *cooker) frameOf(ref partRef) frame {
	part, _ := c.part(ref)
	up := c.poseOf(ref).M.Transpose().Y // in the mesh's space
	f, best := frame{Scale: vec.From64(part.Scale)}, math.Inf(-1)
	for _, upright := range uprights {
		if height := upright.Apply(up).Y; height > best {
			f.Upright, best = upright, height
		}
	}
	return f
}

// isLargerThan breaks every tie, so that the order of nodes does not decide which instance a mesh is cooked for.
func (f frame) isLargerThan(other frame) bool {
	rank := func(f frame) []float64 {
		return []float64{f.Scale.Largest(), f.Scale.X, f.Scale.Y, f.Scale.Z, -float64(slices.Index(uprights[:], f.Upright))}
	}
	return f != other && slices.Compare(rank(f), rank(other)) > 0
}

// poseOf returns the rigid transform from a part's scaled space to the world.
func (c *cooker) poseOf(ref partRef) vec.Affine {
	part, _ := c.part(ref)
	return c.entityPose(ref.entity).Mul(vec.TRS(vec.From64(part.Position), vec.QuatFrom64(part.Rotation).Unit(), vec.One))
}

func (c *cooker) entityPose(entity int32) vec.Affine {
	e := &c.Built.Entities[entity]
	return vec.TRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation).Unit(), vec.One)
}

func scaling(scale [3]float64) vec.Affine { return vec.Affine{M: vec.Diagonal(vec.From64(scale))} }

// splitByFrame takes from an order the users that its result does not serve, and returns an order for each of their frames.
func (c *cooker) splitByFrame(o *order) (others []*order) {
	if !o.cooked.Framed {
		return nil
	}
	byFrame := map[frame]*order{}
	o.users = slices.DeleteFunc(o.users, func(ref partRef) bool {
		f := c.frameOf(ref)
		if f == o.frame {
			return false
		}
		if byFrame[f] == nil {
			byFrame[f] = &order{key: o.key, frame: f, source: o.source, slots: o.slots, digest: o.digest, bounds: o.bounds}
			others = append(others, byFrame[f])
		}
		byFrame[f].users = append(byFrame[f].users, ref)
		return true
	})
	return others
}

// copiesFit reports whether the level may have a terrain for each of some frames.
func (c *cooker) copiesFit(framed []*order) bool {
	triangles := 0
	for _, o := range framed {
		if triangles += len(o.source.Triangles); triangles > build.MaxCopiedTriangles {
			_, from := c.part(o.users[0])
			build.ReportCopies(c.Resolved, from.Node, c.diags).Fix("give the copies of a terrain one scale, or `cook: false`")
			return false
		}
	}
	return true
}

// fill cooks orders, or finds them in the cache.
func (c *cooker) fill(orders []*order) {
	c.Workers.Each(len(orders), func(i int) {
		if c.ctx.Err() != nil {
			return
		}
		o := orders[i]
		if o.source == nil {
			c.readSource(o)
		}
		cook := func() { o.cooked = o.key.recipe.cook(o.source, o.frame, c.Workers) }
		isSlow := o.key.recipe.Simplify || o.key.recipe.Terrain != noTerrain
		if !isSlow || len(o.source.Triangles) < leastCachedTriangles {
			cook()
		} else {
			key := cacheKey("mesh", o.digest(), o.key.recipe, o.frame)
			c.cached(key, func(code *coder) { code.cookedMesh(&o.cooked, len(o.slots.slots)) }, cook)
		}
	})
}

// readSource labels the triangles of an order's mesh.
func (c *cooker) readSource(o *order) {
	surfaces := c.surfacesOf(o.key.job, o.key.mesh)
	labels := make([]int32, len(o.key.mesh.Triangles))
	for t := range labels {
		s := surfaces(t)
		if o.key.ownMaterial {
			s.Material = sceneconfig.None
		}
		twoSided := o.key.sides == twoSides || o.key.sides == sidesByMaterial && s.DoubleSided
		labels[t] = labelOf(o.slots.number(slot{material: s.Material}), twoSided)
	}
	o.source = toSurface(o.key.mesh, labels)
	o.digest = sync.OnceValue(func() [32]byte { return digestOf(o.source) })
	o.bounds = sync.OnceValues(o.source.Bounds)
}

// surfacesOf returns the surface of each triangle of a placed mesh. Its material is None where it is the collider's.
func (c *cooker) surfacesOf(job int32, placed *collider.Mesh) func(triangle int) author.Surface {
	fit := &c.Built.Fits[job]
	// Placing keeps the triangles in order. Only a scale of zero drops some, and that flat mesh goes by its entity.
	if len(fit.Faces) == len(placed.Triangles) {
		return func(t int) author.Surface { return fit.Faces[t] }
	}
	return func(int) author.Surface {
		return author.Surface{Material: sceneconfig.None, DoubleSided: fit.Surface.DoubleSided}
	}
}

// deliver puts an order's result in the place of each user.
func (c *cooker) deliver(o *order) {
	parts := c.partsOf(o)
	outcome := c.outcomeOf(o, parts)
	if o.cooked.Refusal != "" {
		_, from := c.part(o.users[0])
		c.Resolved.ReportNode(c.diags, diag.NotCooked, from.Node, "the mesh stays triangles, as %s", o.cooked.Refusal)
	}
	if len(parts) == 0 {
		return
	}
	for _, ref := range o.users {
		built, from := c.part(ref)
		var placed []placedPart
		for _, part := range parts {
			placed = append(placed, placedPart{o.place(part, built), from})
		}
		c.replaced[ref] = placed
		c.out.outcomes[from] = outcome
	}
}

// partsOf returns an order's result in its own space.
func (c *cooker) partsOf(o *order) (parts []collider.Part) {
	for i := range o.cooked.Fields {
		field := &o.cooked.Fields[i]
		shape := collider.Shape{Type: Heightfield, Size: field.Size.To32(), Mesh: new(collider.Mesh)}
		c.out.details[shape.Mesh] = Detail{Faces: o.slots.faces(field.Labels), Field: field}
		parts = append(parts, collider.Part{Shape: shape, Position: field.Center.To64(), Rotation: field.Rotation.To64()})
	}
	if o.cooked.Mesh == nil {
		return parts
	}
	if mesh := c.publishMesh(o.cooked.Mesh, &o.slots, false); mesh != nil {
		parts = append(parts, collider.Part{Shape: collider.Shape{Type: collider.TriangleMesh, Mesh: mesh}, Rotation: vec.NoRotation.To64()})
	}
	return parts
}

// place gives a part of the result the pose of the built one.
func (o *order) place(part collider.Part, built *collider.Part) collider.Part {
	if !o.cooked.Framed {
		placed := *built
		placed.Shape = part.Shape
		return placed
	}
	toEntity := vec.QuatFrom64(built.Rotation).Mul(o.frame.Upright.Transpose().Quat())
	part.Position = vec.From64(built.Position).Add(toEntity.Rotate(vec.From64(part.Position))).Denoised().To64()
	part.Rotation = toEntity.Mul(vec.QuatFrom64(part.Rotation)).Unit().To64()
	part.Scale = vec.One.To64()
	return part
}
