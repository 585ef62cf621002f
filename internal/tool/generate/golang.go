package generate

import (
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ksbuild/internal/settings/value"
)

var goTypes = map[string]string{
	"bool": "bool", "string": "string", "float": "float32", "double": "float64",
	"int8": "int8", "int16": "int16", "int32": "int32", "int64": "int64",
	"uint8": "uint8", "uint16": "uint16", "uint32": "uint32", "uint64": "uint64",
	"vec2": "[2]float32", "vec3": "[3]float32", "vec4": "[4]float32", "quaternion": "[4]float32", "color": "[4]float32",
	"bool2": "[2]bool", "bool3": "[3]bool", "bool4": "[4]bool", "multi": "*Multi",
}

const goMulti = `
// Multi is the value of a property of the type multi. One that holds nothing is nil.
type Multi struct {
	Type  string ` + "`ks:\"type\"`" + `
	Value any    ` + "`ks:\"value\"`" + ` // as encoding/json decodes it
}`

// IsPackage reports whether a Go package may have a name.
func IsPackage(name string) bool { return token.IsIdentifier(name) && name != "_" }

// PackageFor returns the package that a Go file belongs in: that of the files beside it,
// else the one that it has, else its folder's name.
func PackageFor(file string) string {
	dir := filepath.Dir(file)
	entries, _ := os.ReadDir(dir) // the folder may be new
	var candidates []string
	for _, entry := range entries {
		name := entry.Name()
		isBuilt := !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
		if filepath.Ext(name) == ".go" && isBuilt && name != filepath.Base(file) {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	for _, candidate := range append(candidates, file) {
		if name := packageOf(candidate); name != "" {
			return name
		}
	}
	absolute, _ := filepath.Abs(dir) // without a working directory, nothing can be written
	if name := strings.ToLower(strings.Join(wordsOf(filepath.Base(absolute)), "")); IsPackage(name) {
		return name
	}
	return "generated"
}

// packageOf returns "" for a file that cannot be read, or that no build includes.
func packageOf(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly|parser.ParseComments)
	if err != nil {
		return ""
	}
	for _, group := range parsed.Comments {
		for _, line := range group.List {
			if strings.TrimSpace(line.Text) == "//go:build ignore" {
				return ""
			}
		}
	}
	return parsed.Name.Name
}

type goWriter struct {
	*printer
	spelling
}

func writeGo(out *printer, m *model, name string) ([]byte, error) {
	top := newScope(unicode.IsUpper, "Multi")
	w := goWriter{out, spelling{goTypes, m.typeNames(top), func(item string) string { return "[]" + item }}}
	// The constants of every enum and set share the package's scope.
	var wishes [][]wish
	for _, t := range m.declared.Enums {
		wishes = append(wishes, memberWishes(w.declared[t.Name], t))
	}
	for _, s := range m.sets {
		wishes = append(wishes, s.wishes(s.prefix))
	}
	identifiers := top.declare(slices.Concat(wishes...))

	w.line("\npackage %s", name)
	for _, t := range m.declared.Enums {
		w.enum(t, identifiers)
		identifiers = identifiers[len(t.Enum.Members):]
	}
	for _, r := range m.records {
		w.record(r)
	}
	w.line("%s", goMulti)
	for _, s := range m.sets {
		w.set(s, identifiers)
		identifiers = identifiers[len(s.constants):]
	}
	return format.Source(w.Bytes())
}

func (w goWriter) enum(t *value.Type, identifiers []string) {
	name := w.declared[t.Name]
	w.line("\n// %s is %s", name, comment(enumSummary(t), ""))
	w.line("type %s %s", name, integerOf(t))
	w.line("\n// The values of %s.\nconst (", name)
	for i, m := range t.Enum.Members {
		w.line("%s %s = %d // %s", identifiers[i], name, m.Value, comment(`"`+m.Display+`"`, ""))
	}
	w.line(")")
}

func (w goWriter) record(r record) {
	name := w.declared[r.name]
	w.line("\n// %s is %s", name, comment(r.summary, ""))
	if len(r.fields) == 0 {
		w.line("type %s struct{}", name)
		return
	}
	w.line("type %s struct {", name)
	for i, identifier := range newScope(unicode.IsUpper).declare(fieldWishes(r.fields)) {
		f := &r.fields[i]
		w.line("// %s is %s", identifier, comment(fieldSummary(f), ""))
		w.line("%s %s `%s`", identifier, w.of(f.Type), goTag(f.Name))
	}
	w.line("}")
}

// goTag names a property for sceneconfig's Decode.
func goTag(property string) string {
	key := "ks"
	if property == "-" || strings.Contains(property, ",") {
		key = "ksname"
	}
	return key + ":" + strings.ReplaceAll(strconv.Quote(property), "`", `\x60`)
}

func (w goWriter) set(s set, identifiers []string) {
	if len(s.constants) == 0 {
		return
	}
	w.line("\n// %s\nconst (", s.summary)
	for i, c := range s.constants {
		definition := fmt.Sprintf("uint32 = %d // %s", c.number, comment(`"`+c.name+`"`, ""))
		if s.isText {
			definition = "= " + strconv.Quote(c.name)
		}
		w.line("%s %s", identifiers[i], definition)
	}
	w.line(")")
}
