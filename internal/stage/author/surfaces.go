package author

import (
	"slices"
	"strconv"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// Surface is what a glTF material means for physics.
type Surface struct {
	Material    sceneconfig.Index // None for the entity's
	Passable    bool              // its faces do not collide
	DoubleSided bool
}

// PlainSurface is that of a face without a material.
var PlainSurface = Surface{Material: sceneconfig.None}

// Surfaces has the surface of each material of a level's files.
type Surfaces struct {
	byFile map[*graph.Source][]Surface
	// These say whether any surface is passable, or names a material. In most levels none does.
	AnyPassable, AnyMaterial bool
}

// Of returns the surface of a material of a file, or of none for -1.
func (s *Surfaces) Of(file *graph.Source, material int32) Surface {
	if material < 0 {
		return PlainSurface
	}
	return s.byFile[file][material]
}

// IsPassable reports whether a mesh has faces, and none of them collides.
func (s *Surfaces) IsPassable(file *graph.Source, mesh int) bool {
	if !s.AnyPassable || mesh < 0 {
		return false
	}
	materials := file.MeshMaterials(mesh)
	return len(materials) > 0 && !slices.ContainsFunc(materials, func(m int32) bool { return !s.Of(file, m).Passable })
}

// readSurfaces finds the surface of each material of a file.
func (d *Declarations) readSurfaces(file *graph.Source, diags *diag.List) {
	surfaces := make([]Surface, len(file.Materials))
	if d.surfaceIndex == nil {
		d.surfaceIndex = project.NewRuleIndex(d.Project.Surfaces)
	}
	for i, material := range file.Materials {
		settings := d.SurfaceSettings(file, i, diags)
		surfaces[i] = Surface{
			Material:    d.Tables.Material(settings.Word(keys.SurfaceMaterial)),
			Passable:    !settings.Bool(keys.SurfaceCollide),
			DoubleSided: material.DoubleSided,
		}
		d.Surfaces.AnyPassable = d.Surfaces.AnyPassable || surfaces[i].Passable
		d.Surfaces.AnyMaterial = d.Surfaces.AnyMaterial || surfaces[i].Material != sceneconfig.None
	}
	d.Surfaces.byFile[file] = surfaces
}

// SurfaceSettings returns the project's entries that match a material of a file, and then its own extras.
func (d *Declarations) SurfaceSettings(file *graph.Source, material int, diags *diag.List) (settings keys.Set) {
	name := file.Materials[material].Name
	for _, r := range d.surfaceIndex.Candidates(name) {
		if rule := &d.Project.Surfaces[r]; rule.Matches(name, name) {
			settings = concat(settings, rule.Settings)
		}
	}
	return concat(settings, d.materialExtras(file, material, diags))
}

func (d *Declarations) materialExtras(file *graph.Source, material int, diags *diag.List) keys.Set {
	var problems diag.List
	reader := extrasReader{root: keys.GLTFMaterial}
	settings := reader.read(file.Materials[material].Extras, &problems)
	d.checkNames(settings, &problems)
	for _, problem := range problems {
		problem.File = file.Path
		problem.Pointer = "/materials/" + strconv.Itoa(material) + problem.Pointer
		problem.Message = "material " + strconv.Quote(file.Materials[material].Name) + ": " + problem.Message
		if problem.Code == diag.UnknownKey { // it may be a node's key in the wrong place, which does no harm
			problem.Code = diag.NoEffect
		}
		*diags = append(*diags, problem)
	}
	return settings
}
