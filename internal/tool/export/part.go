package export

import (
	"slices"

	"ksbuild/internal/tool/glb"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// part is the faces of a shape that have one material, since a collider in glTF has only one.
type part struct {
	look.Patch
	material sceneconfig.Index // None for the collider's

	// What has been written for it so far.
	geometry, primitive glb.Object
	looks               map[int]int // from a style to a mesh
}

func (x *exporter) partsOf(shape sceneconfig.Index) []*part {
	if x.parts[shape] != nil {
		return x.parts[shape]
	}
	materials, patches := look.Split(look.Whole(x.scene, shape), func(run sceneconfig.Faces) sceneconfig.Index {
		return run.Material
	})
	for i, material := range materials {
		x.parts[shape] = append(x.parts[shape], &part{Patch: patches[i], material: material, looks: map[int]int{}})
	}
	return x.parts[shape]
}

// withBacks returns the triangles of a patch, and then the reverse of each that is two-sided.
func withBacks(p look.Patch) [][3]uint32 {
	all, rest := slices.Clip(p.Triangles), p.Triangles
	for _, run := range p.Faces {
		if run.TwoSided {
			for _, t := range rest[:run.Count] {
				all = append(all, [3]uint32{t[0], t[2], t[1]})
			}
		}
		rest = rest[run.Count:]
	}
	return all
}
