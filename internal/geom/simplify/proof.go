package simplify

import (
	"math"
	"slices"
	"sync"

	"ksbuild/internal/sys/parallel"
)

// roundingShare is the part of the tolerance that is set aside for the proof's own rounding errors.
const roundingShare = 1e-6

// proof bounds the distance between the source and the simplified mesh, and undoes collapses until it can.
type proof struct {
	*simplifier
	workers          *parallel.Workers
	limitSq, boundSq float64

	unprovedSource []int32 // triangles of the source that are not yet known to be near the mesh
	unprovedMesh   []int32 // and the other way round
	reliances      [][]reliance
	nearSource     []int32 // by triangle of the mesh: one of the source that is near it
	restored       []bool  // by triangle of the mesh: whether it has changed since the last round
	crossings      crossings
	shadows        sync.Pool // each holds a list as long as the source
}

// reliance says that a triangle of the source was proved near the mesh by way of one of the mesh's triangles.
type reliance struct{ source, witness int32 }

// findings are what one worker learns.
type findings struct {
	boundSq   float64
	reliances []reliance
	failed    []int32 // triangles to try again
	culprits  []int32 // collapses to undo
}

func newProof(s *simplifier, workers *parallel.Workers) *proof {
	limit := s.tolerance * (1 - 2*roundingShare)
	p := &proof{
		simplifier:     s,
		workers:        workers,
		limitSq:        limit * limit,
		unprovedSource: make([]int32, 0, len(s.triangles)),
		nearSource:     make([]int32, len(s.triangles)),
		restored:       make([]bool, len(s.triangles)),
	}
	for t := range int32(len(s.triangles)) {
		p.nearSource[t] = t
		if s.isOriginal(t) {
			continue
		}
		p.unprovedSource = append(p.unprovedSource, t)
		if s.triangles[t].removed == none {
			p.unprovedMesh = append(p.unprovedMesh, t)
		}
	}
	// The bound will be at least this, and knowing so from the start saves cutting.
	p.boundSq = s.noise * s.noise / (1 << 20)
	for i := range s.samples.all {
		if distSq := s.samples.all[i].distSq; distSq > p.boundSq && distSq <= p.limitSq {
			p.boundSq = distSq
		}
	}
	return p
}

// establish returns the bound. Each round undoes a collapse or is the last, and the source itself needs no proof.
func (p *proof) establish() float64 {
	for {
		culprits := p.run(&p.unprovedSource, p.proveSource)
		if len(culprits) == 0 {
			changed := p.unprovedMesh
			culprits = p.run(&p.unprovedMesh, p.proveMesh)
			culprits = p.crossings.find(p.simplifier, changed, culprits)
			p.unprovedMesh = append(p.unprovedMesh, p.crossings.failed...)
		}
		if len(culprits) == 0 {
			return math.Sqrt(p.boundSq) * (1 + roundingShare)
		}
		p.undo(culprits)
	}
}

// run proves some triangles, leaves those that failed, and returns the collapses to blame.
func (p *proof) run(unproved *[]int32, prove func([]int32) findings) (culprits []int32) {
	triangles := *unproved
	all := parallel.Chunks(p.workers, len(triangles), func(lo, hi int) findings { return prove(triangles[lo:hi]) })
	*unproved = nil
	for _, f := range all {
		p.boundSq = max(p.boundSq, f.boundSq)
		p.reliances = append(p.reliances, f.reliances)
		for _, r := range f.reliances {
			p.nearSource[r.witness] = r.source
		}
		*unproved = append(*unproved, f.failed...)
		culprits = append(culprits, f.culprits...)
	}
	return culprits
}

// proveSource proves that triangles of the source are near the mesh.
func (p *proof) proveSource(triangles []int32) (f findings) {
	c := cover{sheet: p.mesh, limitSq: p.limitSq, boundSq: p.boundSq}
	f.reliances = make([]reliance, 0, len(triangles)*3/2)
	for _, t := range triangles {
		start, isEnough := p.nearMesh(t, c.boundSq)
		if isEnough {
			f.reliances = append(f.reliances, reliance{source: t, witness: start})
			continue
		}
		if p.isOriginal(t) {
			continue
		}
		if failed, ok := c.prove(p.source.shape(t), start); !ok {
			f.failed = append(f.failed, t)
			f.culprits = append(f.culprits, p.blame(t, failed))
			continue
		}
		for _, witness := range c.witnesses {
			f.reliances = append(f.reliances, reliance{source: t, witness: witness})
		}
	}
	f.boundSq = c.boundSq
	return f
}

