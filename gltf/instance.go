package gltf

import (
	"fmt"

	"ksbuild/internal/geom/vec"
)

const extInstancing = "EXT_mesh_gpu_instancing"

// Instance is one copy of a node's mesh. Its transform is in the node's space.
type Instance struct {
	Translation [3]float64
	Rotation    [4]float64 // x, y, z, w, of unit length
	Scale       [3]float64
}

// instancing holds a node's accessors; -1 for none. other is any custom attribute.
type instancing struct{ translation, rotation, scale, other int32 }

func (p *parser) instancing(node int) {
	in, s := instancing{-1, -1, -1, -1}, &p.s
	for s.Object(); s.NextKey(); {
		if s.Key() != "attributes" {
			continue
		}
		for s.Object(); s.NextKey(); {
			switch s.Key() {
			case "TRANSLATION":
				in.translation = p.index()
			case "ROTATION":
				in.rotation = p.index()
			case "SCALE":
				in.scale = p.index()
			default:
				in.other = p.index()
			}
		}
	}
	p.f.instanced[node] = in
}

// first returns an accessor that gives the number of instances, or -1.
func (in instancing) first() int32 {
	if best := max(in.translation, in.rotation, in.scale); best >= 0 {
		return best
	}
	return in.other
}

func (p *parser) checkInstances() {
	f := p.f
	var total int64
	for _, node := range sortedKeys(f.instanced) {
		in, pointer := f.instanced[node], fmt.Sprintf("/nodes/%d/extensions/%s/attributes", node, extInstancing)
		if !p.hasAccessors(pointer, in.translation, in.rotation, in.scale, in.other) || in.first() < 0 {
			continue
		}
		count := f.accessors[in.first()].count
		for _, index := range []int32{in.translation, in.rotation, in.scale} {
			if index >= 0 && f.accessors[index].count != count {
				p.add(f.bad(pointer, "the instance attributes of %s differ in length: %d and %d", f.nodeLabel(int32(node)), f.accessors[index].count, count))
				break
			}
		}
		total += count
	}
	if limit := min(maxNodes-int64(len(f.Nodes)), freeInstances+f.size/bytesPerInstance); total > limit {
		p.add(f.errorf(codeTooLarge, "/nodes", hintSplit, "there are %d instances, and the limit for this file is %d", total, limit))
	}
}

// Instances reads a node's EXT_mesh_gpu_instancing. It returns nil for a node
// without it. The error is an *Error.
func (f *File) Instances(node int) ([]Instance, error) {
	if f.Nodes[node].Extensions == "" {
		return nil, nil
	}
	in, ok := f.instanced[node]
	if !ok || in.first() < 0 {
		return nil, nil
	}
	translations, err := f.readFloats(in.translation, "VEC3")
	if err != nil {
		return nil, err
	}
	rotations, err := f.readFloats(in.rotation, "VEC4")
	if err != nil {
		return nil, err
	}
	scales, err := f.readFloats(in.scale, "VEC3")
	if err != nil {
		return nil, err
	}
	out := make([]Instance, f.accessors[in.first()].count)
	for i := range out {
		one := Instance{Rotation: [4]float64{3: 1}, Scale: [3]float64{1, 1, 1}}
		widen(one.Translation[:], translations, i)
		widen(one.Rotation[:], rotations, i)
		widen(one.Scale[:], scales, i)
		one.Rotation = vec.QuatFrom64(one.Rotation).Unit().To64()
		out[i] = one
	}
	return out, nil
}

// widen copies element i of values, if there are any, to out.
func widen(out []float64, values []float32, i int) {
	if values != nil {
		for k := range out {
			out[k] = float64(values[i*len(out)+k])
		}
	}
}

// readFloats returns the components of a whole accessor, all finite, or nil for an index of -1.
func (f *File) readFloats(index int32, shape string) ([]float32, error) {
	if index < 0 {
		return nil, nil
	}
	s, err := f.openAccessor(index, shape)
	if err != nil {
		return nil, err
	}
	out := make([]float32, s.count*widths[shape])
	if err := readAccessor(s, out, 0, int(widths[shape]), s.decodeFloats); err != nil {
		return nil, err
	}
	for i, x := range out {
		if !finite(x) {
			return nil, f.bad(s.pointer, "element %d is not finite", int64(i)/widths[shape])
		}
	}
	return out, nil
}
