package gltf

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"ksbuild/internal/geom/vec"
)

// deform is what a node does to its mesh.
type deform struct {
	skin    int32     // -1 for none
	weights []float64 // nil for the mesh's own
	id      int       // the node's GeometryID
}

type skin struct {
	joints       []int32
	inverseBinds int32 // an accessor; -1 for identities

	once     sync.Once
	matrices []vec.Affine // from the mesh to the world, by joint
	err      error
}

func sortedKeys[V any](m map[int]V) []int { return slices.Sorted(maps.Keys(m)) }

func (p *parser) skin() {
	out, s := &skin{inverseBinds: -1}, &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "joints":
			out.joints = p.indexList()
		case "inverseBindMatrices":
			out.inverseBinds = p.index()
		case "extras":
			p.keepExtras(fmt.Sprintf("/skins/%d", len(p.f.skins)))
		}
	}
	p.f.skins = append(p.f.skins, out)
}

func (p *parser) weights() (list []float64) {
	for p.s.Array(); p.s.Next(); {
		list = append(list, p.s.Float())
	}
	return list
}

// deformOf returns the record of the node being parsed.
func (p *parser) deformOf(node int) *deform {
	if p.f.deforms[node] == nil {
		p.f.deforms[node] = &deform{skin: -1}
	}
	return p.f.deforms[node]
}

// checkDeforms drops the records that change nothing, and numbers the others.
func (p *parser) checkDeforms() {
	f, ids := p.f, map[string]int{}
	for _, node := range sortedKeys(f.deforms) {
		d, mesh := f.deforms[node], f.Nodes[node].Mesh
		if int(d.skin) >= len(f.skins) {
			p.add(f.outOfRange(fmt.Sprintf("/nodes/%d/skin", node), "skin", d.skin, len(f.skins)))
		}
		if mesh < 0 || int(mesh) >= len(f.Meshes) {
			delete(f.deforms, node)
			continue
		}
		m := &f.Meshes[mesh]
		if !m.jointed {
			d.skin = -1 // engines draw such a mesh at its node
		}
		if slices.Equal(d.weights, m.weights) {
			d.weights = nil
		}
		if d.skin < 0 && d.weights == nil {
			delete(f.deforms, node)
			continue
		}
		key := fmt.Sprint(mesh, d.skin, d.weights)
		if ids[key] == 0 {
			ids[key] = len(f.Meshes) + len(f.variants)
			f.variants = append(f.variants, mesh)
		}
		d.id = ids[key]
	}
}

// Skinned reports whether a node's mesh follows a skin. Its Geometry is then in
// world space, posed by the joints as they stand, and the node's own transform does not apply.
func (f *File) Skinned(node int) bool {
	d := f.deforms[node]
	return d != nil && d.skin >= 0
}

// GeometryID returns a small number that is equal for nodes whose Geometry is
// the same by construction, or -1 for a node without a mesh. It is the mesh's
// index, or for a node with a skin or its own morph weights, a number past those.
func (f *File) GeometryID(node int) int {
	if d := f.deforms[node]; d != nil {
		return d.id
	}
	return int(f.Nodes[node].Mesh)
}

// world returns a node's transform to world space. Results are kept, since
// joints share their ancestors.
func (f *File) world(node int32) vec.Affine {
	f.worldsLock.Lock()
	defer f.worldsLock.Unlock()
	var chain []int32
	out := vec.TRS(vec.V3{}, vec.Quat{W: 1}, vec.V3{X: 1, Y: 1, Z: 1})
	for at := node; at >= 0; at = f.Nodes[at].Parent {
		if known, ok := f.worlds[at]; ok {
			out = known
			break
		}
		chain = append(chain, at)
	}
	for _, at := range slices.Backward(chain) {
		out = out.Mul(f.Nodes[at].local())
		f.worlds[at] = out
	}
	return out
}

func affine(m *[16]float64) vec.Affine {
	return vec.FromColumns([4][3]float64{[3]float64(m[0:]), [3]float64(m[4:]), [3]float64(m[8:]), [3]float64(m[12:])})
}

func (f *File) jointMatrices(index int32) ([]vec.Affine, error) {
	s := f.skins[index]
	s.once.Do(func() {
		if s.err = f.checkJoints(index); s.err == nil {
			s.matrices, s.err = f.poseSkin(s, fmt.Sprintf("/skins/%d", index))
		}
	})
	return s.matrices, s.err
}

func (f *File) checkJoints(skin int32) error {
	for i, joint := range f.skins[skin].joints {
		if int(joint) >= len(f.Nodes) {
			return f.outOfRange(fmt.Sprintf("/skins/%d/joints/%d", skin, i), "node", joint, len(f.Nodes))
		}
	}
	return nil
}

