package resolve

import (
	"encoding/binary"
	"math"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/author"
)

// Job is one shape to build. Colliders that ask for the same share it.
type Job struct {
	Pieces  []Piece // none when the request needs no mesh
	Request collider.Request
	// Mesh is equal for jobs whose pieces are, so that they are read once.
	Mesh int32
	// Key is equal for jobs of any scene whose pieces are, while the files stay open.
	Key string
	// Surfaces says what the faces of the pieces are made of.
	Surfaces *author.Surfaces
}

// jobTable lists each distinct job once.
type jobTable struct {
	surfaces *author.Surfaces
	list     []Job
	scratch  []Piece
	key      []byte
	keys     []string // by mesh
	meshes   map[string]int32
	byMesh   [][]int32 // the first few jobs of each mesh, which a scan finds sooner than the map
	jobs     map[jobKey]int32
}

type jobKey struct {
	mesh    int32
	request collider.Request
}

func (t *jobTable) add(pieces []Piece, request collider.Request) int32 {
	mesh := t.mesh(pieces)
	for _, j := range t.byMesh[mesh] {
		if t.list[j].Request == request {
			return j
		}
	}
	key := jobKey{mesh, request}
	j, ok := t.jobs[key]
	if !ok {
		j = int32(len(t.list))
		t.list = append(t.list, Job{Pieces: slices.Clone(pieces), Request: request, Mesh: mesh, Key: t.keys[mesh], Surfaces: t.surfaces})
		t.jobs[key] = j
		if len(t.byMesh[mesh]) < 4 {
			t.byMesh[mesh] = append(t.byMesh[mesh], j)
		}
	}
	return j
}

// mesh numbers a list of pieces by their geometry and their transforms.
func (t *jobTable) mesh(pieces []Piece) int32 {
	if t.meshes == nil {
		t.meshes, t.jobs = map[string]int32{}, map[jobKey]int32{}
	}
	t.key = t.key[:0]
	for i := range pieces {
		n := &pieces[i]
		t.key = binary.LittleEndian.AppendUint32(t.key, n.Source.Serial)
		geometry := ^n.Index
		if !n.IsMesh {
			geometry = int32(n.Source.GeometryID(int(n.Index)))
		}
		t.key = binary.LittleEndian.AppendUint32(t.key, uint32(geometry))
		if len(pieces) == 1 && pieces[0].Transform == vec.Identity {
			break
		}
		for _, column := range pieces[i].Transform.Columns() {
			for _, x := range column {
				t.key = binary.LittleEndian.AppendUint64(t.key, math.Float64bits(x))
			}
		}
	}
	mesh, ok := t.meshes[string(t.key)]
	if !ok {
		mesh = int32(len(t.byMesh))
		t.keys = append(t.keys, string(t.key))
		t.byMesh = append(t.byMesh, nil)
		t.meshes[t.keys[mesh]] = mesh
	}
	return mesh
}
