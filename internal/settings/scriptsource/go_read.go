package scriptsource

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/tree"
)

type goFile struct {
	*source
	lines *token.File
	ast   *ast.File
	pkg   string // its folder and its package's name
}

// offsetAt counts columns in characters, where go/token counts bytes.
func (s *source) offsetAt(line, offset int) tree.Pos {
	before := s.text[:min(offset, len(s.text))]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return tree.Pos{Line: int32(max(line, 1)), Column: int32(column)}
}

func (f *goFile) at(pos token.Pos) tree.Pos {
	p := f.lines.PositionFor(pos, false)
	return f.offsetAt(p.Line, p.Offset)
}

type goType struct {
	*goFile
	name       string
	spec       *ast.TypeSpec
	directives []option
	constants  []goConstant
	used       bool
}

type goConstant struct {
	file  *goFile
	name  *ast.Ident
	spec  *ast.ValueSpec
	value constant.Value
}

type goProgram struct {
	all    []*goType
	byName map[string][]*goType
}

func readGo(sources []*source) {
	p := goProgram{byName: map[string][]*goType{}}
	fset := token.NewFileSet()
	var packages []string
	files := map[string][]*goFile{}
	for _, src := range sources {
		if f := parseGo(fset, src); f != nil {
			if files[f.pkg] == nil {
				packages = append(packages, f.pkg)
			}
			files[f.pkg] = append(files[f.pkg], f)
			p.collectTypes(f)
		}
	}
	for _, pkg := range packages {
		p.collectConstants(fset, files[pkg])
	}
	for _, t := range p.all {
		if t.directive("script") != nil {
			p.script(t)
		}
	}
	for _, t := range p.all {
		if !t.used && slices.ContainsFunc(t.fields(), func(f *ast.Field) bool { _, ok := ksTag(f); return ok }) {
			t.warn(diag.SourceBase, t.at(t.spec.Pos()), "%s has ks tags, and is neither a script nor a property's type",
				t.name).
				Fix("put //ks:script entity on the line above it")
		}
	}
}

func parseGo(fset *token.FileSet, src *source) *goFile {
	base := fset.Base()
	file, err := parser.ParseFile(fset, src.File, src.text, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok && len(list) > 0 {
		offset := min(list[0].Pos.Offset, len(src.text))
		src.warn(diag.SourceSyntax, src.offsetAt(strings.Count(src.text[:offset], "\n")+1, offset),
			"the file is left out: %s", list[0].Msg)
		return nil
	}
	return &goFile{src, fset.File(token.Pos(base)), file, filepath.Dir(src.File) + ":" + file.Name.Name}
}

var directiveNames = []string{"abstract", "display", "flags", "hideFromOwnership", "requires", "script", "shared"}

func (f *goFile) directivesIn(groups ...*ast.CommentGroup) (found []option) {
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			// gofmt puts a space before a directive that it does not take for one.
			line, ok := strings.CutPrefix(strings.TrimSpace(comment.Text[2:]), "ks:")
			if !ok {
				continue
			}
			name, rest, _ := strings.Cut(line, " ")
			d := option{name, strings.TrimSpace(rest), f.at(comment.Pos())}
			found = append(found, d)
			if !slices.Contains(directiveNames, name) {
				f.warn(diag.SourceAttribute, d.at, "unknown directive ks:%s", name).
					Fix("%s", text.Suggest(name, directiveNames, ""))
			}
		}
	}
	return found
}

func (p *goProgram) collectTypes(f *goFile) {
	for _, decl := range f.ast.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.TYPE {
			for _, s := range gen.Specs {
				spec := s.(*ast.TypeSpec)
				t := &goType{goFile: f, name: spec.Name.Name, spec: spec, directives: f.directivesIn(gen.Doc, spec.Doc)}
				p.all, p.byName[t.name] = append(p.all, t), append(p.byName[t.name], t)
			}
		}
	}
}

// collectConstants lets go/types work out iota and the rest. Imports are not
// loaded, so its errors are expected, and what depends on one stays unknown.
func (p *goProgram) collectConstants(fset *token.FileSet, files []*goFile) {
	var trees []*ast.File
	for _, f := range files {
		trees = append(trees, f.ast)
	}
	info := types.Info{Defs: map[*ast.Ident]types.Object{}}
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	_, _ = config.Check("server", fset, trees, &info)
	for _, f := range files {
		for _, decl := range f.ast.Decls {
			gen, ok := decl.(*ast.GenDecl)
			if !ok || gen.Tok != token.CONST {
				continue
			}
			for _, s := range gen.Specs {
				for _, name := range s.(*ast.ValueSpec).Names {
					c, ok := info.Defs[name].(*types.Const)
					if !ok || name.Name == "_" {
						continue
					}
					if named, ok := types.Unalias(c.Type()).(*types.Named); ok {
						if t := p.lookup(f, ast.NewIdent(named.Obj().Name())); t != nil {
							t.constants = append(t.constants, goConstant{f, name, s.(*ast.ValueSpec), c.Val()})
						}
					}
				}
			}
		}
	}
}

