package check

import (
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Limits on shapes, in metres.
const (
	thinnestDynamic = 0.005
	thinnestRatio   = 1000
	shortest        = 0.01
	longestStatic   = 5000
	longestDynamic  = 500
	suspectLength   = 50
	suspectHeight   = 20
)

// survey is what one pass over a range of entities finds.
type survey struct {
	diags         diag.List
	items, planes []item
	boxes         []bvh.Box
	parts, long   int
	giant         bool         // a character is too tall
	recent        [256]measure // by job, folded
}

func (l *linter) checkShapes() {
	moving := slices.ContainsFunc(l.Entities, func(e resolve.Entity) bool { return e.Body == sceneconfig.Dynamic })
	// Each range of entities lists its parts in a stretch of one block, and the gaps are closed after.
	var all survey
	starts := []int{0}
	if moving {
		for chunk := range slices.Chunk(l.built, parallel.ChunkSize) {
			parts := 0
			for i := range chunk {
				parts += len(chunk[i].Parts)
			}
			starts = append(starts, starts[len(starts)-1]+parts)
		}
		all.items, all.boxes = make([]item, 0, starts[len(starts)-1]), make([]bvh.Box, 0, starts[len(starts)-1])
	}
	for _, s := range parallel.Chunks(l.workers, len(l.Entities), func(lo, hi int) *survey {
		s, own := &survey{}, *l
		if own.diags = &s.diags; moving {
			start := starts[lo/parallel.ChunkSize]
			s.items, s.boxes = all.items[start:start], all.boxes[start:start]
		}
		for e := lo; e < hi; e++ {
			own.checkEntity(int32(e), s, moving)
		}
		return s
	}) {
		l.diags.Join(s.diags)
		all.items, all.planes, all.boxes = append(all.items, s.items...), append(all.planes, s.planes...), append(all.boxes, s.boxes...)
		all.parts, all.long, all.giant = all.parts+s.parts, all.long+s.long, all.giant || s.giant
	}
	if place := (diag.Place{File: l.Source.Path}); all.long >= 2 && all.long*3 >= all.parts*2 {
		l.diags.Add(diag.CentimetreScale, place, "%d of %d shapes are over %d m long, so the scene is probably in centimetres", all.long, all.parts, suspectLength)
	} else if all.giant {
		l.diags.Add(diag.CentimetreScale, place, "a character is over %d m tall, so the scene is probably in centimetres", suspectHeight)
	}
	if moving {
		l.checkOverlaps(all.items, all.boxes, all.planes)
	}
}

// checkEntity checks each part, and lists the solid ones if they are needed.
func (l *linter) checkEntity(e int32, s *survey, list bool) {
	entity, built := &l.Entities[e], &l.built[e]
	if entity.ClientOnly {
		return
	}
	dynamic, hasSolid := entity.Body == sceneconfig.Dynamic, false
	for i := range entity.Colliders {
		c := &entity.Colliders[i]
		hasSolid = hasSolid || c.Spec.Solid()
		l.checkKind(entity, c)
	}
	if !hasSolid && (dynamic || entity.Body == sceneconfig.Character) {
		l.warn(diag.NoCollider, entity.Node, "the %s body has no solid collider", entity.Body)
	}
	var pose, world vec.Affine
	if list {
		pose.SetTRS(vec.From32(built.Position), vec.QuatFrom32(built.Rotation), vec.One)
	}
	for i, c := range built.From {
		part := &built.Parts[i]
		if part.Shape.Type == collider.Plane {
			if c.Spec.Solid() {
				s.planes = append(s.planes, item{e, int32(i)})
			}
			continue
		}
		lo, hi := s.bounds(part, c.Job)
		size := hi.Sub(lo)
		if len(l.fits[c.Job].Collider.Parts) == 1 {
			l.checkSize(c, part, size, dynamic)
		}
		if i == 0 || built.From[i-1] != c { // a decomposition counts once, by its largest part
			if s.parts++; size.Largest() > suspectLength {
				s.long++
			}
		}
		s.giant = s.giant || entity.Body == sceneconfig.Character && c.Spec.Solid() && size.Largest() > suspectHeight
		if list && c.Spec.Solid() {
			world.SetTRS(vec.From64(part.Position), vec.QuatFrom64(part.Rotation), vec.One)
			world.Then(&pose)
			s.items, s.boxes = append(s.items, item{e, int32(i)}), append(s.boxes, transformed(lo.Rounded(), hi.Rounded(), &world))
		}
	}
}

// measure is the bounds of a shape at a scale.
type measure struct {
	part   *collider.Part
	lo, hi vec.V3
}

// bounds returns the box around a part before it is turned and moved. Most of a
// job's parts are alike, so the last answer for each is kept.
func (s *survey) bounds(part *collider.Part, job int32) (lo, hi vec.V3) {
	m := &s.recent[uint8(job)]
	if m.part == nil || m.part.Shape != part.Shape || m.part.Scale != part.Scale {
		lo, hi := collider.Part{Shape: part.Shape, Scale: part.Scale, Rotation: vec.NoRotation.To64()}.Bounds()
		m.part, m.lo, m.hi = part, vec.From64(lo), vec.From64(hi)
	}
	return m.lo, m.hi
}

func (l *linter) checkKind(e *resolve.Entity, c *resolve.Collider) {
	fit, kind := l.fits[c.Job].Collider, l.Jobs[c.Job].Request.Type
	if fit == nil || kind != collider.TriangleMesh && kind != collider.Plane || !c.Spec.Published.Simulation {
		return
	}
	switch {
	case c.Spec.Published.Trigger && kind == collider.TriangleMesh:
		l.warn(diag.MeshTrigger, c.Node, "the trigger is a triangle mesh")
	case c.Spec.Solid() && (e.Body == sceneconfig.Dynamic || e.Body == sceneconfig.Character):
		l.warn(diag.DynamicMesh, c.Node, "the %s body has a %v collider", e.Body, kind)
	}
	if fit.InsideOut {
		l.warn(diag.InsideOut, c.Node, "the mesh is inside out")
	} else if fit.Open && e.Body != sceneconfig.Static {
		l.warn(diag.OpenMesh, c.Node, "the mesh of a moving body is not closed")
	}
}

func (l *linter) checkSize(c *resolve.Collider, part *collider.Part, size vec.V3, dynamic bool) {
	long, thin := size.Largest(), size.Smallest()
	switch {
	case long < shortest*0.999:
		l.warn(diag.TinyShape, c.Node, "the shape is only %.2g mm long", long*1000)
	case long > longestStatic, dynamic && long > longestDynamic:
		l.warn(diag.HugeShape, c.Node, "the shape is %.0f m long", long)
	case part.Shape.Type == collider.TriangleMesh || part.Thickened > 0 || !c.Spec.Solid():
	case dynamic && thin < thinnestDynamic*0.999, thin*thinnestRatio < long*0.999:
		l.warn(diag.ThinShape, c.Node, "the shape is %.2g mm thick and %.3g m long", thin*1000, long)
	}
}
