package terrain

import (
	"math"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

const (
	// sampleSize is how many triangles are looked at to guess the cell, which is all that most meshes cost.
	sampleSize = 512
	// mostGuesses is how many of them are tried as the cell.
	mostGuesses = 24
	// legSlack is how far a triangle's leg may be from a cell's side, as a part of that side. Quantizing 256 m to
	// 14 bits changes a side of 25 cm by up to 9%.
	legSlack = 0.15
	// nodeSlack is how far a vertex may be from a node of the lattice and still belong to it, in cells.
	nodeSlack = 0.25
	// mostSteps is the furthest node from the origin along each axis. Two such numbers fit in 32 bits.
	mostSteps = math.MaxInt16 - 1
)

// lattice is the nodes origin + i*u + j*v, in the plane Y = 0. Seen from above, u is to v as X is to Z.
type lattice struct{ origin, u, v vec.V3 }

// node names a point of a lattice.
type node struct{ i, j int16 }

// offLattice is the node of a vertex that is near none.
var offLattice = node{math.MinInt16, math.MinInt16}

func (l *lattice) point(i, j float64) vec.V3 { return l.origin.Add(l.u.Scale(i)).Add(l.v.Scale(j)) }

// nodeOf returns the node that p is above or below, or offLattice.
func (l *lattice) nodeOf(p vec.V3) node {
	d := p.Sub(l.origin)
	x, z := d.Dot(l.u)/l.u.Dot(l.u), d.Dot(l.v)/l.v.Dot(l.v)
	i, j := math.Floor(x+0.5), math.Floor(z+0.5)
	isNear := math.Abs(x-i) <= nodeSlack && math.Abs(z-j) <= nodeSlack
	if !isNear || math.Abs(i) > mostSteps || math.Abs(j) > mostSteps {
		return offLattice
	}
	return node{int16(i), int16(j)}
}

// rotation turns X to u, which is not against X.
func (l *lattice) rotation() vec.Quat {
	direction := l.u.Unit()
	return vec.Quat{Y: -direction.Z, W: 1 + direction.X}.Unit()
}

func fromAbove(p vec.V3) vec.V3 { return vec.V3{X: p.X, Z: p.Z} }

// cellOf returns the lattice of which a triangle is half a cell. It must face up, and have a right angle from above.
func cellOf(m *surface.Mesh, triangle int) (l lattice, ok bool) {
	c := m.Corners(triangle)
	leastCosSq := legSlack * legSlack
	for k := range c {
		origin := fromAbove(c[k])
		v, u := fromAbove(c[(k+1)%3]).Sub(origin), fromAbove(c[(k+2)%3]).Sub(origin)
		cosSq := u.Dot(v) * u.Dot(v) / (u.Dot(u) * v.Dot(v))
		if cosSq < leastCosSq && v.Cross(u).Y > 0 {
			l, ok, leastCosSq = lattice{origin: origin, u: u, v: v}, true, cosSq
		}
	}
	return l, ok
}

// isAcross reports whether the other lattice is nearer to a quarter turn from l than to none or a half.
func (l *lattice) isAcross(other lattice) bool {
	along := other.u.Dot(l.u)
	return 2*along*along < other.u.Dot(other.u)*l.u.Dot(l.u)
}

// match returns the other lattice turned to agree with l, and whether it then has about the same cell.
func (l *lattice) match(other lattice) (lattice, bool) {
	if l.isAcross(other) {
		other.u, other.v = other.v, other.u.Neg()
	}
	if other.u.Dot(l.u) < 0 {
		other.u, other.v = other.u.Neg(), other.v.Neg()
	}
	isLike := func(a, b vec.V3) bool { return a.Sub(b).Dot(a.Sub(b)) <= legSlack*legSlack*b.Dot(b) }
	return other, isLike(other.u, l.u) && isLike(other.v, l.v)
}

// findLattice returns the lattice that the most triangles are half a cell of.
func findLattice(m *surface.Mesh, leastCells int, tolerance float64) (lattice, bool) {
	count := min(len(m.Triangles), sampleSize)
	var samples []lattice
	for n := range count {
		// A large prime stride visits each triangle once, and does not fall in step with a grid's rows.
		const stride = 2654435761
		if l, ok := cellOf(m, int(uint64(n)*stride%uint64(len(m.Triangles)))); ok {
			samples = append(samples, l)
		}
	}
	l, votes := mostVoted(samples, func(guess, sample *lattice) bool {
		_, ok := guess.match(*sample)
		return ok
	})
	// Half of the votes that the smallest field should get are enough, since the sample is small. A curved surface has
	// a few like triangles by chance.
	isTooFew := votes*len(m.Triangles) < leastCells*count || votes*32 < count
	if isTooFew {
		return l, false
	}
	l, vertices := meanCell(m, l)
	seed, _ := mostVoted(samples, func(guess, sample *lattice) bool {
		shifted := lattice{origin: guess.origin, u: l.u, v: l.v}
		_, ok := l.match(*guess)
		return ok && shifted.nodeOf(sample.origin) != offLattice
	})
	l.origin = seed.origin
	// A small error in the cell adds up to a whole one far away, so the fit grows outwards.
	for reach := 8; ; reach *= 4 {
		if isWhole := l.fit(vertices, reach, math.Inf(1)); isWhole {
			break
		}
	}
	// Vertices that were moved, as round a hole, would pull the lattice off the others.
	l.fit(vertices, mostSteps, tolerance)
	if l.u.X < 0 {
		l.u, l.v = l.u.Neg(), l.v.Neg()
	}
	return l, true
}

// mostVoted returns the one of the first samples that the most agree with.
func mostVoted(samples []lattice, agrees func(guess, sample *lattice) bool) (best lattice, most int) {
	for g := range min(len(samples), mostGuesses) {
		votes := 0
		for s := range samples {
			if agrees(&samples[g], &samples[s]) {
				votes++
			}
		}
		if votes > most {
			best, most = samples[g], votes
		}
		if 2*most > len(samples) {
			break
		}
	}
	return best, most
}

// meanCell returns the mean of the cells that are like a guess, and their vertices as seen from above. Jitter cancels
// out along each row, so the mean is much better than any one cell. It is turned to have their usual diagonal.
func meanCell(m *surface.Mesh, guess lattice) (mean lattice, vertices []vec.V3) {
	isUsed := make([]bool, len(m.Vertices))
	count, across := 0, 0
	for t, corners := range m.Triangles {
		l, ok := cellOf(m, t)
		if !ok {
			continue
		}
		turned, ok := guess.match(l)
		if !ok {
			continue
		}
		mean.u, mean.v = mean.u.Add(turned.u), mean.v.Add(turned.v)
		count++
		if guess.isAcross(l) {
			across++
		}
		isUsed[corners[0]], isUsed[corners[1]], isUsed[corners[2]] = true, true, true
	}
	// A triangle's long edge joins the ends of its u and v. A field's joins the two other corners.
	if 2*across < count {
		mean.u, mean.v = mean.v, mean.u.Neg()
	}
	vertices = make([]vec.V3, 0, min(len(m.Vertices), 3*count))
	for v, p := range m.Vertices {
		if isUsed[v] {
			vertices = append(vertices, fromAbove(p))
		}
	}
	mean.setSides(mean.u.Scale(1/float64(count)), mean.v.Scale(1/float64(count)), 1, 1)
	return mean, vertices
}

// setSides sets u and v to the pair at right angles that is nearest to the given one, each with a weight.
func (l *lattice) setSides(u, v vec.V3, weightU, weightV float64) {
	direction := u.Scale(u.Len() * weightU).Add(vec.V3{X: v.Z, Z: -v.X}.Scale(v.Len() * weightV)).Unit()
	// What is only rounding error is no rotation.
	const leastSin = 1e-8
	if math.Abs(direction.X) < leastSin || math.Abs(direction.Z) < leastSin {
		direction = vec.V3{X: math.Round(direction.X), Z: math.Round(direction.Z)}
	}
	across := vec.V3{X: -direction.Z, Z: direction.X}
	l.u, l.v = direction.Scale(direction.Dot(u)), across.Scale(across.Dot(v))
}

// fit moves l to the least-squares fit of the vertices that are within some steps of its origin, and some distance of
// a node. It reports whether none was too many steps away.
func (l *lattice) fit(vertices []vec.V3, reach int, distance float64) (isWhole bool) {
	var count, sumI, sumJ, sumII, sumIJ, sumJJ float64
	var sumOff, sumOffI, sumOffJ vec.V3
	isWhole = true
	for _, p := range vertices {
		n := l.nodeOf(p)
		if n == offLattice {
			continue
		}
		if max(int(n.i), -int(n.i), int(n.j), -int(n.j)) > reach {
			isWhole = false
			continue
		}
		i, j := float64(n.i), float64(n.j)
		off := p.Sub(l.point(i, j))
		if off.Dot(off) > distance*distance {
			continue
		}
		count++
		sumI += i
		sumJ += j
		sumII += float64(i * i)
		sumIJ += float64(i * j)
		sumJJ += float64(j * j)
		sumOff = sumOff.Add(off)
		sumOffI = sumOffI.Add(off.Scale(i))
		sumOffJ = sumOffJ.Add(off.Scale(j))
	}
	meanI, meanJ := sumI/count, sumJ/count
	ii, ij, jj := sumII-float64(meanI*sumI), sumIJ-float64(meanI*sumJ), sumJJ-float64(meanJ*sumJ)
	determinant := float64(ii*jj) - float64(ij*ij)
	if !(determinant >= 0.5) { // the four corners of one cell give 1
		return isWhole
	}
	offI, offJ := sumOffI.Sub(sumOff.Scale(meanI)), sumOffJ.Sub(sumOff.Scale(meanJ))
	centre := l.point(meanI, meanJ).Add(sumOff.Scale(1 / count))
	u := l.u.Add(offI.Scale(jj).Sub(offJ.Scale(ij)).Scale(1 / determinant))
	v := l.v.Add(offJ.Scale(ii).Sub(offI.Scale(ij)).Scale(1 / determinant))
	l.setSides(u, v, ii, jj)
	l.origin = centre.Sub(l.u.Scale(meanI)).Sub(l.v.Scale(meanJ))
	return isWhole
}