func (f *File) poseSkin(s *skin, pointer string) ([]vec.Affine, error) {
	var binds []float32
	if s.inverseBinds >= 0 {
		if int(s.inverseBinds) >= len(f.accessors) {
			return nil, f.outOfRange(pointer+"/inverseBindMatrices", "accessor", s.inverseBinds, len(f.accessors))
		}
		from, err := f.openAccessor(s.inverseBinds, "MAT4")
		if err != nil {
			return nil, err
		}
		if from.count < int64(len(s.joints)) {
			return nil, f.bad(pointer+"/inverseBindMatrices", "the skin has %d joints, but only %d matrices", len(s.joints), from.count)
		}
		binds = make([]float32, 16*len(s.joints))
		if err := readAccessor(from, binds, 0, 16, from.decodeFloats); err != nil {
			return nil, err
		}
	}
	out := make([]vec.Affine, len(s.joints))
	for i, joint := range s.joints {
		bind := [16]float64{0: 1, 5: 1, 10: 1, 15: 1}
		widen(bind[:], binds, i)
		out[i] = f.world(joint).Mul(affine(&bind))
	}
	return out, nil
}

// openAttribute opens an accessor that runs beside a part's positions.
func (b *meshBuilder) openAttribute(p part, index int32, shape string) (*source, error) {
	if s := p.decoded[index]; s != nil && s.shape == shape {
		return s, nil
	}
	s, err := b.f.openAccessor(index, shape)
	if err == nil && s.count < p.positions.count {
		return nil, b.f.bad(s.pointer+"/count", "the count is %d, but %s has %d vertices", s.count, b.label(), p.positions.count)
	}
	return s, err
}

// morph adds the weighted targets to points, which start at vertex first.
func (b *meshBuilder) morph(p part, points [][3]float32, first int64) error {
	var offsets [][3]float32
	for i, target := range p.targets {
		if target < 0 || i >= len(b.weights) || b.weights[i] == 0 {
			continue
		}
		s, err := b.openAttribute(p, target, "VEC3")
		if err != nil {
			return err
		}
		offsets = append(offsets[:0], make([][3]float32, len(points))...)
		if err := readAccessor(s, offsets, first, 1, s.decodePoints); err != nil {
			return err
		}
		for k, offset := range offsets {
			points[k] = vec.From32(points[k]).Add(vec.From32(offset).Scale(b.weights[i])).To32()
		}
	}
	return nil
}

// influenceSet is four joints and four weights for each of a span of vertices.
type influenceSet struct{ joints, weights []float32 }

// influences are a primitive's sets. A joint with a weight is in range.
type influences []influenceSet

// readInfluences reads the sets for count vertices from first on, for a skin with so many joints.
func (b *meshBuilder) readInfluences(p part, first int64, count, joints int) (influences, error) {
	out := make(influences, len(p.influences))
	for n, accessors := range p.influences {
		var values [2][]float32 // joints, then weights
		for i, index := range accessors {
			s, err := b.openAttribute(p, index, "VEC4")
			if err != nil {
				return nil, err
			}
			values[i] = make([]float32, 4*count)
			if err := readAccessor(s, values[i], first, 4, s.decodeFloats); err != nil {
				return nil, err
			}
		}
		out[n] = influenceSet{joints: values[0], weights: values[1]}
		for i, joint := range out[n].joints {
			inRange := joint >= 0 && joint < float32(joints)
			if out[n].weights[i] != 0 && !inRange {
				return nil, b.f.bad(accessorPointer(accessors[0]),
					"joint %v of %s is out of range: its skin has %d", joint, b.label(), joints)
			}
		}
	}
	return out, nil
}

// appendWeights appends a vertex's weights as the file has them, and returns their sum too.
// If that is zero, it binds the vertex to the first joint, as engines do.
func (sets influences) appendWeights(out []Weight, vertex int) (_ []Weight, total float64) {
	start := len(out)
	for _, set := range sets {
		for i := 4 * vertex; i < 4*vertex+4; i++ {
			if weight := set.weights[i]; weight != 0 {
				out = append(out, Weight{Joint: int32(set.joints[i]), Share: weight})
				total += float64(weight)
			}
		}
	}
	if total == 0 {
		return append(out[:start], Weight{Share: 1}), 1
	}
	return out, total
}

// appendShares appends a vertex's weights divided by their sum, since quantized ones do not add up to 1.
func (sets influences) appendShares(out []Weight, vertex int) []Weight {
	start := len(out)
	out, total := sets.appendWeights(out, vertex)
	for i := start; i < len(out); i++ {
		out[i].Share = float32(float64(out[i].Share) / total)
	}
	return out
}

// pose moves points, which start at vertex first, to where the joints put them.
// It returns what moved them, or nil for a skin without joints.
func (b *meshBuilder) pose(p part, points [][3]float32, first int64) (influences, error) {
	matrices, err := b.f.jointMatrices(b.skin)
	if err != nil {
		return nil, err
	}
	sets, err := b.readInfluences(p, first, len(points), len(matrices))
	if err != nil || len(matrices) == 0 {
		return nil, err
	}
	var weights []Weight
	for k, point := range points {
		var sum vec.V3
		var total float64
		weights, total = sets.appendWeights(weights[:0], k)
		for _, w := range weights {
			sum = sum.Add(matrices[w.Joint].Apply(vec.From32(point)).Scale(float64(w.Share)))
		}
		points[k] = sum.Scale(1 / total).To32()
	}
	return sets, nil
}
