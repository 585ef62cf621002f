package scripts

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
	"unicode"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

// Title returns a key's or a property's name as a label: m_maxSpeed is "Max Speed".
func Title(name string) string { return displayName(standardName(strings.TrimPrefix(name, "m_"))) }

// displayName returns how an enum value is shown: ENUM_VALUE is "Enum Value".
func displayName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	for i, word := range words {
		letters := []rune(word)
		words[i] = string(letters[0]) + strings.ToLower(string(letters[1:]))
	}
	return strings.Join(words, " ")
}

// standardName returns a name in the form ENUM_VALUE.
func standardName(name string) string {
	var b strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			b.WriteByte(' ')
			continue
		}
		followsLower := i > 0 && unicode.IsLower(letters[i-1])
		precedesLower := i+1 < len(letters) && unicode.IsLower(letters[i+1]) // as the S of HTTPServer does
		if unicode.IsUpper(r) && (followsLower || precedesLower) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToUpper(r))
	}
	return strings.Join(strings.Fields(b.String()), "_")
}

var enumMember = value.Type{Kind: value.Struct, Fields: []value.Field{
	{Name: "value", Type: value.Named("int64")},
	{Name: "display", Type: value.Named("string")},
}}

// enum returns an enum's type, which has at least one member.
func (l *loader) enum(d *declaration) *value.Type {
	if d.typ != nil {
		return d.typ
	}
	e, flags := &value.EnumType{Name: d.Name}, d.Settings.Bool(keys.EnumFlags)
	d.typ = &value.Type{Kind: value.Enum, Name: d.Name, Enum: e}
	if flags {
		d.typ.Kind = value.Flags
	}
	var items []tree.Node
	at := d.Settings.Get(keys.EnumValues)
	if at != nil {
		items = at.Node.Items
	}
	next, shown := int64(0), map[string]string{}
	for i := range items {
		m := l.member(d, &items[i], at.Node.Kind == tree.Map, next)
		next = m.Value + 1
		if flags {
			next = 1 << bits.Len64(uint64(m.Value))
		}
		place := d.Origin.Doc.KeyPlace(&items[i])
		if other, taken := shown[strings.ToLower(m.Display)]; taken {
			l.diags.Add(diag.EnumClash, place, "%s and %s of %s are both shown as %q",
				other, m.Name, d.Name, m.Display).
				Fix("rename it, for example to %s_2, or give it a `display` of its own", standardName(m.Name))
			continue
		}
		if standard := standardName(m.Name); standard != m.Name {
			l.diags.Add(diag.EnumName, place, "%s of %s is not in the form ENUM_VALUE", m.Name, d.Name).
				Fix("rename it to %s", standard)
		}
		shown[strings.ToLower(m.Display)] = m.Name
		e.Members = append(e.Members, m)
	}
	if e.Members == nil {
		e.Members = []value.Member{{Name: "NONE", Display: "None"}}
		if !d.Failed {
			l.diags.Add(diag.MissingKey, d.Place(), "the enum %s has no values", d.Name).
				Fix("add `values: [FIRST, SECOND]`")
		}
	}
	return d.typ
}

func (l *loader) member(d *declaration, n *tree.Node, inMap bool, next int64) value.Member {
	m, flags := value.Member{Name: n.Text, Value: next}, d.typ.Kind == value.Flags
	if inMap {
		m.Name = n.Key
	}
	if flags && next == 0 && !strings.EqualFold(m.Name, "none") {
		m.Value = 1
	}
	m.Display = displayName(m.Name)
	var v any
	var problems []value.Problem
	switch {
	case m.Name == "":
		problems = []value.Problem{{
			Code:    diag.BadValue,
			Node:    n,
			Message: fmt.Sprintf("expected a name, found %s", n.Describe()),
			Hint:    "list the names, as in `values: [FIRST, SECOND]`, or number them: `values: {FIRST: 1, SECOND: 5}`",
		}}
	case inMap && n.Kind == tree.Map:
		v, problems = enumMember.Decode(n)
		if v != nil {
			fields := v.([]any)
			v = fields[0]
			if fields[1] != nil {
				m.Display = fields[1].(string)
			}
		}
	case inMap && n.Kind != tree.Null:
		v, problems = enumMember.Fields[0].Type.Decode(n)
	}
	for _, p := range problems {
		p.Report(d.Origin.Doc, d.Name, l.diags)
	}
	if given, ok := v.(int64); ok {
		m.Value = given
	}
	if flags && m.Value < 0 && m.Value >= math.MinInt32 { // in C#, 1 << 31 and ~0 are negative
		m.Value = int64(uint32(m.Value))
	}
	return m
}
