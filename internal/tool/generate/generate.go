// Package generate writes source code for a server: types for a project's scripts,
// structs and enums, and constants for what its scenes name. docs/generate.md describes it.
package generate

import (
	"fmt"

	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/scriptsource"
	"ksbuild/internal/settings/value"
)

// Language is one that code can be written in.
type Language string

// The languages.
const (
	Go         Language = "go"
	CSharp     Language = "csharp"
	TypeScript Language = "typescript"
)

// Extensions returns those that a source file may have.
func (l Language) Extensions() []string {
	return map[Language][]string{Go: {".go"}, CSharp: {".cs"}, TypeScript: {".ts", ".mts", ".cts"}}[l]
}

// Source returns the text of a file. scope is the package in Go, and the namespace in C#.
// The order of the scenes does not matter.
func Source(language Language, scope string, declared *scripts.Registry, scenes []Scene) ([]byte, error) {
	m := &model{declared: declared, records: recordsOf(declared), sets: gather(declared, scenes)}
	out := &printer{}
	out.line("%s", scriptsource.GeneratedMark)
	switch language {
	case Go:
		return writeGo(out, m, scope)
	case CSharp:
		writeCSharp(out, m, scope)
	case TypeScript:
		writeTypeScript(out, m)
	default:
		return nil, fmt.Errorf("there is no language %q", language)
	}
	return out.Bytes(), nil
}

// model is what every language writes.
type model struct {
	declared *scripts.Registry
	records  []record
	sets     []set
}

// record is a script or a struct. A script has its inherited properties too, rather than
// a base type, since it may give one of them another type.
type record struct {
	name     string
	fields   []value.Field
	isScript bool
	// summary goes on from "X is".
	summary string
}

func recordsOf(declared *scripts.Registry) (records []record) {
	for _, s := range declared.Scripts {
		summary := fmt.Sprintf(`the %s script "%s"`, s.Kind, s.Name)
		if s.Base != nil {
			summary += fmt.Sprintf(`, which derives from "%s"`, s.Base.Name)
		}
		records = append(records, record{s.Name, s.Type.Fields, true, summary + "."})
	}
	for _, t := range declared.Structs {
		records = append(records, record{t.Name, t.Fields, false, fmt.Sprintf(`the struct "%s".`, t.Name)})
	}
	return records
}

// typeNames returns the identifier of each declared type, by its name.
func (m *model) typeNames(in *scope) map[string]string {
	var wishes []wish
	for _, t := range m.declared.Enums {
		wishes = append(wishes, wish{t.Name, pascal(t.Name)})
	}
	for _, r := range m.records {
		wishes = append(wishes, wish{r.name, pascal(r.name)})
	}
	names := map[string]string{}
	for i, identifier := range in.declare(wishes) {
		names[wishes[i].name] = identifier
	}
	return names
}

func enumSummary(t *value.Type) string {
	if t.Kind == value.Flags {
		return fmt.Sprintf(`a set of the flags "%s".`, t.Name)
	}
	return fmt.Sprintf(`the enum "%s".`, t.Name)
}

// fieldSummary goes on from "X is".
func fieldSummary(f *value.Field) string {
	summary := fmt.Sprintf(`the property "%s", of the type %s.`, f.Name, f.Type.Name)
	if f.Help != "" {
		summary += " " + f.Help
	}
	return summary
}

// spelling is how a language writes the type of a property.
type spelling struct {
	builtin  map[string]string // by the name of the type
	declared map[string]string // likewise
	list     func(item string) string
}

func (s *spelling) of(t *value.Type) string {
	switch t.Kind {
	case value.Array:
		return s.list(s.of(t.Elem))
	case value.Enum, value.Flags, value.Struct:
		return s.declared[t.Name]
	case value.EntityRef, value.AssetRef, value.PrefabRef:
		return s.builtin["uint32"]
	case value.ClipRef:
		return s.builtin["string"]
	}
	return s.builtin[t.Name]
}

// integerOf returns the built-in type that holds every value of an enum.
func integerOf(t *value.Type) string {
	fitsInt32, fitsUint32 := true, true
	for _, m := range t.Enum.Members {
		fitsInt32 = fitsInt32 && int64(int32(m.Value)) == m.Value
		fitsUint32 = fitsUint32 && int64(uint32(m.Value)) == m.Value
	}
	switch {
	case t.Kind == value.Flags && fitsUint32:
		return "uint32"
	case t.Kind == value.Enum && fitsInt32:
		return "int32"
	}
	return "int64"
}
