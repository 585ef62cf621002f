package assemble

import (
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/value"
	"ksbuild/sceneconfig"
)

// structKind is the Kind of a ScriptType that is no script.
const structKind = "struct"

func rooms(level *Scene, writer *scriptWriter) (out []sceneconfig.Room) {
	declared := level.Authored.Declared
	registry := declared.Project.Scripts
	for _, record := range declared.Rooms {
		s := record.Settings
		plain := s.Plain(keys.Room, true)
		plain[keys.RoomFilter.Name] = max(0, declared.Tables.Filter(s.Word(keys.RoomFilter)))
		plain[keys.RoomMaterial.Name] = max(0, declared.Tables.Material(s.Word(keys.RoomMaterial)))
		for _, predictor := range keys.Predictors.Children {
			dropIdle(plain[keys.Predictors.Name].(map[string]any), predictor, s)
		}
		room := sceneconfig.Room{
			Name:          record.Name,
			Scripts:       writer.values(s, registry.Attached(s, keys.RoomScripts)),
			PlayerScripts: writer.values(s, registry.Attached(s, keys.PlayerScripts)),
		}
		project.Fill(&room, plain)
		out = append(out, room)
	}
	return out
}

func navMeshes(in *Input) (out []sceneconfig.NavMesh) {
	for _, agent := range in.level().Authored.Declared.Project.Agents {
		out = append(out, sceneconfig.NavMesh{Agent: agent.Name, File: tileset.FileName(in.Name, agent.Name)})
	}
	return out
}

// scriptTypes lists all of the project's, used or not, since a server may attach any of them at run time.
func scriptTypes(registry *scripts.Registry) (out []sceneconfig.ScriptType) {
	for _, s := range registry.Scripts {
		t := sceneconfig.ScriptType{Name: s.Name, Kind: s.Kind, Properties: properties(&s.Type)}
		if s.Base != nil {
			t.Base = s.Base.Name
		}
		out = append(out, t)
	}
	for _, t := range registry.Structs {
		out = append(out, sceneconfig.ScriptType{Name: t.Name, Kind: structKind, Properties: properties(t)})
	}
	return out
}

func properties(t *value.Type) (out []sceneconfig.Property) {
	for _, f := range t.Fields {
		out = append(out, sceneconfig.Property{Name: f.Name, Type: f.Type.Name, Shared: f.Shared})
	}
	return out
}

func enums(registry *scripts.Registry) (out []sceneconfig.Enum) {
	for _, t := range registry.Enums {
		e := sceneconfig.Enum{Name: t.Name, Flags: t.Kind == value.Flags}
		for _, m := range t.Enum.Members {
			e.Values = append(e.Values, sceneconfig.EnumValue{Name: m.Name, Value: m.Value, Display: m.Display})
		}
		out = append(out, e)
	}
	return out
}

func assets(level *Scene, writer *scriptWriter) (out []sceneconfig.Asset) {
	for _, asset := range level.Authored.Declared.Project.Scripts.Assets {
		if asset.Script == nil {
			continue
		}
		if values := writer.values(asset.Settings, []*scripts.Script{asset.Script}); values != nil {
			out = append(out, sceneconfig.Asset{ID: asset.ID, Name: asset.Name, Script: values[0]})
		}
	}
	return out
}
