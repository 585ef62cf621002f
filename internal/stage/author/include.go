package author

import (
	"reflect"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read"
	"ksbuild/internal/stage/read/graph"
)

// layerParts gives the nodes of each part their settings, as if its file were alone.
func (a *author) layerParts() (files []*layeredFile) {
	for _, part := range a.Parts {
		first := len(*a.diags)
		file := a.layer(part.File)
		a.declarePrefabs(file.Scene)
		a.checkLevelKeys(file)
		(*a.diags)[first:].Prefix(part.Prefix)
		files = append(files, file)
	}
	return files
}

// partOf returns the part that a file is, or nil.
func (a *author) partOf(file *read.File) *read.Part {
	if i := slices.IndexFunc(a.Parts, func(p read.Part) bool { return p.File == file }); i >= 0 {
		return &a.Parts[i]
	}
	return nil
}

// checkLevelKeys reports what a part says of the whole level. Two parts could disagree on it.
func (a *author) checkLevelKeys(part *layeredFile) {
	levelSidecar := project.Beside(a.Level.Source.Path, project.SidecarEnding)
	for _, setting := range part.Sidecar.Settings {
		if setting.Key == keys.Rooms || setting.Key == keys.Pools {
			a.diags.Add(diag.LevelOnly, setting.Place(), "a part cannot have `%s`, which are for the whole level",
				setting.Key.Name).Fix("move them to %s", levelSidecar)
		}
	}
	for _, setting := range part.world {
		if !reflect.DeepEqual(setting.Value, a.declared.Rooms[0].Settings.Value(setting.Key)) {
			a.diags.Add(diag.NoEffect, diag.Place{File: part.Source.Path},
				"the world's %s in a part does nothing, and the level has another", setting.Key.Name).
				Fix("set it under `rooms` in %s", levelSidecar)
		}
	}
}

// withoutEntriesOfParts reports the entries of a sidecar that are for nodes of other files, and returns the rest.
func (a *author) withoutEntriesOfParts(unplaced []keys.Record, file *Scene) []keys.Record {
	return slices.DeleteFunc(unplaced, func(entry keys.Record) bool {
		i := slices.IndexFunc(a.Parts, func(p read.Part) bool { return strings.HasPrefix(entry.Name+"/", p.Prefix) })
		if _, isOwn := file.FindEntry(entry.Name); i < 0 || isOwn {
			return false
		}
		part := a.Parts[i]
		sidecar := project.Beside(part.Source.Path, project.SidecarEnding)
		problem := a.diags.Add(diag.UnknownNode, entry.Place(), "%q is a path of the level, in the part %s",
			entry.Name, part.Source.Path).Fix("write a rule in %s", sidecar)
		if own, isBelow := strings.CutPrefix(entry.Name, part.Prefix); isBelow {
			problem.Fix("write the entry in %s, as %q", sidecar, own)
		}
		return true
	})
}

// join returns one scene of a level's own file and its parts, or nil past a limit.
func join(files []Part, diags *diag.List) *Scene {
	level := files[0].Own
	var graphs []*graph.Graph
	var groups []*graph.Source
	next := int32(len(level.Nodes))
	for i := 1; i < len(files); i++ {
		part := &files[i]
		part.First = next + 1 // after its root
		next = part.First + int32(len(part.Own.Nodes))
		graphs = append(graphs, part.Own.Graph)
		groups = append(groups, graph.Group(part.Path(), part.Name))
	}
	g := level.Graph.Join(graphs, groups, diags)
	if g == nil {
		return nil
	}
	whole := level.derive(g)
	whole.parts = files
	for _, file := range files {
		whole.addFile(file)
	}
	rooms := level.Declared.Rooms
	for i := range rooms {
		rooms[i].Settings = files[0].inLevel(rooms[i].Settings)
	}
	return whole
}

// addFile gives the nodes of one file their settings in the level.
func (s *Scene) addFile(file Part) {
	profiles := make([]int32, len(file.Own.Profiles))
	for p, settings := range file.Own.Profiles {
		profiles[p] = s.addProfile(file.inLevel(settings))
	}
	for i, node := range file.Own.Nodes {
		node.Profile = profiles[node.Profile]
		s.Nodes[int(file.First)+i] = node
	}
}

// inLevel returns settings that call the file's nodes by their numbers and paths in the level.
func (p Part) inLevel(settings keys.Set) keys.Set {
	namesNodes := func(s keys.Setting) bool { return s.Key == keys.StandsFor || s.Key.Type.HasRefs() }
	if !slices.ContainsFunc(settings, namesNodes) {
		return settings
	}
	settings = slices.Clone(settings)
	for i := range settings {
		switch s := &settings[i]; {
		case s.Key == keys.StandsFor && s.Value.(int32) != graph.None:
			s.Value = p.First + s.Value.(int32)
		case s.Key.Type.HasRefs():
			s.Value = s.Key.Type.MapRefs(s.Value, p.refInLevel)
		}
	}
	return settings
}

// refInLevel ties a reference to the file's own node, if it has one, so that no
// other file can take it over. Any other is left to be looked up in the whole level.
func (p Part) refInLevel(t *value.Type, ref value.Ref) value.Ref {
	if t.Kind != value.EntityRef || ref.Target == "" {
		return ref
	}
	g := p.Own.Graph
	if _, isPath := g.ByPath(ref.Target); isPath || ref.Relative != "" {
		ref.Target = p.Prefix + ref.Target
		return ref
	}
	switch named := g.ByName(ref.Target); len(named) {
	case 0:
		if i, wasPath := p.Own.Find(ref.Target); wasPath {
			ref.Target = p.Prefix + g.Nodes[i].Path
		}
	case 1:
		ref.Target = p.Prefix + g.Nodes[named[0]].Path
		ref.Exact = true
	default: // resolve lists them
		ref.Target = p.Prefix + ref.Target
	}
	return ref
}

// silencedInPart reports whether a diagnostic is about a part whose sidecar silences its code.
func (s *Scene) silencedInPart(d *diag.Diagnostic) bool {
	return slices.ContainsFunc(s.parts, func(part Part) bool {
		if !slices.Contains(project.Silenced(part.Own.Sidecar.Settings, keys.SilenceAll), d.Code.Name) {
			return false
		}
		files := []string{
			part.Path(),
			project.Beside(part.Path(), project.SidecarEnding),
			project.Beside(part.Path(), project.LockEnding),
		}
		return strings.HasPrefix(d.Entity, part.Prefix) || slices.Contains(files, d.File)
	})
}
