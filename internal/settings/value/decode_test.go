package value

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

var (
	access = &EnumType{Name: "Access", Members: []Member{
		{Name: "NONE", Display: "None"}, {Name: "RED_KEY", Display: "Red Key", Value: 1},
		{Name: "BLUE_KEY", Display: "Azure", Value: 2}, {Name: "ANY_KEY", Display: "Any Key", Value: 3},
	}}
	types = map[string]Type{
		"bool":       {Kind: Bool},
		"int":        {Kind: Int},
		"iterations": Type{Kind: Int}.Between(1, 255).OrInherit(),
		"float":      {Kind: Float},
		"tenth":      Type{Kind: Float}.Between(0, 0.1),
		"positive":   Type{Kind: Float}.Positive(),
		"offset":     Type{Kind: Float}.AtLeast(0).OrInherit(),
		"string":     {Kind: String},
		"word":       OneOf("discrete", "continuousDynamic"),
		"enum":       {Kind: Enum, Enum: access},
		"flags":      {Kind: Flags, Enum: access},
		"vector":     {Kind: Vector, Len: 3},
		"rotation":   {Kind: Quaternion},
		"axes":       {Kind: BoolVector, Len: 3},
		"list":       ListOf(Type{Kind: Int}),
	}
)

func decode(t *testing.T, typeName, json string) (any, []Problem) {
	t.Helper()
	n, err := tree.ParseJSON(json)
	if err != nil {
		t.Fatal(err)
	}
	typ := types[typeName]
	v, problems := typ.Decode(&n)
	if m, ok := v.(*Member); ok {
		v = m.Name
	}
	return v, problems
}

func TestDecodeAccepts(t *testing.T) {
	for _, c := range []struct {
		typ   string
		forms []string
		want  any
	}{
		{"bool", []string{`true`, `1`, `1.0`, `"True"`}, true},
		{"bool", []string{`false`, `0`, `0.0`, `"no"`}, false},
		{"int", []string{`10`, `10.0`, `1e1`, `" 10 "`, `"010"`, `"0xA"`}, int64(10)},
		{"int", []string{`9223372036854775807`}, int64(1<<63 - 1)},
		{"iterations", []string{`0`, `-1`}, int64(0)},
		{"float", []string{`0.5`, `".5"`, `5e-1`}, 0.5},
		{"tenth", []string{`0.10000000149011612`}, 0.10000000149011612}, // 0.1 as Blender stores it
		{"offset", []string{`-1`}, -1.0},
		{"string", []string{`"007"`}, "007"},
		{"word", []string{`"continuousDynamic"`, `"CONTINUOUS_DYNAMIC"`, `"continuous dynamic"`}, "continuousDynamic"},
		{"enum", []string{`"BLUE_KEY"`, `"Blue Key"`, `"azure"`, `2`}, "BLUE_KEY"},
		{"flags", []string{`["RED_KEY", "BLUE_KEY"]`, `"RED_KEY | BLUE_KEY"`, `"ANY_KEY"`, `3`}, int64(3)},
		{"flags", []string{`[]`, `"NONE"`}, int64(0)},
		{"vector", []string{`[1, 2, 3]`, `"1, 2, 3"`, `"(1 2 3)"`, `{"z": 3, "x": 1, "y": 2}`}, []float64{1, 2, 3}},
		{"rotation", []string{`[0, 2, 0, 0]`}, []float64{0, 1, 0, 0}},
		{"axes", []string{`[true, false, true]`, `[1, 0, 1]`, `"xz"`, `["X", "Z"]`, `{"x": true, "z": true}`}, []bool{true, false, true}},
		{"axes", []string{`true`}, []bool{true, true, true}},
		{"list", []string{`[4]`, `4`, `"[4]"`}, []any{int64(4)}},
	} {
		for _, form := range c.forms {
			if got, problems := decode(t, c.typ, form); !cmp.Equal(got, c.want) {
				t.Errorf("%s %s = %v %v, want %v", c.typ, form, got, problems, c.want)
			}
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for _, c := range []struct {
		typ   string
		forms []string
		want  *diag.Code
	}{
		{"bool", []string{`2`, `null`, `""`, `[true]`}, diag.BadValue},
		{"int", []string{`1.5`, `true`, `"1,000"`}, diag.BadValue},
		{"int", []string{`9223372036854775808`}, diag.OutOfRange},
		{"iterations", []string{`256`, `-2`}, diag.OutOfRange},
		{"float", []string{`"NaN"`, `"1,5"`, `"2 kg"`, `null`, `[1]`}, diag.BadValue},
		{"float", []string{`1e39`, `"inf"`}, diag.OutOfRange},
		{"positive", []string{`0`, `-1`, `1e-60`}, diag.OutOfRange},
		{"offset", []string{`-0.5`, `-2`}, diag.OutOfRange},
		{"string", []string{`null`, `[]`}, diag.BadValue},
		{"word", []string{`0`, `"continuous"`, `""`, `null`}, diag.BadValue},
		{"enum", []string{`4`, `""`, `"_"`}, diag.BadValue},
		{"flags", []string{`4`, `"RED_KEY|GREEN"`, `{}`}, diag.BadValue},
		{"vector", []string{`1`, `[1, 2]`, `[1, 2, 3, 4]`, `[1, 2, "x"]`, `{"x": 1, "y": 2, "w": 3}`}, diag.BadValue},
		{"vector", []string{`"1,5 2,5"`}, diag.BadValue},
		{"rotation", []string{`[0, 0, 0, 0]`, `[0, 90, 0]`}, diag.BadValue},
		{"axes", []string{`[1, 0]`, `"w"`, `null`, `[[1, 0, 1]]`, `{"x": null}`}, diag.BadValue},
	} {
		for _, form := range c.forms {
			if got, problems := decode(t, c.typ, form); len(problems) == 0 || problems[0].Code != c.want {
				t.Errorf("%s %s = %v %v, want %s", c.typ, form, got, problems, c.want.Name)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{`1`, `"0x10"`, `[1, 2, 3, 4]`, `"RED_KEY|2"`, `{"x": 1, "y": 0, "z": 1}`, `"[1]"`, `null`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, json string) {
		n, err := tree.ParseJSON(json)
		if err != nil {
			return
		}
		for name, typ := range types {
			v, problems := typ.Decode(&n)
			if (v == nil) == (problems == nil) {
				t.Fatalf("%s: value %v with problems %v", name, v, problems)
			}
			if v != nil {
				typ.Format(v)
			}
		}
	})
}
