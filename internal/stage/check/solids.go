package check

import (
	"slices"

	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/sys/parallel"
)

// item is a solid part of an entity.
type item struct{ entity, part int32 }

// solids lists solid parts with their boxes in the world.
type solids struct {
	items  []item
	boxes  []bvh.Box
	planes []item // which have no box
}

// reserveSolids returns an empty list with room for every part, and a stretch of
// that room for each range of entities. Joining the stretches in order closes the gaps.
func reserveSolids(built []build.Entity) (all *solids, stretches []solids) {
	var starts []int
	total := 0
	for chunk := range slices.Chunk(built, parallel.ChunkSize) {
		starts = append(starts, total)
		for i := range chunk {
			total += len(chunk[i].Parts)
		}
	}
	all = &solids{items: make([]item, 0, total), boxes: make([]bvh.Box, 0, total)}
	for _, start := range starts {
		stretches = append(stretches, solids{items: all.items[start:start], boxes: all.boxes[start:start]})
	}
	return all, stretches
}

// add lists a part, whose box before it is turned and moved is from lo to hi.
func (s *solids) add(it item, e *build.Entity, lo, hi vec.V3) {
	part := &e.Parts[it.part]
	var pose, world vec.Affine
	pose.SetTRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation), vec.One)
	world.SetTRS(vec.From64(part.Position), vec.QuatFrom64(part.Rotation), vec.One)
	world.Then(&pose)
	s.items = append(s.items, it)
	s.boxes = append(s.boxes, transformed(lo.Rounded(), hi.Rounded(), &world))
}

func (s *solids) join(more *solids) {
	s.items = append(s.items, more.items...)
	s.boxes = append(s.boxes, more.boxes...)
	s.planes = append(s.planes, more.planes...)
}
