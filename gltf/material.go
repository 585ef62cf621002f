package gltf

import "ksbuild/internal/sys/jsonscan"

// Material is what physics can use of a glTF material.
type Material struct {
	Name        string
	Extras      string // raw JSON, "" for none
	DoubleSided bool
}

// MaterialRun is some triangles in a row that have one material.
type MaterialRun struct {
	Material  int32 // an index in File.Materials, or -1 for none
	Triangles int
}

// MeshMaterials returns the material of each primitive of a mesh that has
// triangles, or -1 for one without. It reads no buffer.
func (f *File) MeshMaterials(mesh int) (materials []int32) {
	for _, prim := range f.Meshes[mesh].primitives {
		if f.triangleCount(prim) > 0 {
			materials = append(materials, f.materialOf(prim))
		}
	}
	return materials
}

func (f *File) materialOf(prim primitive) int32 {
	if int(prim.material) >= len(f.Materials) {
		return -1
	}
	return prim.material
}

// materials takes whatever it cannot use for missing, since a file's looks are no reason to refuse it.
func (p *parser) materials() {
	s := &p.s
	if s.Peek() != jsonscan.Array {
		return
	}
	for s.Array(); s.Next(); {
		p.f.Materials = append(p.f.Materials, p.material())
	}
}

func (p *parser) material() (m Material) {
	s := &p.s
	if s.Peek() != jsonscan.Object {
		s.Skip()
		return m
	}
	for s.Object(); s.NextKey(); {
		switch key := s.Key(); {
		case key == "name" && s.Peek() == jsonscan.String:
			m.Name = s.Str()
		case key == "doubleSided" && s.Peek() == jsonscan.Bool:
			m.DoubleSided = s.Bool()
		case key == "extras":
			m.Extras = p.raw()
		}
	}
	return m
}
