package debris

import (
	"context"
	"crypto/sha256"
	"fmt"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/cache"
)

var hullRequest = collider.Request{Type: collider.Convex}

// fill makes the order's fragments, or leaves it none after an error.
func (o *order) fill(ctx context.Context, builder *build.Builder) {
	var pieces shattered
	key := o.cacheKey()
	if !builder.Load(ctx, key, func(data []byte) bool { return pieces.UnmarshalBinary(data) == nil }) {
		pieces = o.shatter()
		if pieces == nil {
			return
		}
		builder.Store(ctx, key, pieces)
	}
	density := o.density
	if o.mass > 0 {
		density = o.mass / pieces.volume()
	}
	fragments := make([]Fragment, len(pieces))
	for i := range pieces {
		var err error
		fragments[i], err = o.weigh(&pieces[i], density)
		if err != nil {
			o.reportFragment(i, err)
			return
		}
	}
	o.prefab.Fragments = fragments
}

// cacheKey leaves out mass and materials, so that tuning them shatters nothing again.
func (o *order) cacheKey() cache.Key {
	digest := build.Digest(&collider.Mesh{Vertices: o.mesh.Vertices, Triangles: o.mesh.Triangles})
	s := o.source
	return sha256.Sum256(fmt.Appendf(nil, "fracture %d %x %d %d %v", collider.Version, digest, s.Pieces, s.Seed, s.Hit))
}

// shatter breaks the mesh, and gives each fragment a hull for each of its islands. It returns nil after an error.
func (o *order) shatter() (pieces shattered) {
	for i, f := range o.source.Shatter(o.mesh, &o.diags) {
		p := piece{center: vec.From64(f.Center).To32(), volume: f.Volume}
		for _, points := range f.Islands() {
			hull, err := collider.Fit(&collider.Mesh{Vertices: points}, hullRequest)
			if err != nil {
				o.reportFragment(i, err)
				return nil
			}
			p.hulls = append(p.hulls, hull)
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func (o *order) reportFragment(i int, err error) {
	o.source.report(&o.diags, "fragment %d: %v", i, err).Fix("check the mesh's scale and mass, or try another fracture.seed")
}

// weigh makes a body of a piece. Its mass is that of the exact fragment, spread as in its hulls.
func (o *order) weigh(p *piece, density float64) (Fragment, error) {
	f := Fragment{Position: p.center, Body: o.motion}
	var placer collider.Placer
	for _, hull := range p.hulls {
		var err error
		f.Parts, err = placer.Place(f.Parts, hull, vec.Identity.Columns())
		if err != nil {
			return f, err
		}
	}
	mass := p.volume * density
	hulls := collider.MassOf(f.Parts, 1)
	inertia := vec.From64(hulls.Inertia).Scale(mass / hulls.Mass)
	f.Body.Mass = float32(mass)
	f.Body.Inertia = inertia.To32()
	f.Body.InertiaRotation = vec.QuatFrom64(hulls.InertiaRotation).To32()

	tooLarge := !inertia.Fits32() || !(vec.V3{X: mass}).Fits32()
	tooSmall := min(f.Body.Mass, float32(inertia.Smallest())) <= 0 // zero would be read as infinite
	if tooLarge || tooSmall {
		return f, fmt.Errorf("a mass of %g kg is too large or too small to publish", mass)
	}
	return f, nil
}
