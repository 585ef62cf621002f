// Package join makes one surface of pieces that meet at seams, such as the tiles of
// a floor, so that nothing catches on their edges. docs/cook.md has the rules.
//
// Trim takes from one piece the faces that its neighbours hide, and needs only
// those neighbours. Stitch then closes the rims that are left.
package join

import (
	"cmp"
	"slices"

	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// Version changes whenever a result does. It belongs in cache keys.
const Version = 2

// Shares of the tolerance.
const (
	// slackShare is how far out of line two pieces may be. The rest is left for simplifying them.
	slackShare = 0.75
	// noiseShare is a distance that is only rounding.
	noiseShare = 0.01
)

// Budget returns how far a mesh that has moved so far may still be simplified. It keeps back
// what stitching its rims needs.
func Budget(moved, tolerance float64) float64 { return float64((1-2*noiseShare)*tolerance) - moved }

// Piece is a shape at a place.
type Piece struct {
	Shape *Shape
	Pose  vec.Affine // rigid
	// Rank is different for every piece. Where two have a face in common, that of the lower rank stays.
	Rank int
}

// Center returns the middle of the piece's bounds.
func (p Piece) Center() vec.V3 { return p.Pose.Apply(p.Shape.lo.Add(p.Shape.hi).Scale(0.5)) }

// Trimmed is what is left of a piece, in the space that its pose leads to.
type Trimmed struct {
	Mesh *surface.Mesh
	// Moved bounds how far its points are from where they were authored.
	Moved float64
	// Gap bounds how far a face that it has lost was in front of the neighbour's face that stands for it.
	Gap float64
}

// Rank ranks pieces by size, so that a rug stays and the floor below it goes. Among equals the earlier stays.
func Rank(pieces []Piece) {
	order := make([]int, len(pieces))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(pieces[a].Shape.size, pieces[b].Shape.size) })
	for rank, i := range order {
		pieces[i].Rank = rank
	}
}

// Neighbours returns, for each piece, the others that may touch it, in order. It
// gives up on a heap in which nearly all do, since each pair has to be compared.
func Neighbours(pieces []Piece) (neighbours [][]int32, ok bool) {
	boxes := make([]bvh.Box, len(pieces))
	for i, p := range pieces {
		boxes[i] = p.Shape.boxUnder(p.Pose, p.Shape.tolerance)
	}
	tree := bvh.New(boxes)
	pairsLeft := 250_000 + 100*len(pieces)
	neighbours = make([][]int32, len(pieces))
	for i := range pieces {
		tree.Query(boxes[i], func(j int32) bool {
			if int(j) != i {
				neighbours[i] = append(neighbours[i], j)
				pairsLeft--
			}
			return pairsLeft >= 0
		})
		if pairsLeft < 0 {
			return nil, false
		}
		slices.Sort(neighbours[i])
	}
	return neighbours, true
}

// Mend joins the shells of one mesh where they meet at seams, and closes its T-junctions.
// It returns the mesh, and a bound on how far any point has moved.
func Mend(shells []surface.Shell, tolerance float64) (*surface.Mesh, float64) {
	if len(shells) == 1 && !shells[0].Open {
		return shells[0].Mesh, 0
	}
	pieces := make([]Piece, len(shells))
	for i, shell := range shells {
		pieces[i] = Piece{Shape: NewShape(SourceOf(shell.Mesh), tolerance), Pose: vec.Identity}
	}
	Rank(pieces)
	neighbours, _ := Neighbours(pieces)
	var seamed, apart []Trimmed
	for i, p := range pieces {
		var trimmed Trimmed
		if neighbours != nil {
			trimmed, _ = Trim(p, pieces, neighbours[i])
		}
		if trimmed.Mesh != nil {
			seamed = append(seamed, trimmed)
		} else {
			apart = append(apart, Trimmed{Mesh: shells[i].Mesh})
		}
	}
	// A shell without a seam keeps its borders where they are, as other meshes may share them.
	joined, rest := Stitch(seamed, tolerance), stitch(apart, tolerance, 0)
	joined.Mesh.Append(rest.Mesh)
	return joined.Mesh.Welded(), slices.Max(slices.Concat(joined.Moved, rest.Moved))
}