// lookup finds a named type, through a pointer.
func (p *goProgram) lookup(f *goFile, expr ast.Expr) *goType {
	name, matches := "", func(t *goType) bool { return t.pkg == f.pkg }
	switch e := expr.(type) {
	case *ast.StarExpr:
		return p.lookup(f, e.X)
	case *ast.Ident:
		name = e.Name
	case *ast.SelectorExpr:
		pkg := types.ExprString(e.X)
		for _, spec := range f.ast.Imports {
			if spec.Name != nil && spec.Name.Name == pkg {
				pkg = filepath.Base(strings.Trim(spec.Path.Value, "\"`"))
			}
		}
		name = e.Sel.Name
		matches = func(t *goType) bool { return t.ast.Name.Name == pkg && t.pkg != f.pkg }
	}
	if i := slices.IndexFunc(p.byName[name], matches); i >= 0 {
		return p.byName[name][i]
	}
	return nil
}

func (t *goType) directive(name string) *option {
	if i := slices.IndexFunc(t.directives, func(d option) bool { return d.name == name }); i >= 0 {
		return &t.directives[i]
	}
	return nil
}

func (t *goType) fields() []*ast.Field {
	if s, ok := t.spec.Type.(*ast.StructType); ok {
		return s.Fields.List
	}
	return nil
}

func (p *goProgram) script(t *goType) {
	t.used = true
	n := mapAt(t.at(t.spec.Pos()))
	if _, ok := t.spec.Type.(*ast.StructType); !ok {
		t.warn(diag.SourceSyntax, n.At, "%s is left out: a script must be a struct", t.name).
			Fix("embed the other type in a struct")
		return
	}
	for _, d := range t.directives {
		switch d.name {
		case "script":
			if d.value != "" {
				set(&n, "kind", stringAt(d.at, d.value))
			}
		case "abstract", "shared", "hideFromOwnership":
			set(&n, d.name, d.flag())
		case "requires":
			if n.Get(d.name) == nil {
				set(&n, d.name, listAt(d.at))
			}
			for name := range strings.FieldsSeq(strings.ReplaceAll(d.value, ",", " ")) {
				n.Get(d.name).Items = append(n.Get(d.name).Items, stringAt(d.at, name))
			}
		}
	}
	properties := mapAt(n.At)
	p.properties(&properties, &n, []*goType{t})
	set(&n, "properties", properties)
	t.declare("scripts", t.name, n)
}

// properties adds the tagged fields of the last type in path, which the ones before
// it embed. An embedded script is the base of script, if that is not nil.
func (p *goProgram) properties(properties, script *tree.Node, path []*goType) {
	owner, t := path[0], path[len(path)-1]
	for _, field := range t.fields() {
		tag, tagged := ksTag(field)
		names, at := field.Names, t.at(field.Pos())
		mentionsUs := field.Tag != nil && strings.Contains(field.Tag.Value, "ks:")
		if !tagged && mentionsUs && !strings.Contains(field.Tag.Value, `ks:"-"`) {
			t.warn(diag.SourceSyntax, t.at(field.Tag.Pos()), "cannot understand this tag, so the field is left out").
				Fix(`write ks:"name,option=value"`)
		}
		if names == nil && tagged {
			names = []*ast.Ident{{NamePos: field.Pos(), Name: lastName(field.Type)}}
		}
		if names == nil && (field.Tag == nil || !strings.Contains(field.Tag.Value, `ks:"-"`)) {
			switch embedded := p.lookup(t.goFile, field.Type); {
			case embedded == nil:
				if name := types.ExprString(field.Type); !strings.HasPrefix(strings.TrimPrefix(name, "*"), "sync.") {
					t.warn(diag.SourceBase, at, "%s embeds %s, which is in none of the source files", t.name, name).
						Fix("add its file to scriptSources, or tag the field `ks:\"-\"`")
				}
			case embedded.directive("script") != nil && (script == nil || script.Get("base") != nil):
				t.warn(diag.SourceBase, at, "%s cannot derive from %s: only a script has a base, and only one",
					owner.name, embedded.name).
					Fix("embed a struct that is not a script")
			case embedded.directive("script") != nil:
				if t.source != owner.source {
					at = script.At
				}
				set(script, "base", stringAt(at, embedded.name))
			case !slices.Contains(path, embedded):
				embedded.used = true
				path = append(path[:len(path):len(path)], embedded)
				p.properties(properties, script, path)
			}
		}
		for _, name := range names {
			if !tagged {
				break
			}
			if key, n, ok := p.property(t, field, name, tag); ok && t.source != owner.source {
				add(properties, key, moved(n, properties.At))
			} else if ok {
				add(properties, key, n)
			}
		}
	}
}

