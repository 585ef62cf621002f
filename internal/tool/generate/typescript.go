package generate

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"ksbuild/internal/settings/value"
)

var typeScriptTypes = map[string]string{
	"bool": "boolean", "string": "string", "float": "number", "double": "number",
	"int8": "number", "int16": "number", "int32": "number", "int64": "`${bigint}`",
	"uint8": "number", "uint16": "number", "uint32": "number", "uint64": "`${bigint}`",
	"vec2": "Vec2", "vec3": "Vec3", "vec4": "Vec4", "quaternion": "Vec4", "color": "Vec4",
	"bool2": "Bool2", "bool3": "Bool3", "bool4": "Bool4", "multi": "Multi",
}

// A compiler that emits CommonJS needs Object.
var typeScriptReserved = []string{"Vec2", "Vec3", "Vec4", "Bool2", "Bool3", "Bool4", "Multi", "ScriptTypes", "Object"}

const typeScriptPrelude = `
export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
export type Vec4 = readonly [number, number, number, number];
export type Bool2 = readonly [boolean, boolean];
export type Bool3 = readonly [boolean, boolean, boolean];
export type Bool4 = readonly [boolean, boolean, boolean, boolean];
export type Multi = { readonly type: string; readonly value: unknown } | null;`

const typeScriptLookUp = `
/** Returns the properties of the script of a type, else of the first that derives from it. */
export function propertiesOf<Name extends keyof ScriptTypes>(
  scripts: readonly { type: string; properties?: unknown }[] | undefined,
  type: Name,
): ScriptTypes[Name] | undefined {
  const derives = (name: string | undefined): boolean =>
    name !== undefined && (name === type || derives(baseOf(name)));
  const script =
    scripts?.find((each) => each.type === type) ??
    scripts?.find((each) => derives(each.type));
  return script && ((script.properties ?? {}) as ScriptTypes[Name]);
}`

// The layout is that of Prettier with its defaults, unless a type's name alone fills a line.
const prettierWidth = 80

type typeScriptWriter struct {
	*printer
	spelling
}

func typeScriptList(item string) string {
	if strings.HasPrefix(item, "readonly ") {
		item = "(" + item + ")"
	}
	return "readonly " + item + "[]"
}

func writeTypeScript(out *printer, m *model) {
	top := newScope(unicode.IsLetter, append(topicNames(), typeScriptReserved...)...)
	w := typeScriptWriter{out, spelling{typeScriptTypes, m.typeNames(top), typeScriptList}}
	w.line("%s", typeScriptPrelude)
	for _, t := range m.declared.Enums {
		w.enum(t)
	}
	for _, r := range m.records {
		w.record(r)
	}
	w.scripts(m)
	for _, s := range m.sets {
		w.set(s)
	}
}

// doc spells out the stars that could end it, and the signs that would start a tag.
func (w typeScriptWriter) doc(indent, text string) {
	w.line("%s/** %s */", indent, comment(text, "*@"))
}

// block writes members between braces.
func (w typeScriptWriter) block(before, after string, count int, member func(i int)) {
	if count == 0 {
		w.line("%s {}%s", before, after)
		return
	}
	w.line("%s {", before)
	for i := range count {
		member(i)
	}
	w.line("}%s", after)
}

// wrapped writes two halves of a line, or of two if that would be too long.
func (w typeScriptWriter) wrapped(indent, first, second string) {
	if line := indent + first + " " + second; uniseg.StringWidth(line) <= prettierWidth {
		w.line("%s", line)
		return
	}
	w.line("%s%s\n%[1]s  %[3]s", indent, first, second)
}

func (w typeScriptWriter) enum(t *value.Type) {
	name := w.declared[t.Name]
	identifiers := newScope(unicode.IsLetter).declare(memberWishes("", t))
	w.line("")
	w.doc("", sentence(enumSummary(t)))
	w.block("export const "+name+" =", " as const;", len(identifiers), func(i int) {
		w.line("  %s: %d,", identifiers[i], t.Enum.Members[i].Value)
	})
	if t.Kind == value.Flags {
		w.line("export type %s = number;", name)
	} else {
		w.wrapped("", "export type "+name+" =", fmt.Sprintf("(typeof %s)[keyof typeof %[1]s];", name))
	}
}

// record writes a type alias, since an interface is not comparable with a loader's Record<string, unknown>.
func (w typeScriptWriter) record(r record) {
	w.line("")
	w.doc("", sentence(r.summary))
	if len(r.fields) == 0 {
		w.line("export type %s = object;", w.declared[r.name])
		return
	}
	w.block("export type "+w.declared[r.name]+" =", ";", len(r.fields), func(i int) {
		f := &r.fields[i]
		w.doc("  ", sentence(fieldSummary(f)))
		w.line("  readonly %s: %s;", typeScriptKey(f.Name), w.of(f.Type))
	})
}

func (w typeScriptWriter) scripts(m *model) {
	scripts := m.declared.Scripts
	w.line("\n/** The properties of each script, by its name. */")
	w.block("export type ScriptTypes =", ";", len(scripts), func(i int) {
		w.line("  %s: %s;", typeScriptKey(scripts[i].Name), w.declared[scripts[i].Name])
	})
	w.line("%s", typeScriptLookUp)
	w.line("\nfunction baseOf(type: string): string | undefined {\n  switch (type) {")
	for _, s := range scripts {
		if s.Base != nil {
			w.line("    case %s:\n      return %s;", typeScriptString(s.Name), typeScriptString(s.Base.Name))
		}
	}
	w.line("    default:\n      return undefined;\n  }\n}")
}

func (w typeScriptWriter) set(s set) {
	const shortKey = 5 // Prettier does not break the line after a shorter one
	identifiers := newScope(unicode.IsLetter).declare(s.wishes(""))
	w.line("")
	w.doc("", s.summary)
	w.block("export const "+s.name+" =", " as const;", len(identifiers), func(i int) {
		c, key := s.constants[i], identifiers[i]
		switch {
		case !s.isText:
			w.line("  %s: %d,", key, c.number)
		case uniseg.StringWidth(key) < shortKey:
			w.line("  %s: %s,", key, typeScriptString(c.name))
		default:
			w.wrapped("  ", key+":", typeScriptString(c.name)+",")
		}
	})
}

// typeScriptKey returns a name as it is published, in quotes if it needs them.
func typeScriptKey(name string) string {
	needsQuotes := func(r rune) bool { return r != '_' && r != '$' && !unicode.Is(portable, r) }
	if !strings.ContainsFunc(name, needsQuotes) && name != "" && !unicode.IsDigit(rune(name[0])) {
		return name
	}
	return typeScriptString(name)
}

// typeScriptString takes the quotes that need fewer escapes.
func typeScriptString(text string) string {
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		return quoted(text, '\'')
	}
	return quoted(text, '"')
}
