package check

import (
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/shapes"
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
	diags diag.List
	// solids is nil if nothing moves, and so nothing can start inside anything.
	solids          *solids
	colliders, long int
	giant           bool         // a character is too tall
	recent          [256]measure // by job, folded
	cover           cover        // scratch
}

func (c *checker) checkShapes() {
	anyDynamic := slices.ContainsFunc(c.entities, func(e resolve.Entity) bool { return e.Body == sceneconfig.Dynamic })
	var all survey
	var stretches []solids
	if anyDynamic {
		all.solids, stretches = reserveSolids(c.built)
	}
	surveys := parallel.Chunks(c.Workers, len(c.entities), func(lo, hi int) *survey {
		s := &survey{}
		if anyDynamic {
			s.solids = &stretches[lo/parallel.ChunkSize]
		}
		own := *c
		own.diags = &s.diags
		for e := lo; e < hi; e++ {
			own.checkEntity(int32(e), s)
		}
		return s
	})
	for _, s := range surveys {
		c.diags.Join(s.diags)
		all.colliders += s.colliders
		all.long += s.long
		all.giant = all.giant || s.giant
		if anyDynamic {
			all.solids.join(s.solids)
		}
	}
	c.checkUnits(&all)
	if anyDynamic {
		c.checkOverlaps(all.solids)
	}
}

func (c *checker) checkUnits(all *survey) {
	mostAreLong := all.long >= 2 && all.long*3 >= all.colliders*2
	switch {
	case mostAreLong:
		c.diags.Add(diag.CentimetreScale, c.file(), "%d of %d shapes are over %d m long, so the scene is probably in centimetres",
			all.long, all.colliders, suspectLength)
	case all.giant:
		c.diags.Add(diag.CentimetreScale, c.file(), "a character is over %d m tall, so the scene is probably in centimetres",
			suspectHeight)
	}
}

// checkEntity checks an entity's colliders and their parts.
func (c *checker) checkEntity(e int32, s *survey) {
	entity, built := &c.entities[e], &c.built[e]
	if entity.Existence == resolve.ClientOnly {
		return
	}
	hasSolid := false
	for i := range entity.Colliders {
		hasSolid = hasSolid || entity.Colliders[i].Spec.Solid()
		c.checkKind(entity, &entity.Colliders[i])
	}
	if !hasSolid && isPushed(entity) {
		c.warn(diag.NoCollider, entity.Node, "the %s body has no solid collider", entity.Body)
	}
	c.checkCoverage(e, s)
	for i, from := range built.From {
		part := &built.Parts[i]
		listed := s.solids != nil && from.Spec.Solid()
		if shapes.Of(part.Shape.Type).Endless {
			if listed {
				s.solids.planes = append(s.solids.planes, item{e, int32(i)})
			}
			continue
		}
		lo, hi := s.bounds(part, from.Job)
		size := hi.Sub(lo)
		if len(c.Built.Fits[from.Job].Collider.Parts) == 1 {
			c.checkSize(from, part, size, entity.Body == sceneconfig.Dynamic)
		}
		if i == 0 || built.From[i-1] != from { // a decomposition counts once, by its largest part
			s.colliders++
			if size.Largest() > suspectLength {
				s.long++
			}
		}
		if entity.Body == sceneconfig.Character && from.Spec.Solid() && size.Largest() > suspectHeight {
			s.giant = true
		}
		if listed {
			s.solids.add(item{e, int32(i)}, built, lo, hi)
		}
	}
}

// isPushed reports whether other colliders stop an entity.
func isPushed(e *resolve.Entity) bool {
	return e.Body == sceneconfig.Dynamic || e.Body == sceneconfig.Character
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
		unposed := collider.Part{Shape: part.Shape, Scale: part.Scale, Rotation: vec.NoRotation.To64()}
		lo, hi := unposed.Bounds()
		*m = measure{part, vec.From64(lo), vec.From64(hi)}
	}
	return m.lo, m.hi
}

// checkKind checks the colliders that have no volume.
func (c *checker) checkKind(e *resolve.Entity, from *resolve.Collider) {
	fit, kind := c.Built.Fits[from.Job].Collider, shapes.Of(c.Resolved.Jobs[from.Job].Request.Type)
	if fit == nil || kind.Convex || kind.RequestOnly || !from.Spec.Published.Simulation {
		return
	}
	switch {
	case from.Spec.Published.Trigger && !kind.Endless:
		c.warn(diag.MeshTrigger, from.Node, "the trigger is a triangle mesh")
	case from.Spec.Solid() && isPushed(e):
		c.warn(diag.DynamicMesh, from.Node, "the %s body has a %s collider", e.Body, kind.Name)
	}
	if fit.InsideOut {
		c.warn(diag.InsideOut, from.Node, "the mesh is inside out")
	} else if fit.Open && e.Body != sceneconfig.Static {
		c.warn(diag.OpenMesh, from.Node, "the mesh of a moving body is not closed")
	}
}

func (c *checker) checkSize(from *resolve.Collider, part *collider.Part, size vec.V3, dynamic bool) {
	const slack = 0.999 // a shape that is just at a limit passes, however it was rounded
	long, thin := size.Largest(), size.Smallest()
	hasOwnThickness := shapes.Of(part.Shape.Type).Convex && part.Thickened == 0
	switch {
	case long < shortest*slack:
		c.warn(diag.TinyShape, from.Node, "the shape is only %.2g mm long", long*1000)
	case long > longestStatic, dynamic && long > longestDynamic:
		c.warn(diag.HugeShape, from.Node, "the shape is %.0f m long", long)
	case !hasOwnThickness || !from.Spec.Solid():
	case dynamic && thin < thinnestDynamic*slack, thin*thinnestRatio < long*slack:
		c.warn(diag.ThinShape, from.Node, "the shape is %.2g mm thick and %.3g m long", thin*1000, long)
	}
}
