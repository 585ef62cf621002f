package cook

import (
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/disjoint"
	"ksbuild/internal/geom/join"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

const (
	// mostJoinedTriangles limits the copies that joining makes of shared meshes.
	mostJoinedTriangles = 10_000_000
	// mostPerMesh is the triangles after which scenery goes on in another mesh. Jolt runs out of memory at twice that.
	mostPerMesh = 200_000
)

// scenery joins the pieces of one kind. Its lists are by piece.
type scenery struct {
	*cooker
	pieces     []piece
	placed     []join.Piece
	neighbours [][]int32
	digests    [][32]byte
	trimmed    []trimmedPiece
}

// group is the pieces that seams connect, and what becomes of them.
type group struct {
	members []uint32
	slots   palette
	patches []patch
}

func (c *cooker) joinPieces(pieces []piece) {
	s := &scenery{cooker: c, pieces: pieces, trimmed: make([]trimmedPiece, len(pieces))}
	for _, p := range pieces {
		s.placed = append(s.placed, join.Piece{Shape: p.shape.Shape, Pose: p.pose})
	}
	touching, ok := s.findNeighbours()
	if !ok || len(touching) == 0 {
		return
	}
	join.Rank(s.placed)
	s.digests = make([][32]byte, len(pieces))
	c.Workers.EachRange(len(touching), func(lo, hi int) {
		for _, i := range touching[lo:hi] {
			s.digests[i] = pieces[i].digest()
		}
	})
	regions := byRegion(s.placed, touching)
	c.Workers.Each(len(regions), func(r int) { s.trimRegion(regions[r]) })
	if c.ctx.Err() != nil {
		return
	}
	groups := s.groups()
	c.Workers.Each(len(groups), func(g int) { s.stitch(groups[g]) })
	for _, g := range groups {
		if c.ctx.Err() == nil {
			s.deliver(g)
		}
	}
}

// findNeighbours returns the pieces that have any. Past a limit it reports that the scenery is not joined.
func (s *scenery) findNeighbours() (touching []uint32, ok bool) {
	_, first := s.part(s.pieces[0].ref)
	s.neighbours, ok = join.Neighbours(s.placed)
	if !ok {
		s.Resolved.ReportNode(s.diags, diag.NotCooked, first.Node, "the scenery is not joined, as nearly all of its pieces overlap").
			Fix("remove the doubled pieces, or give them `cook: false`")
		return nil, false
	}
	triangles := 0
	for i, neighbours := range s.neighbours {
		if len(neighbours) > 0 {
			touching = append(touching, uint32(i))
			triangles += s.pieces[i].shape.triangles
		}
	}
	if triangles > mostJoinedTriangles {
		s.Resolved.ReportNode(s.diags, diag.NotCooked, first.Node,
			"the scenery is not joined, as the pieces that touch have %d triangles, and the limit is %d", triangles, mostJoinedTriangles).
			Fix("give the props simpler colliders, or `cook: false`")
		return nil, false
	}
	return touching, true
}

func (s *scenery) groups() (groups []*group) {
	sets := disjoint.New[uint32](len(s.pieces))
	for i, piece := range s.trimmed {
		for _, seam := range piece.Seams {
			if n := s.neighbours[i][seam]; s.trimmed[n].Mesh != nil {
				sets.Unite(uint32(i), uint32(n))
			}
		}
	}
	for _, members := range sets.Groups() {
		groups = append(groups, &group{members: members})
	}
	return groups
}

// spansEntities reports whether a group has pieces of several entities, which its faces must then name.
func (s *scenery) spansEntities(g *group) bool {
	first := s.pieces[g.members[0]].ref.entity
	return slices.ContainsFunc(g.members, func(i uint32) bool { return s.pieces[i].ref.entity != first })
}

// stitch makes one surface of a group, and simplifies it region by region.
func (s *scenery) stitch(g *group) {
	namesEntities := s.spansEntities(g)
	regions := byRegion(s.placed, g.members)
	var parts []join.Trimmed
	for _, i := range slices.Concat(regions...) {
		part := s.relabelled(i, &g.slots, namesEntities)
		// Its faces may stand for those that a neighbour has lost, and then have less of the tolerance left.
		for _, seam := range s.trimmed[i].Seams {
			part.Gap = max(part.Gap, s.trimmed[s.neighbours[i][seam]].Gap)
		}
		parts = append(parts, part)
	}
	g.patches = splitPatches(join.Stitch(parts, s.tolerance), regions)
	s.Workers.Each(len(g.patches), func(r int) {
		if s.ctx.Err() == nil {
			s.simplifyPatch(&g.patches[r])
		}
	})
}

// relabelled returns a trimmed piece with the slots of its group.
func (s *scenery) relabelled(i uint32, slots *palette, namesEntity bool) join.Trimmed {
	p, trimmed := &s.pieces[i], s.trimmed[i].Trimmed
	_, from := s.part(p.ref)
	numbers := make([]int, len(p.shape.slots))
	for own, slot := range p.shape.slots {
		if slot.material == sceneconfig.None {
			slot.material = from.Material
		}
		if namesEntity {
			slot.entity = s.idOf(p.ref)
		}
		numbers[own] = slots.number(slot)
	}
	for t, label := range trimmed.Mesh.Labels {
		trimmed.Mesh.Labels[t] = labelOf(numbers[slotOf(label)], label&twoSidedBit != 0)
	}
	return trimmed
}

// deliver takes the group's parts from their entities, and gives the joined mesh to one of them.
func (s *scenery) deliver(g *group) {
	holder := s.holderOf(g)
	pose := s.entityPose(holder.entity)
	_, from := s.part(holder)
	from = new(*from)
	from.Node = s.Resolved.Entities[holder.entity].Node
	from.Material = sceneconfig.None // each face has its own

	outcome := &Outcome{Node: s.Resolved.Graph.Nodes[from.Node].Path, Result: Joined, Instances: len(g.members)}
	var parts []placedPart
	rounding := 0.0
	for _, m := range g.meshes() {
		m = subdivided(m.Transformed(vec.Affine{M: vec.Identity.M, T: pose.T.Neg()}))
		rounding = max(rounding, roundingUnder(pose, m))
		if mesh := s.publishMesh(m, &g.slots, true); mesh != nil {
			shape := collider.Shape{Type: collider.TriangleMesh, Mesh: mesh}
			part := collider.Part{Shape: shape, Rotation: pose.M.Transpose().Quat().To64(), Scale: vec.One.To64()}
			parts = append(parts, placedPart{part, from})
			outcome.Triangles += len(mesh.Triangles)
		}
	}
	if len(parts) == 0 {
		return
	}
	for _, p := range g.patches {
		outcome.Error = max(outcome.Error, float32(p.Error+rounding))
	}
	spansEntities := s.spansEntities(g)
	for _, i := range g.members {
		ref := s.pieces[i].ref
		built, own := s.part(ref)
		s.replaced[ref] = nil
		s.out.outcomes[own] = outcome
		s.out.joined[ref.entity] = s.out.joined[ref.entity] || spansEntities
		outcome.Authored += trianglesOf(built)
	}
	s.replaced[holder] = parts
}

// roundingUnder bounds what storing a joined mesh about its holder adds, which grows with the distance from it.
func roundingUnder(holder vec.Affine, m *surface.Mesh) float64 {
	if holder.M == vec.Identity.M {
		return roundingOf(m)
	}
	// The collider's rotation undoes the holder's, as nearly as float32 can.
	lo, hi := m.Bounds()
	return roundingOf(m) + float64(lo.Abs().Max(hi.Abs()).Len()/(1<<22))
}

// holderOf picks the piece whose entity gets the mesh. One that is not turned keeps it exactly on the world's axes.
func (s *scenery) holderOf(g *group) partRef {
	unturned := slices.IndexFunc(g.members, func(i uint32) bool {
		return s.Built.Entities[s.pieces[i].ref.entity].Rotation == vec.NoRotation.To32()
	})
	return s.pieces[g.members[max(unturned, 0)]].ref
}

// meshes puts the patches together again.
func (g *group) meshes() (meshes []*surface.Mesh) {
	for _, p := range g.patches {
		if len(meshes) == 0 || len(meshes[len(meshes)-1].Triangles) >= mostPerMesh {
			meshes = append(meshes, &surface.Mesh{})
		}
		meshes[len(meshes)-1].Append(p.Mesh)
	}
	return meshes
}
