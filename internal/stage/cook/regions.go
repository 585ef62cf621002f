package cook

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"

	"ksbuild/internal/geom/join"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// regionSize is in metres. The slow steps of joining are done and cached for each
// region, so an edit costs about what one region does.
const regionSize = 16

// region is a cube of the world. A piece is in the one that its centre is in.
type region [3]float64

func regionOf(p vec.V3) region {
	return region{math.Floor(p.X / regionSize), math.Floor(p.Z / regionSize), math.Floor(p.Y / regionSize)}
}

// byRegion groups some pieces, in the order of their regions.
func byRegion(pieces []join.Piece, members []uint32) (groups [][]uint32) {
	regions := make(map[uint32]region, len(members))
	for _, i := range members {
		regions[i] = regionOf(pieces[i].Center())
	}
	members = slices.Clone(members)
	slices.SortStableFunc(members, func(a, b uint32) int {
		x, y := regions[a], regions[b]
		return cmp.Or(cmp.Compare(x[0], y[0]), cmp.Compare(x[1], y[1]), cmp.Compare(x[2], y[2]))
	})
	for start, end := 0, 0; start < len(members); start = end {
		for end < len(members) && regions[members[end]] == regions[members[start]] {
			end++
		}
		groups = append(groups, members[start:end])
	}
	return groups
}

// trimmedPiece is a piece without its hidden faces.
type trimmedPiece struct {
	join.Trimmed
	// Seams are the positions, in its list of neighbours, of those that it has a seam with.
	Seams []int32
}

// trimRegion trims the pieces of one region, or finds them in the cache.
func (s *scenery) trimRegion(members []uint32) {
	trim := func() {
		for _, i := range members {
			trimmed, seams := join.Trim(s.placed[i], s.placed, s.neighbours[i])
			s.trimmed[i] = trimmedPiece{trimmed, seams}
		}
	}
	code := func(code *coder) {
		for _, i := range members {
			code.trimmedPiece(&s.trimmed[i], len(s.pieces[i].shape.slots), len(s.neighbours[i]))
		}
	}
	s.cached(cacheKey("trim", s.tolerance, s.digestRegion(members)), code, trim)
}

// digestRegion stands for all that Trim reads: each piece, its neighbours, and which of two stays.
func (s *scenery) digestRegion(members []uint32) [32]byte {
	var data []byte
	for _, i := range members {
		data = append(data, s.digests[i][:]...)
		data = binary.AppendUvarint(data, uint64(len(s.neighbours[i])))
		for _, n := range s.neighbours[i] {
			data = append(data, s.digests[n][:]...)
			data = append(data, byte(cmp.Compare(s.placed[n].Rank, s.placed[i].Rank)))
		}
	}
	return sha256.Sum256(data)
}

func (p *piece) digest() [32]byte {
	shape := p.shape.digest()
	data := append(make([]byte, 0, 128), shape[:]...)
	for _, column := range p.pose.Columns() {
		for _, x := range column {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
		}
	}
	return sha256.Sum256(data)
}

// patch is the triangles of stitched scenery that come from one region.
type patch struct {
	Mesh  *surface.Mesh
	Error float64
	// locked marks the vertices that other patches use too.
	locked []bool
}

// splitPatches cuts a stitched mesh up by the regions of its pieces, which are numbered by their position in a group.
func splitPatches(stitched join.Stitched, regions [][]uint32) []patch {
	patches := make([]patch, len(regions))
	var patchOfPiece []int32
	for r, members := range regions {
		for range members {
			patches[r].Error = max(patches[r].Error, stitched.Moved[len(patchOfPiece)])
			patchOfPiece = append(patchOfPiece, int32(r))
		}
	}
	patchOf := make([]int32, len(stitched.PieceOf))
	for t, piece := range stitched.PieceOf {
		patchOf[t] = patchOfPiece[piece]
	}
	meshes, origins := stitched.Mesh.Split(patchOf, len(patches))
	users := make([]int32, len(stitched.Mesh.Vertices))
	for _, v := range slices.Concat(origins...) {
		users[v]++
	}
	for r := range patches {
		patches[r].Mesh = meshes[r]
		for _, v := range origins[r] {
			patches[r].locked = append(patches[r].locked, users[v] > 1)
		}
	}
	return slices.DeleteFunc(patches, func(p patch) bool { return len(p.Mesh.Triangles) == 0 })
}

// simplifyPatch simplifies a patch, or finds it in the cache.
func (c *cooker) simplifyPatch(p *patch) {
	// The cached mesh has slots of its own, so that a new piece in another region leaves it as it is.
	var slots []int
	numbers := map[int]int{}
	for t, label := range p.Mesh.Labels {
		number, known := numbers[slotOf(label)]
		if !known {
			number = len(slots)
			numbers[slotOf(label)] = number
			slots = append(slots, slotOf(label))
		}
		p.Mesh.Labels[t] = labelOf(number, label&twoSidedBit != 0)
	}
	whole := *p
	simplify := func() { p.Mesh, p.Error = simplified(whole.Mesh, whole.locked, whole.Error, c.tolerance, c.Workers) }
	if len(p.Mesh.Triangles) < leastCachedTriangles {
		simplify()
	} else {
		locked, _ := binary.Append(nil, binary.LittleEndian, p.locked) // its size is fixed
		key := cacheKey("patch", c.tolerance, digestOf(p.Mesh), sha256.Sum256(locked), p.Error)
		c.cached(key, func(code *coder) { code.patch(p, len(slots)) }, simplify)
	}
	for t, label := range p.Mesh.Labels {
		p.Mesh.Labels[t] = labelOf(slots[slotOf(label)], label&twoSidedBit != 0)
	}
}
