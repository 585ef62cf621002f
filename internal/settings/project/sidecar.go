package project

import (
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/store/ledger"
)

// Endings of the files that lie beside a scene.
const (
	SidecarEnding = ".ks.yaml"
	LockEnding    = ".ks.lock"
)

// Name returns a scene's name: its file name without the extension.
func Name(scene string) string { return filepath.Base(Beside(scene, "")) }

// Beside returns the path of a scene with another ending.
func Beside(scene, ending string) string {
	return strings.TrimSuffix(scene, filepath.Ext(scene)) + ending
}

// Sidecar is the settings file of one scene.
type Sidecar struct {
	Settings keys.Set
	Entities []keys.Record
	Rooms    []keys.Record
	Rules    []Rule
	Includes []Include
	Pools    []Pool
	Manifest string // the file that Pools came from, if any
	Broken   bool
}

// LoadSidecar reads the sidecar of a scene. A scene without one gets an empty one.
func (p *Project) LoadSidecar(scene string, seen *ledger.Ledger, diags *diag.List) *Sidecar {
	file := Beside(scene, SidecarEnding)
	if !seen.Exists(file) {
		checkMisnamed(file, seen, diags)
		return &Sidecar{}
	}
	return p.ReadSidecar(tree.ReadYAML(file, seen, diags), seen, diags)
}

// ReadSidecar reads a parsed sidecar. doc is nil for one that did not parse.
func (p *Project) ReadSidecar(doc *tree.Doc, seen *ledger.Ledger, diags *diag.List) *Sidecar {
	s := &Sidecar{}
	s.Settings, s.Broken = readFile(&keys.Origin{Layer: keys.FromSidecar, Doc: doc, Declared: p.Scripts.Declared},
		keys.Sidecar, diags)
	s.Entities = s.Settings.Records(keys.Entities, diags)
	s.Rooms = s.Settings.Records(keys.Rooms, diags)
	s.Rules = readRules(s.Settings, diags)
	if doc != nil {
		s.Includes = readIncludes(s.Settings, filepath.Dir(doc.File))
		s.Pools, s.Manifest = readPools(s.Settings, filepath.Dir(doc.File), seen, diags)
	}
	return s
}

// MapEntityRefs returns a copy of the sidecar in which replace has seen each reference
// to a node that is written as text. entry is empty for a reference in a room or a rule.
func (s *Sidecar) MapEntityRefs(replace func(entry string, ref value.Ref) value.Ref) *Sidecar {
	hasRefs := func(s keys.Setting) bool { return s.Key.Type != nil && s.Key.Type.HasRefs() }
	mapSettings := func(entry string, settings *keys.Set) {
		if !slices.ContainsFunc(*settings, hasRefs) {
			return
		}
		replaceEntity := func(t *value.Type, ref value.Ref) value.Ref {
			if t.Kind != value.EntityRef || ref.Node == nil || !ref.Node.IsScalar() {
				return ref
			}
			return replace(entry, ref)
		}
		*settings = slices.Clone(*settings)
		for i, setting := range *settings {
			if hasRefs(setting) {
				(*settings)[i].Value = setting.Key.Type.MapRefs(setting.Value, replaceEntity)
			}
		}
	}
	out := *s
	out.Entities = slices.Clone(s.Entities)
	out.Rooms = slices.Clone(s.Rooms)
	out.Rules = slices.Clone(s.Rules)
	for i := range out.Entities {
		mapSettings(out.Entities[i].Name, &out.Entities[i].Settings)
	}
	for i := range out.Rooms {
		mapSettings("", &out.Rooms[i].Settings)
	}
	for i := range out.Rules {
		mapSettings("", &out.Rules[i].Settings)
	}
	return &out
}

// MergeRooms returns a scene's rooms: the project's, overridden key by key and
// added to by the sidecar's. There is always at least one.
func MergeRooms(p *Project, s *Sidecar) []keys.Record {
	rooms := slices.Clone(p.Rooms)
	for _, room := range s.Rooms {
		if i := slices.IndexFunc(rooms, func(r keys.Record) bool { return r.Name == room.Name }); i >= 0 {
			rooms[i].Settings = slices.Concat(rooms[i].Settings, room.Settings)
		} else {
			rooms = append(rooms, room)
		}
	}
	if len(rooms) == 0 {
		return []keys.Record{{Name: "Default"}}
	}
	return rooms
}

// checkMisnamed warns of a file that was surely meant to be the missing one.
func checkMisnamed(missing string, seen *ledger.Ledger, diags *diag.List) {
	for _, near := range []string{strings.TrimSuffix(missing, ".yaml") + ".yml", missing + ".txt"} {
		if seen.Exists(near) {
			diags.Add(diag.MisnamedFile, diag.Place{File: near}, "this file is not read").
				Fix("rename it to %s", filepath.Base(missing))
		}
	}
}

// CheckMisnamed warns of a near miss for a project file in dir.
func CheckMisnamed(dir string, seen *ledger.Ledger, diags *diag.List) {
	checkMisnamed(filepath.Join(dir, FileName), seen, diags)
}
