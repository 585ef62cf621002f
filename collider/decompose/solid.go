package decompose

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// enclosure says which of the six axis rays from a node leave the mesh more or
// less often than they enter it. In a closed mesh all do or none.
type enclosure uint8

const (
	allRays  enclosure = 63
	downward enclosure = 1 << 2
	// inWall marks a node between two faces that look away from each other, within thinWall of the diagonal.
	inWall enclosure = 64
)

const thinWall = 0.08

// solid decides what is inside an open mesh. Artists leave out undersides, and the
// ends of boards. Any other opening is taken as meant, so that a paper cup stays a cup.
func (e enclosure) solid() bool { return e&inWall != 0 || e|downward == allRays }

// castRays follows the grid's lines along an axis.
func (f *field) castRays(enclosed []enclosure, points []vec.V3, faces []face, w int) {
	u, v := (w+1)%3, (w+2)%3
	crossings := make([]int16, f.size[u]*f.size[v]*(f.size[w]+1)) // before each node of each column
	for _, t := range faces {
		a, b, c := points[t[0]], points[t[1]], points[t[2]]
		lo, hi, normal := a.Min(b).Min(c), a.Max(b).Max(c), b.Sub(a).Cross(c.Sub(a))
		firstU, lastU := f.span(u, lo.At(u), hi.At(u))
		firstV, lastV := f.span(v, lo.At(v), hi.At(v))
		var at [3]int
		for at[u] = firstU; at[u] <= lastU && normal.At(w) != 0; at[u]++ {
			for at[v] = firstV; at[v] <= lastV; at[v]++ {
				p := f.node(at)
				pa, pb, pc := a.Sub(p), b.Sub(p), c.Sub(p)
				if ab, bc, ca := pa.Cross(pb).At(w), pb.Cross(pc).At(w), pc.Cross(pa).At(w); min(ab, bc, ca) > 0 || max(ab, bc, ca) < 0 {
					before := int(math.Ceil(min(max(pa.Dot(normal)/normal.At(w)/f.cell, 0), float64(f.size[w]))))
					crossings[(at[u]*f.size[v]+at[v])*(f.size[w]+1)+before] += int16(math.Copysign(1, normal.At(w)))
				}
			}
		}
	}
	var at [3]int
	for at[u] = range f.size[u] {
		for at[v] = range f.size[v] {
			column, ahead, behind := crossings[(at[u]*f.size[v]+at[v])*(f.size[w]+1):][:f.size[w]+1], int16(0), int16(0)
			for _, c := range column {
				ahead += c
			}
			start := 0 // of the run of nodes since the last crossing
			for k := range f.size[w] {
				if ahead, behind = ahead-column[k], behind-column[k]; column[k] != 0 {
					start = k
				}
				var e enclosure
				if behind != 0 {
					e |= 1 << (2 * w)
				}
				if ahead != 0 {
					e |= 2 << (2 * w)
				}
				at[w] = k
				enclosed[f.index(at)] |= e
				if ahead != 0 && ahead == behind && column[k+1] != 0 && float64(k+1-start)*f.cell <= thinWall {
					for at[w] = start; at[w] <= k; at[w]++ {
						enclosed[f.index(at)] |= inWall
					}
				}
			}
		}
	}
}
