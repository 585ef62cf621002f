package fracture

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// random is SplitMix64. math/rand does not promise its conversions to floats.
type random uint64

// next returns a number strictly between 0 and 1.
func (r *random) next() float64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return float64(float64((z^z>>31)>>11|1) / (1 << 53))
}

// shadow returns twice the signed area of a triangle as seen along X.
func shadow(a, b, c vec.V3) float64 {
	return float64((b.Y-a.Y)*(c.Z-a.Z)) - float64((b.Z-a.Z)*(c.Y-a.Y))
}

// pierce returns where the line through p along X meets a triangle. facing is 1
// where it leaves the solid, -1 where it enters, and 0 for a miss.
func pierce(p, a, b, c vec.V3) (x float64, facing int) {
	u, v, w := shadow(p, b, c), shadow(p, c, a), shadow(p, a, b)
	sum := u + v + w
	if sum == 0 || (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) {
		return 0, 0
	}
	return vec.V3{X: u, Y: v, Z: w}.Dot(vec.V3{X: a.X, Y: b.X, Z: c.X}) / sum, cmp.Compare(sum, 0)
}

// chords finds segments along X that cross the inside of a mesh.
type chords struct {
	entries, exits [][3]vec.V3
	areas          []float64  // the running sum of the entries' shadows
	slabs          [64][]span // the exits, by Y
	lo, height     float64
}

// span is an exit, and its extent in Z.
type span struct {
	exit   int32
	lo, hi float32
}

func (c *chords) slab(y float64) int {
	return max(0, min(len(c.slabs)-1, int((y-c.lo)/c.height*float64(len(c.slabs)))))
}

func (s *source) chords() *chords {
	out, total := &chords{lo: s.lo.Y, height: s.hi.Y - s.lo.Y}, 0.0
	room := len(s.mesh.Triangles) * 5 / 8
	out.entries, out.exits = make([][3]vec.V3, 0, room), make([][3]vec.V3, 0, room)
	for i := range s.solids {
		for at := 0; at < len(s.solids[i].corners); at += 3 {
			a, b, c := s.triangle(&s.solids[i], at)
			if area := shadow(a, b, c); area < 0 {
				total -= area
				out.entries, out.areas = append(out.entries, [3]vec.V3{a, b, c}), append(out.areas, total)
			} else if area > 0 {
				for k, last := out.slab(min(a.Y, b.Y, c.Y)), out.slab(max(a.Y, b.Y, c.Y)); k <= last; k++ {
					out.slabs[k] = append(out.slabs[k], span{int32(len(out.exits)), float32(min(a.Z, b.Z, c.Z)), float32(max(a.Z, b.Z, c.Z))})
				}
				out.exits = append(out.exits, [3]vec.V3{a, b, c})
			}
		}
	}
	return out
}

// sample returns a point on a random chord, and the chord's length, which is 0 after a miss.
func (c *chords) sample(r *random) (p vec.V3, length float64) {
	i, _ := slices.BinarySearch(c.areas, r.next()*c.areas[len(c.areas)-1])
	t, u, v := &c.entries[i], r.next(), r.next()
	if u+v > 1 {
		u, v = 1-u, 1-v
	}
	p = t[0].Add(t[1].Sub(t[0]).Scale(u)).Add(t[2].Sub(t[0]).Scale(v))
	for _, s := range c.slabs[c.slab(p.Y)] {
		if p.Z < float64(s.lo) || p.Z > float64(s.hi) {
			continue
		}
		t := &c.exits[s.exit]
		if x, facing := pierce(p, t[0], t[1], t[2]); facing != 0 && x > p.X && (length == 0 || x-p.X < length) {
			length = x - p.X
		}
	}
	p.X += float64(length * r.next())
	return p, length
}

// sites returns distinct points inside the mesh, so that no cell is empty however
// thin the mesh is. A point weighted by its chord is uniform in the volume.
func (s *source) sites(opts Options) []vec.V3 {
	type candidate struct {
		at       vec.V3
		priority float64
		index    int
	}
	const (
		perSite = 16   // candidates
		focus   = 0.08 // the radius of the dense region around a hit, over the diagonal
	)
	chords, r, radius := s.chords(), random(opts.Seed), focus*s.hi.Sub(s.lo).Len()
	if chords.areas == nil {
		return nil
	}
	candidates := make([]candidate, 64+perSite*opts.Pieces)
	for i := range candidates {
		p, weight := chords.sample(&r)
		if opts.Hit != nil {
			away := p.Sub(vec.From32(*opts.Hit)).Scale(1 / radius)
			q := 1 + away.Dot(away)
			weight /= q * math.Sqrt(q)
		}
		candidates[i] = candidate{p, weight / r.next(), i}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.priority, a.priority), a.index-b.index) })
	var sites []vec.V3
	for _, c := range candidates {
		if len(sites) < opts.Pieces && !slices.Contains(sites, c.at) {
			sites = append(sites, c.at)
		}
	}
	return sites
}
