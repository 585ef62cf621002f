package assemble

import (
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Reversing a heightfield's columns would give its cells the other diagonal. Swapping X
// and Z is a mirror that keeps it, and a quarter turn then makes that a mirror in X.
// The turn is made before the poses are mirrored, which reverses it.
var quarterTurn = vec.Quat{Y: math.Sqrt2 / 2, W: math.Sqrt2 / 2}

// mirrorHeightfields must come before the entities are mirrored.
func mirrorHeightfields(s *sceneconfig.Scene) {
	if len(s.Heightfields) == 0 {
		return
	}
	for i := range s.Heightfields {
		s.Heightfields[i] = transposed(&s.Heightfields[i])
	}
	for i := range s.Shapes {
		if shape := &s.Shapes[i]; shape.Type == sceneconfig.Heightfield {
			shape.Size[0], shape.Size[2] = shape.Size[2], shape.Size[0]
		}
	}
	turn := func(entities []sceneconfig.Entity) {
		for _, e := range entities {
			for i := range e.Colliders {
				if c := &e.Colliders[i]; s.Shapes[c.Shape].Type == sceneconfig.Heightfield {
					c.Rotation = vec.QuatFrom32(c.Rotation).Mul(quarterTurn).Unit().To32()
				}
			}
		}
	}
	turn(s.Entities)
	for _, prefab := range s.Prefabs {
		turn(prefab.Entities)
	}
}

func transposed(grid *sceneconfig.HeightGrid) sceneconfig.HeightGrid {
	out := sceneconfig.HeightGrid{Columns: grid.Rows, Rows: grid.Columns, Samples: make([]uint16, 0, len(grid.Samples))}
	for column := range grid.Columns {
		for row := range grid.Rows {
			out.Samples = append(out.Samples, grid.Samples[row*grid.Columns+column])
		}
	}
	if grid.Faces == nil {
		return out
	}
	var materials []sceneconfig.Index // by triangle; a heightfield's faces differ in nothing else
	for _, run := range grid.Faces {
		for range run.Count {
			materials = append(materials, run.Material)
		}
	}
	add := func(material sceneconfig.Index) {
		if len(out.Faces) == 0 || out.Faces[len(out.Faces)-1].Material != material {
			out.Faces = append(out.Faces, sceneconfig.Faces{Material: material})
		}
		out.Faces[len(out.Faces)-1].Count++
	}
	for column := range grid.Columns - 1 {
		for row := range grid.Rows - 1 {
			first := 2 * (row*(grid.Columns-1) + column)
			add(materials[first+1]) // the two triangles of a cell trade places
			add(materials[first])
		}
	}
	return out
}
