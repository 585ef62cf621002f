package assemble

import (
	"encoding/binary"
	"encoding/json"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// settingsTables fills the tables of physics, precision and network settings, which entities share.
type settingsTables struct {
	header *sceneconfig.Header
	// byText spares decoding equal settings again. byValue also finds those that are written differently.
	byText  map[string]settingsIndexes
	byValue map[string]sceneconfig.Index
	text    []byte // scratch
}

type settingsIndexes struct{ physics, precision, network sceneconfig.Index }

func newSettingsTables(header *sceneconfig.Header) *settingsTables {
	return &settingsTables{header: header, byText: map[string]settingsIndexes{}, byValue: map[string]sceneconfig.Index{}}
}

func hasSharedSettings(e *resolve.Entity) bool { return e.Spec.Overrides || hasNetwork(e) }

func hasNetwork(e *resolve.Entity) bool { return e.Spec.Network || e.Existence == resolve.ServerOnly }

// assign gives an entity the indexes of its settings, adding them to the tables if they are new.
func (t *settingsTables) assign(out *sceneconfig.Entity, e *resolve.Entity) {
	// Specs differ in many ways that these tables do not see, so the key is the text of the settings that they do.
	t.text = append(t.text[:0], byte(e.Existence))
	for i := range e.Spec.Settings {
		s := &e.Spec.Settings[i]
		if s.Key.In(keys.Physics) || s.Key.In(keys.Precision) || s.Key.In(keys.Network) {
			t.text = appendSetting(t.text, s)
		}
	}
	indexes, known := t.byText[string(t.text)]
	if !known {
		indexes = t.add(e)
		t.byText[string(t.text)] = indexes
	}
	out.Physics = indexes.physics
	out.Precision = indexes.precision
	out.Network = indexes.network
}

func (t *settingsTables) add(e *resolve.Entity) settingsIndexes {
	s := e.Spec.Settings
	indexes := settingsIndexes{sceneconfig.None, sceneconfig.None, sceneconfig.None}
	if plain := s.Plain(keys.Physics, false); len(plain) > 0 {
		indexes.physics = intern(t, &t.header.Physics, keys.Physics, plain)
	}
	if plain := s.Plain(keys.Precision, false); len(plain) > 0 {
		indexes.precision = intern(t, &t.header.Precision, keys.Precision, plain)
	}
	if hasNetwork(e) {
		plain := s.Plain(keys.Network, true)
		plain[keys.Existence.Name] = e.Existence.String()
		dropIdle(plain, keys.Predictor, s)
		dropIdle(plain, keys.ControllerPredictor, s)
		plain[keys.Animation.Name].(map[string]any)[keys.AnimationLayers.Name] = resolve.AnimationLayers(s)
		if !s.Has(keys.Animation) {
			delete(plain, keys.Animation.Name)
		}
		indexes.network = intern(t, &t.header.Network, keys.Network, plain)
	}
	return indexes
}

// dropIdle removes the keys that do nothing from a group, which is a member of parent.
func dropIdle(parent map[string]any, group *keys.Key, settings keys.Set) {
	subject := &keys.Subject{Settings: settings}
	for _, k := range group.Children {
		if k.WhyIdle(subject) != "" {
			delete(parent[group.Name].(map[string]any), k.Name)
		}
	}
}

func appendSetting(key []byte, s *keys.Setting) []byte {
	text := s.Node.Text
	if !s.Node.IsScalar() {
		data, _ := json.Marshal(s.Key.Type.Plain(s.Value)) // decoded values are finite
		text = string(data)
	}
	for _, part := range []string{s.Key.Path, s.Name, text} {
		key = binary.AppendUvarint(key, uint64(len(part)))
		key = append(key, part...)
	}
	return key
}

// intern returns the index in a table of the value that plain describes, adding it if it is new.
func intern[T any](t *settingsTables, table *[]T, group *keys.Key, plain map[string]any) sceneconfig.Index {
	var v T
	project.Fill(&v, plain)
	data, _ := json.Marshal(v) // plain structs of finite numbers
	key := group.Name + string(data)
	i, ok := t.byValue[key]
	if !ok {
		i = sceneconfig.Index(len(*table))
		*table = append(*table, v)
		t.byValue[key] = i
	}
	return i
}
