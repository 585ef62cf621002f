// Package scriptsource reads script declarations from C# and Go server code, and
// gives them as trees of the shape that the project file uses. See
// docs/script-sources.md.
package scriptsource

import (
	"path/filepath"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/store/ledger"
)

const (
	maxBytes = 16 << 20
	maxDepth = 100 // of types, expressions and chains of bases or constants
)

// Read translates source files together, since a type may use one from another
// file. It returns a Doc for each readable file, in order, whose root may hold
// the maps enums, structs and scripts. A name may occur twice in a map.
func Read(files []string, read *ledger.Ledger, diags *diag.List) []*tree.Doc {
	var sources []*source
	seen := map[string]bool{}
	for _, file := range files {
		if seen[file] {
			continue
		}
		seen[file] = true
		if data, ok := tree.ReadText(file, maxBytes, read, diags); ok {
			sources = append(sources, newSource(file, string(data), diags))
		}
	}
	return translate(sources)
}

func translate(sources []*source) []*tree.Doc {
	var cs, golang []*source
	var docs []*tree.Doc
	for _, s := range sources {
		switch strings.ToLower(filepath.Ext(s.File)) {
		case ".cs":
			cs = append(cs, s)
		case ".go":
			golang = append(golang, s)
		default:
			s.diags.Add(diag.SourceLanguage, diag.Place{File: s.File}, "expected a .cs or a .go file")
			continue
		}
		docs = append(docs, s.Doc)
	}
	readCSharp(cs)
	readGo(golang)
	return docs
}

// source is a file and the tree that it is being turned into.
type source struct {
	*tree.Doc
	text  string
	diags *diag.List
}

func newSource(file, text string, diags *diag.List) *source {
	return &source{&tree.Doc{File: file, Root: mapAt(tree.Pos{Line: 1, Column: 1})}, text, diags}
}

func (s *source) warn(code *diag.Code, at tree.Pos, format string, args ...any) *diag.Diagnostic {
	return s.diags.Add(code, diag.Place{File: s.File, Line: int(at.Line), Column: int(at.Column)}, format, args...)
}

// declare adds n to a section, even if the name is taken.
func (s *source) declare(section, name string, n tree.Node) {
	if s.Root.Get(section) == nil {
		set(&s.Root, section, mapAt(n.At))
	}
	add(s.Root.Get(section), name, n)
}

func mapAt(at tree.Pos) tree.Node { return tree.Node{Kind: tree.Map, At: at} }

func listAt(at tree.Pos, items ...tree.Node) tree.Node {
	return tree.Node{Kind: tree.List, At: at, Items: items}
}

func stringAt(at tree.Pos, s string) tree.Node { return tree.Node{Kind: tree.String, At: at, Text: s} }

func numberAt(at tree.Pos, s string) tree.Node { return tree.Node{Kind: tree.Number, At: at, Text: s} }

func boolAt(at tree.Pos, b bool) tree.Node {
	if b {
		return tree.Node{Kind: tree.Bool, At: at, Text: "true"}
	}
	return tree.Node{Kind: tree.Bool, At: at, Text: "false"}
}

func add(m *tree.Node, key string, n tree.Node) {
	n.Key, n.KeyAt = key, n.At
	m.Items = append(m.Items, n)
}

// set adds a member, or replaces the one with the key.
func set(m *tree.Node, key string, n tree.Node) {
	if old := m.Get(key); old != nil {
		n.Key, n.KeyAt = key, n.At
		*old = n
		return
	}
	add(m, key, n)
}

// moved returns a copy of n that is wholly at one place.
func moved(n tree.Node, at tree.Pos) tree.Node {
	items := n.Items
	n.At, n.Items = at, nil
	if n.Key != "" {
		n.KeyAt = at
	}
	for _, item := range items {
		n.Items = append(n.Items, moved(item, at))
	}
	return n
}

// enumValue is a member of an enum's values.
func enumValue(number tree.Node, display string) tree.Node {
	if display == "" {
		return number
	}
	n := mapAt(number.At)
	add(&n, "value", number)
	add(&n, "display", stringAt(number.At, display))
	return n
}
