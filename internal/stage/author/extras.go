package author

import (
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

// extrasReader reads the `ks.` keys of a node's or a material's extras.
type extrasReader struct {
	root     *keys.Key
	parser   tree.JSONParser
	declared keys.Declared
	scratch  keys.Set
}

// read returns the settings in raw extras. Places are relative to what has them.
func (e *extrasReader) read(raw string, diags *diag.List) keys.Set {
	if raw == "" {
		return nil
	}
	root, err := e.parser.Parse(raw)
	// One allocation holds both, as a level may have a hundred thousand.
	held := &struct {
		origin keys.Origin
		doc    tree.Doc
	}{doc: tree.Doc{Pointer: "/extras", Root: *value.Unquote(&root)}}
	held.origin = keys.Origin{Layer: keys.FromExtras, Doc: &held.doc, Declared: e.declared}
	members := &held.doc.Root
	if err != nil || members.Kind == tree.String && looksLikeSettings(members.Text) {
		diags.Add(diag.BadValue, diag.Place{Pointer: "/extras"}, "the extras mention ks settings, and are not a JSON object").
			Fix(`write them as {"ks.body": "dynamic"}, with double quotes`)
		return nil
	}
	r := keys.Reader{Origin: &held.origin, Diags: diags, Set: e.scratch[:0]}
	r.Begin(e.root)
	var fromEditor keys.Set
	for i := range members.Items {
		member := &members.Items[i]
		path, ours := SettingPath(member.Key)
		if !ours {
			continue
		}
		if layer, isLayer := editorLayer(path); isLayer && e.root == keys.Entity {
			fromEditor = e.readEditorLayer(keys.Reader{Origin: r.Origin, Diags: diags, Set: fromEditor}, layer, member)
		} else {
			r.Member(path, member)
		}
	}
	e.scratch = r.Set
	return append(fromEditor, r.Set...)
}

// SettingsInExtras returns those of a node that is in no scene of the level. It leaves out what is wrong.
func SettingsInExtras(raw string, declared keys.Declared) keys.Set {
	reader := extrasReader{root: keys.Entity, declared: declared}
	return inLayerOrder(reader.read(raw, &diag.List{}))
}

// SettingPath returns what follows the prefix in a key of ours.
func SettingPath(key string) (path string, ours bool) {
	prefix, path, _ := strings.Cut(strings.TrimSpace(key), ".")
	return path, strings.EqualFold(prefix, "ks")
}

func looksLikeSettings(text string) bool {
	for _, start := range []string{`"ks.`, `'ks.`, `"ks"`, `'ks'`, `{ks`} {
		if strings.Contains(text, start) {
			return true
		}
	}
	return strings.HasPrefix(text, "ks.")
}

// hasSettings reports whether raw extras hold a key of ours, valid or not.
func hasSettings(raw string) bool {
	reader := extrasReader{root: keys.Entity, declared: keys.Declared{}}
	var found diag.List
	return raw != "" && (reader.read(raw, &found) != nil || found != nil)
}
