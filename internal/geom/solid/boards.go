package solid

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// mostFlatShells bounds the pairs that joinBoards compares. A mesh with more is foliage.
const mostFlatShells = 256

// joinBoards finds the boards that an artist has made of only a front and a back: two flat
// shells that look away from each other. The smaller gets the caps of a prism that
// reaches to the other. Every other flat shell is a sheet.
func (s *Solid) joinBoards(shells []*shell) {
	flat := slices.DeleteFunc(slices.Clone(shells), func(shell *shell) bool { return !s.isFlat(shell) })
	for _, shell := range flat {
		shell.caps = nil // they would only lie on its faces
		shell.isSheet = true
	}
	if len(flat) > mostFlatShells {
		return
	}
	for _, front := range flat {
		thinnest := math.Inf(1)
		for _, back := range flat {
			if thickness, ok := s.thickness(front, back); ok {
				thinnest = min(thinnest, thickness)
			}
		}
		if thinnest <= 2*widestGap*s.Diagonal {
			front.extrude(front.faces[0].Normal.Scale(-thinnest))
		}
	}
}

func (s *Solid) isFlat(of *shell) bool {
	plane := of.faces[0].Plane()
	return !slices.ContainsFunc(of.faces, func(f Face) bool {
		return f.Normal.Dot(plane.Normal) < 0.9999 || math.Abs(plane.Height(f.Center())) > 50*s.Noise
	})
}

// thickness returns how far one flat shell is behind another, if it looks the other way and backs all of it.
func (s *Solid) thickness(front, back *shell) (float64, bool) {
	const mostFaces = 256
	normal := front.faces[0].Normal
	thickness := front.faces[0].Corners[0].Sub(back.faces[0].Corners[0]).Dot(normal)
	if normal.Dot(back.faces[0].Normal) > -0.9999 || thickness <= s.Noise || len(front.faces)+len(back.faces) > mostFaces {
		return 0, false
	}
	for i := range front.faces {
		for _, sample := range samplesOf(&front.faces[i]) {
			p := sample.Sub(normal.Scale(thickness))
			if !slices.ContainsFunc(back.faces, func(f Face) bool { return p.Sub(f.Nearest(p)).Len() <= thickness/8 }) {
				return 0, false
			}
		}
	}
	return thickness, true
}

// extrude closes a flat shell with a moved copy of it, and a wall along its border.
func (s *shell) extrude(by vec.V3) {
	isEdge := map[[2]vec.V3]bool{}
	for _, f := range s.faces {
		for k, corner := range f.Corners {
			isEdge[[2]vec.V3{corner, f.Corners[(k+1)%3]}] = true
		}
	}
	s.isSheet = false
	for _, f := range s.faces {
		s.add(NewFace(f.Corners[0].Add(by), f.Corners[2].Add(by), f.Corners[1].Add(by)), true)
		for k, a := range f.Corners {
			if b := f.Corners[(k+1)%3]; !isEdge[[2]vec.V3{b, a}] {
				s.add(NewFace(b, a, a.Add(by)), true)
				s.add(NewFace(b, a.Add(by), b.Add(by)), true)
			}
		}
	}
}
