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
	undone           int // collapses

	unprovedMesh   []int32 // triangles of the mesh that are not yet known to be near the source
	unprovedSource []int32 // and the other way round, with some that isProved has caught up with
	uncrossed      []int32 // triangles of the mesh that may cross others

	isProved  []bool  // by triangle of the source
	nearMesh  []int32 // by triangle of the source: one more than a triangle of the mesh that was seen near it
	reliances [][]pair
	restored  []bool // by triangle of the mesh: whether it has changed since the last round
	crossings crossings
	provers   sync.Pool // each holds a list as long as the source
}

// pair is a triangle of the source and one of the mesh. As a reliance, the proof for the first rests on the second.
type pair struct{ source, mesh int32 }

// findings are what one worker learns.
type findings struct {
	boundSq   float64
	reliances []pair
	sightings []pair  // triangles that are near each other, if not all over
	failed    []int32 // triangles to try again
	culprits  []int32 // collapses to undo
}

// prover is one worker's memory.
type prover struct {
	shadow shadow
	cover  cover
}

func newProof(s *simplifier, workers *parallel.Workers) *proof {
	limit := s.tolerance * (1 - 2*roundingShare)
	p := &proof{
		simplifier:     s,
		workers:        workers,
		limitSq:        limit * limit,
		unprovedSource: make([]int32, 0, len(s.triangles)),
		isProved:       make([]bool, len(s.triangles)),
		nearMesh:       make([]int32, len(s.triangles)),
		restored:       make([]bool, len(s.triangles)),
		crossings:      newCrossings(len(s.triangles)),
	}
	for t := range int32(len(s.triangles)) {
		if s.isOriginal(t) {
			continue
		}
		p.unprovedSource = append(p.unprovedSource, t)
		if s.triangles[t].removed == none {
			p.unprovedMesh = append(p.unprovedMesh, t)
		}
	}
	p.uncrossed = slices.Clone(p.unprovedMesh)
	// The bound will be about this, and knowing so from the start saves cutting.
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
		culprits := p.run(&p.unprovedMesh, p.proveMesh)
		if len(culprits) == 0 {
			isProved := func(t int32) bool { return p.isProved[t] }
			p.unprovedSource = sortedSet(slices.DeleteFunc(p.unprovedSource, isProved))
			culprits = p.run(&p.unprovedSource, p.proveSource)
		}
		if len(culprits) == 0 {
			p.uncrossed, culprits = p.crossings.find(p.simplifier, sortedSet(p.uncrossed))
		}
		if len(culprits) == 0 {
			return math.Sqrt(p.boundSq) * (1 + roundingShare)
		}
		p.undo(culprits)
		if p.undone == len(p.history) {
			return 0
		}
	}
}

// run proves some triangles, leaves those that failed, and returns the collapses to blame.
func (p *proof) run(unproved *[]int32, prove func(*prover, *findings, int32)) (culprits []int32) {
	triangles := *unproved
	all := parallel.Chunks(p.workers, len(triangles), func(lo, hi int) (f findings) {
		worker, _ := p.provers.Get().(*prover)
		if worker == nil {
			worker = &prover{shadow: shadow{source: p.source}}
		}
		defer p.provers.Put(worker)
		worker.cover.limitSq, worker.cover.boundSq = p.limitSq, p.boundSq
		for _, t := range triangles[lo:hi] {
			if !p.isOriginal(t) {
				prove(worker, &f, t)
			}
		}
		f.boundSq = worker.cover.boundSq
		return f
	})
	*unproved = nil
	for _, f := range all {
		p.boundSq = max(p.boundSq, f.boundSq)
		p.reliances = append(p.reliances, f.reliances)
		for _, r := range f.reliances {
			p.isProved[r.source] = true
		}
		for _, s := range f.sightings {
			p.nearMesh[s.source] = s.mesh + 1
		}
		*unproved = append(*unproved, f.failed...)
		culprits = append(culprits, f.culprits...)
	}
	return culprits
}