// nearMesh returns a triangle of the mesh near one of the source, and whether the samples prove it within the bound.
func (p *proof) nearMesh(t int32, boundSq float64) (near int32, isEnough bool) {
	corners := &p.source.Triangles[t]
	a, b, c := &p.samples.all[corners[0]], &p.samples.all[corners[1]], &p.samples.all[corners[2]]
	if a.owner != none && a.owner == b.owner && a.owner == c.owner {
		return a.owner, a.distSq <= boundSq && b.distSq <= boundSq && c.distSq <= boundSq
	}
	if near = max(a.owner, b.owner, c.owner); near == none {
		return t, false // none of its corners has ever left, so it is still there
	}
	return near, false
}

// blame returns the collapse to undo because a triangle of the source is too far from one of the mesh.
func (p *proof) blame(source, failed int32) int32 {
	culprit := p.latestAt(failed)
	if culprit != none {
		return culprit
	}
	for _, v := range p.source.Triangles[source] {
		culprit = max(culprit, p.vertices[p.survivor(v)].latest)
	}
	return culprit
}

// proveMesh proves that triangles of the mesh are near the source.
func (p *proof) proveMesh(triangles []int32) (f findings) {
	c := cover{sheet: p.source, limitSq: p.limitSq, boundSq: p.boundSq}
	s, _ := p.shadows.Get().(*shadow)
	if s == nil {
		s = &shadow{source: p.source}
	}
	defer p.shadows.Put(s)
	for _, t := range triangles {
		if !p.isOriginal(t) && !p.isNearSource(t, s, &c) {
			f.failed = append(f.failed, t)
			f.culprits = append(f.culprits, p.latestAt(t))
		}
	}
	f.boundSq = c.boundSq
	return f
}

// isNearSource proves one triangle of the mesh, the quick way if it can, and raises the cover's bound.
func (p *proof) isNearSource(t int32, s *shadow, c *cover) bool {
	corners := p.corners(t)
	margin := min(16*p.noise, p.tolerance/20)
	limit := math.Sqrt(p.limitSq) - margin
	start := p.nearSource[t]
	if s.aim(corners, margin) {
		isUnder := s.isUnder(start, limit)
		for id := p.samples.first[t]; id != none && !isUnder; id = p.samples.all[id].next {
			start = p.source.fan(uint32(id))[0]
			isUnder = s.isUnder(start, limit)
		}
		if isUnder {
			floor := min(max(math.Sqrt(c.boundSq)-margin, 0), limit)
			height := s.spread(start, floor, limit)
			if height <= limit {
				c.boundSq = max(c.boundSq, min((height+margin)*(height+margin), p.limitSq))
				return true
			}
			// The true distance may be less than the height, but over many triangles it costs too much to find out.
			const fewTriangles = 32
			if height > limit && len(s.queue) > fewTriangles {
				return false
			}
		}
	}
	_, ok := c.prove(corners, start)
	return ok
}

// undo takes back some collapses and the later ones that rest on them, and notes what must be proved again.
func (p *proof) undo(culprits []int32) {
	var split []int32
	for len(culprits) > 0 {
		id := culprits[len(culprits)-1]
		if p.vertices[p.history[id].from].removed != id {
			culprits = culprits[:len(culprits)-1]
			continue
		}
		if blocker := p.blocker(id); blocker != none {
			culprits = append(culprits, blocker)
			continue
		}
		split = p.split(id, split[:0])
		p.reseatSamples(split)
		for _, t := range split {
			p.restored[t] = true
		}
		p.unprovedMesh = append(p.unprovedMesh, split...)
		p.unprovedSource = append(p.unprovedSource, split...)
	}
	for i, reliances := range p.reliances {
		kept := reliances[:0]
		for _, r := range reliances {
			if p.restored[r.witness] {
				p.unprovedSource = append(p.unprovedSource, r.source)
			} else {
				kept = append(kept, r)
			}
		}
		p.reliances[i] = kept
	}
	clear(p.restored)
	p.unprovedSource = sortedSet(p.unprovedSource)
	p.unprovedMesh = sortedSet(p.unprovedMesh)
}

func sortedSet(list []int32) []int32 {
	slices.Sort(list)
	return slices.Compact(list)
}
