package assemble

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

func (a *assembler) room(scene Part, record keys.Record) sceneconfig.Room {
	s := record.Settings
	plain := s.Plain(keys.Room, true)
	plain[keys.RoomFilter.Name] = max(0, scene.Filter(s.Word(keys.RoomFilter)))
	plain[keys.RoomMaterial.Name] = max(0, scene.Material(s.Word(keys.RoomMaterial)))
	for _, k := range keys.Predictors.Children {
		trimPredictor(plain[keys.Predictors.Name].(map[string]any), k)
	}
	w, registry := scriptWriter{Part: scene}, scene.Project.Scripts
	room := sceneconfig.Room{
		Name:          record.Name,
		Scripts:       w.scripts(s, registry.Attached(s, keys.RoomScripts)),
		PlayerScripts: w.scripts(s, registry.Attached(s, keys.PlayerScripts)),
	}
	project.Fill(&room, plain)
	return room
}

// trimPredictor removes the settings that a predictor's type does not use.
func trimPredictor(parent map[string]any, k *keys.Key) {
	predictor := parent[k.Name].(map[string]any)
	kind, _ := predictor[k.Short.Name].(string)
	maps.DeleteFunc(predictor, func(name string, _ any) bool {
		return name != k.Short.Name && !slices.Contains(keys.PredictorKeys[kind], name)
	})
}

// sharedSettings is an entity's indexes into the tables of settings.
type sharedSettings struct{ physics, precision, network sceneconfig.Index }

func hasSettings(e *resolve.Entity) bool { return e.Spec.Overrides || e.Spec.Network || e.ServerOnly }

// settings returns the indexes of an entity's settings, adding them to the tables if they are new.
func (a *assembler) settings(e *resolve.Entity) sharedSettings {
	out := sharedSettings{sceneconfig.None, sceneconfig.None, sceneconfig.None}
	// Specs differ in many ways that these tables do not see, so the key is the text of the settings that they do.
	a.key = append(a.key[:0], byte(e.Existence()[0]))
	for i := range e.Spec.Settings {
		if s := &e.Spec.Settings[i]; s.Key.In(keys.Physics) || s.Key.In(keys.Precision) || s.Key.In(keys.Network) {
			a.key = appendSetting(a.key, s)
		}
	}
	if known, ok := a.known[string(a.key)]; ok {
		return known
	}
	s := e.Spec.Settings
	if plain := s.Plain(keys.Physics, false); len(plain) > 0 {
		out.physics = intern(a, &a.out.Physics, keys.Physics, plain)
	}
	if plain := s.Plain(keys.Precision, false); len(plain) > 0 {
		out.precision = intern(a, &a.out.Precision, keys.Precision, plain)
	}
	if e.Spec.Network || e.ServerOnly {
		plain := s.Plain(keys.Network, true)
		plain[keys.Existence.Name] = e.Existence()
		trimPredictor(plain, keys.Predictor)
		trimPredictor(plain, keys.ControllerPredictor)
		if !s.Has(keys.Animation) {
			delete(plain, keys.Animation.Name)
		}
		out.network = intern(a, &a.out.Network, keys.Network, plain)
	}
	a.known[string(a.key)] = out
	return out
}

func appendSetting(key []byte, s *keys.Setting) []byte {
	text := s.Node.Text
	if !s.Node.IsScalar() {
		data, _ := json.Marshal(s.Key.Type.Plain(s.Value)) // decoded values are finite
		text = string(data)
	}
	for _, part := range []string{s.Key.Path, s.Name, text} {
		key = append(binary.AppendUvarint(key, uint64(len(part))), part...)
	}
	return key
}

// intern returns the index in a table of the value that plain describes, adding it if it is new.
func intern[T any](a *assembler, table *[]T, group *keys.Key, plain map[string]any) sceneconfig.Index {
	var v T
	project.Fill(&v, plain)
	data, _ := json.Marshal(v) // plain structs of finite numbers
	key := group.Name + string(data)
	i, ok := a.interned[key]
	if !ok {
		i = sceneconfig.Index(len(*table))
		*table, a.interned[key] = append(*table, v), i
	}
	return i
}