// proveMesh proves that a triangle of the mesh is near the source, the quick way if it can. That way also proves most
// of the source's triangles that lie over it.
func (p *proof) proveMesh(worker *prover, f *findings, t int32) {
	s, c := &worker.shadow, &worker.cover
	corners := p.corners(t)
	margin := min(16*p.noise, p.tolerance/20)
	limit := math.Sqrt(p.limitSq) - margin
	start, isUnder := t, false
	if s.aim(corners, margin) {
		start, isUnder = s.seek(t, &p.triangles[t].corners, limit)
	}
	isHopeless := false
	if isUnder {
		floor := min(max(math.Sqrt(c.boundSq)-margin, 0), limit)
		height := s.spread(start, floor, limit)
		if height <= limit {
			c.boundSq = max(c.boundSq, min((height+margin)*(height+margin), p.limitSq))
			f.reliances = appendPairs(f.reliances, s.within, t)
			f.sightings = appendPairs(f.sightings, s.across, t)
			return
		}
		// The true distance may be less than the height, but over many triangles it costs too much to find out.
		const fewTriangles = 32
		isHopeless = height > limit && len(s.queue) > fewTriangles
	}
	c.sheet = p.source
	if !isHopeless {
		if _, ok := c.prove(corners, start); ok {
			f.sightings = appendPairs(f.sightings, c.witnesses, t)
			return
		}
	}
	f.failed = append(f.failed, t)
	f.culprits = append(f.culprits, p.latestAt(t))
}

func appendPairs(pairs []pair, sources []int32, mesh int32) []pair {
	if cap(pairs)-len(pairs) < len(sources) {
		pairs = slices.Grow(pairs, max(len(sources), len(pairs)))
	}
	for _, source := range sources {
		pairs = append(pairs, pair{source: source, mesh: mesh})
	}
	return pairs
}

// proveSource proves that a triangle of the source is near the mesh.
func (p *proof) proveSource(worker *prover, f *findings, t int32) {
	c := &worker.cover
	c.sheet = p.mesh
	failed, ok := c.prove(p.source.shape(t), p.startFor(t))
	if !ok {
		f.failed = append(f.failed, t)
		f.culprits = append(f.culprits, p.blame(t, failed))
		return
	}
	for _, witness := range c.witnesses {
		f.reliances = append(f.reliances, pair{source: t, mesh: witness})
	}
}

// startFor returns a triangle of the mesh that is near one of the source.
func (p *proof) startFor(t int32) int32 {
	// An undone collapse removes no triangle, so all that were seen are still there.
	if p.nearMesh[t] != 0 {
		return p.nearMesh[t] - 1
	}
	if p.triangles[t].removed == none {
		return t
	}
	for _, n := range &p.source.across[t] {
		if n >= 0 && p.nearMesh[n] != 0 {
			return p.nearMesh[n] - 1
		}
	}
	corners := &p.source.Triangles[t]
	for _, v := range corners {
		if owner := p.samples.all[v].owner; owner != none {
			return owner
		}
	}
	// A collapse never leaves a vertex without a triangle.
	fan := p.fan(p.survivor(corners[0]))
	return fan[slices.IndexFunc(fan, func(n int32) bool { return p.triangles[n].removed == none })]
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
		p.undone++
		for _, t := range split {
			p.restored[t] = true
		}
		p.unprovedMesh = append(p.unprovedMesh, split...)
		p.unprovedSource = append(p.unprovedSource, split...)
		p.uncrossed = append(p.uncrossed, split...)
	}
	for i, reliances := range p.reliances {
		kept := reliances[:0]
		for _, r := range reliances {
			switch {
			case !p.restored[r.mesh]:
				kept = append(kept, r)
			case p.isProved[r.source]:
				p.isProved[r.source] = false
				p.nearMesh[r.source] = r.mesh + 1
				p.unprovedSource = append(p.unprovedSource, r.source)
			}
		}
		p.reliances[i] = kept
	}
	clear(p.restored)
	p.unprovedMesh = sortedSet(p.unprovedMesh)
}

func sortedSet(list []int32) []int32 {
	slices.Sort(list)
	return slices.Compact(list)
}