func lastName(expr ast.Expr) string {
	s := types.ExprString(expr)
	return s[strings.LastIndexAny(s, ".*")+1:]
}

var goTypes = map[string]string{
	"bool": "bool", "string": "string", "float32": "float", "float64": "double", "any": "multi", "interface{}": "multi",
	"int": "int", "int8": "int8", "int16": "int16", "int32": "int32", "int64": "int64", "rune": "int32",
	"uint": "uint32", "uint8": "uint8", "uint16": "uint16", "uint32": "uint32", "uint64": "uint64", "byte": "uint8",
	"[2]float32": "vec2", "[3]float32": "vec3", "[2]bool": "bool2", "[3]bool": "bool3", "[4]bool": "bool4",
	"Vec2": "vec2", "Vector2": "vec2", "Vec3": "vec3", "Vector3": "vec3",
	"Quat": "quaternion", "Quaternion": "quaternion", "Color": "color",
	"Entity": "entity", "EntityID": "entity", "Prefab": "prefab",
	"PrefabID": "prefab", "Asset": "asset", "AssetID": "asset",
}

// typeName returns the published name of a type, and declares the enum or struct that it uses.
func (p *goProgram) typeName(f *goFile, expr ast.Expr, depth int) (string, error) {
	t := p.lookup(f, expr)
	switch array, _ := expr.(*ast.ArrayType); {
	case depth > maxDepth:
		return "", errors.New("its type contains itself")
	case array != nil && goTypes[types.ExprString(expr)] != "":
		return goTypes[types.ExprString(expr)], nil
	case array != nil:
		name, err := p.typeName(f, array.Elt, depth+1)
		return name + "[]", err
	case t != nil && t.directive("script") != nil:
		return t.name, nil
	case goTypes[lastName(expr)] != "" && !strings.Contains(types.ExprString(expr), "[") && (t == nil || len(t.constants) == 0 || strings.HasSuffix(t.name, "ID")):
		return goTypes[lastName(expr)], nil
	case t == nil:
		return "", fmt.Errorf("the type %s is unknown, or cannot be published", types.ExprString(expr))
	case t.used:
		return t.name, nil
	}
	n := mapAt(t.at(t.spec.Pos()))
	if _, ok := t.spec.Type.(*ast.StructType); ok {
		t.used = true
		properties := mapAt(n.At)
		p.properties(&properties, nil, []*goType{t})
		set(&n, "properties", properties)
		t.declare("structs", t.name, n)
		return t.name, nil
	}
	name, err := p.typeName(t.goFile, t.spec.Type, depth+1)
	if !integerType.MatchString(name) || len(t.constants) == 0 {
		return name, err
	}
	t.used = true
	t.enum(n)
	return t.name, nil
}

// integerType matches the published names of the integer types.
var integerType = regexp.MustCompile(`^u?int\d*$`)

func (t *goType) enum(n tree.Node) {
	if d := t.directive("flags"); d != nil {
		set(&n, "flags", d.flag())
	}
	values := mapAt(n.At)
	for _, c := range t.constants {
		at, display := c.file.at(c.name.Pos()), ""
		if !c.name.IsExported() && ast.IsExported(t.name) { // such as a count at the end
			continue
		}
		if c.value.Kind() != constant.Int {
			c.file.warn(diag.SourceValue, at, "%s is left out: its value is not a constant of this package",
				c.name.Name)
			continue
		}
		for _, d := range c.file.directivesIn(c.spec.Doc, c.spec.Comment) {
			if d.name == "display" {
				display = d.value
			}
		}
		if c.file != t.goFile {
			at = n.At
		}
		add(&values, memberName(t.name, c.name.Name), enumValue(numberAt(at, c.value.ExactString()), display))
	}
	set(&n, "values", values)
	t.declare("enums", t.name, n)
}

// memberName turns the AccessRedKey of type Access into RED_KEY.
func memberName(typeName, name string) string {
	rest := strings.TrimLeft(strings.TrimPrefix(name, typeName), "_")
	if rest != "" && unicode.IsUpper([]rune(rest)[0]) {
		name = rest
	}
	var b strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && runes[i-1] != '_' {
			var next rune
			if i+1 < len(runes) {
				next = runes[i+1]
			}
			afterLower := unicode.IsLower(runes[i-1])
			endsAfterNext := i+2 >= len(runes) || !unicode.IsLower(runes[i+2])
			dimension := afterLower && unicode.IsDigit(r) && next == 'D' && endsAfterNext
			if dimension || unicode.IsUpper(r) && (afterLower || unicode.IsLower(next)) {
				b.WriteByte('_')
			}
		}
		b.WriteRune(unicode.ToUpper(r))
	}
	return b.String()
}
