package release

import (
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// declarations returns Go source for what another module can use of a package. The record is
// source, not export data, so that it can be reviewed and outlives any version of the tools.
func declarations(t testing.TB, pkg *types.Package) string {
	d := declarer{pkg: pkg, imports: map[string]bool{}}
	for _, name := range pkg.Scope().Names() {
		if member := pkg.Scope().Lookup(name); member.Exported() {
			d.declare(t, member)
		}
	}
	head := "package " + pkg.Name() + "\n\n"
	for _, path := range slices.Sorted(maps.Keys(d.imports)) {
		head += fmt.Sprintf("import %q\n", path)
	}
	return head + d.text.String()
}

type declarer struct {
	pkg     *types.Package
	imports map[string]bool
	text    strings.Builder
}

func (d *declarer) printf(format string, args ...any) { fmt.Fprintf(&d.text, format+"\n", args...) }

func (d *declarer) qualify(other *types.Package) string {
	if other == d.pkg {
		return ""
	}
	d.imports[other.Path()] = true
	return other.Name()
}

func (d *declarer) name(t types.Type) string { return types.TypeString(t, d.qualify) }

func (d *declarer) declare(t testing.TB, member types.Object) {
	switch member := member.(type) {
	case *types.Const:
		d.declareConstant(member)
	case *types.Var:
		d.printf("var %s %s", member.Name(), d.name(member.Type()))
	case *types.Func:
		d.printf("func %s%s {}", member.Name(), d.signature(member))
	case *types.TypeName:
		d.declareType(member)
	default:
		t.Fatalf("cannot declare %v", member)
	}
}

func (d *declarer) declareConstant(c *types.Const) {
	kind := " " + d.name(c.Type())
	value := c.Val().ExactString()
	if kind == " untyped float" { // the exact value is a whole number or a fraction of two
		value = "1.0 * " + value
	}
	if strings.HasPrefix(kind, " untyped") {
		kind = ""
	}
	d.printf("const %s%s = %s", c.Name(), kind, value)
}

// compilersName is what the compiler calls an unnamed result in a function that ranges over another.
var compilersName = regexp.MustCompile(`#\w+`)

func (d *declarer) signature(f *types.Func) string {
	return compilersName.ReplaceAllString(strings.TrimPrefix(d.name(f.Signature()), "func"), "_")
}

func (d *declarer) declareType(name *types.TypeName) {
	named, ok := name.Type().(*types.Named)
	if !ok {
		d.printf("\ntype %s = %s", name.Name(), d.name(types.Unalias(name.Type())))
		return
	}
	// The name of a generic type includes its parameters.
	if fields, ok := named.Underlying().(*types.Struct); ok {
		d.printf("\ntype %s struct {", d.name(named))
		d.declareFields(fields)
		d.printf("}")
	} else {
		d.printf("\ntype %s %s", d.name(named), d.name(named.Underlying()))
	}
	for method := range named.Methods() {
		if method.Exported() {
			d.printf("func (%s) %s%s", d.name(method.Signature().Recv().Type()), method.Name(), d.signature(method))
		}
	}
}

// declareFields leaves out fields of internal types, such as tui.Subject.Session, with the
// unexported ones: no other module can make a value for them.
func (d *declarer) declareFields(fields *types.Struct) {
	isComparable := true
	for field := range fields.Fields() {
		isHidden := !field.Exported() || strings.Contains(field.Type().String(), "/internal/")
		switch {
		case isHidden:
			isComparable = isComparable && types.Comparable(field.Type())
		case field.Embedded():
			d.printf("\t%s", d.name(field.Type()))
		default:
			d.printf("\t%s %s", field.Name(), d.name(field.Type()))
		}
	}
	if !isComparable {
		d.printf("\t_ func()")
	}
}
