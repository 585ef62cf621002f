package project

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

func loadText(t *testing.T, text string) (*Project, diag.List) {
	t.Helper()
	file := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	var diags diag.List
	p := Load(file, &diags)
	return p, diags
}

func TestAnErrorNamesTheShortKeyOfARecord(t *testing.T) {
	for text, want := range map[string]string{
		"areas: {ice: {cost: x}}": "cost: expected a number",
		"areas: {ice: x}":         "cost: expected a number",
		"prefabs: {Shot: [1]}":    "file: expected text",
	} {
		if _, diags := loadText(t, text); len(diags) == 0 || !strings.HasPrefix(diags[0].Message, want) {
			t.Errorf("%s gives %+v, want %q", text, diags, want)
		}
	}
}

func TestAnAgentsNameMustSuitAFile(t *testing.T) {
	for name, isValid := range map[string]bool{
		"Große_Ratte-2": true, strings.Repeat("犬", 64): true,
		"": false, "../Player": false, "a b": false, "a.b": false, strings.Repeat("a", 65): false,
	} {
		if _, diags := loadText(t, fmt.Sprintf("agents: {%q: {}}", name)); diags.Fails(false) == isValid {
			t.Errorf("%q gives %+v", name, diags)
		}
	}
}

func TestRuleGlobs(t *testing.T) {
	for _, c := range []struct {
		glob, path, name string
		want             bool
	}{
		{"Crate*", "Props/Crate.001", "Crate.001", true},
		{"Crate*", "Crates/Lid", "Lid", false},
		{"Crate", "Props/Crates", "Crates", false},
		{"Props/Crate*", "Props/Crate", "Crate", true},
		{"Props/Crate*", "Props/Crate/Lid", "Lid", false},
		{"Props/Crate*", "Hall/Props/Crate", "Crate", false},
		{"Props/**", "Props/Crate/Lid", "Lid", true},
		{"Props/**", "Props", "Props", false},
		{"**/Lid", "Lid", "Lid", true},
		{"**/Lid", "A/B/Lid", "Lid", true},
		{"/Lid", "A/Lid", "Lid", false},
		{"/Lid", "Lid", "Lid", true},
		{"{Box,Crate}.00?", "Crate.002", "Crate.002", true},
		{"T?r", "Tür", "Tür", true},
		{"Prop[0]", "Prop[0]", "Prop[0]", true},
		{`In\/O*`, `A/In\/Out`, "In/Out", true},
		{"In/*", `In\/Out`, "In/Out", false},
		{"In/Out", `In\/Out`, "In/Out", false},
		{"A/*", `A/In\/Out`, "In/Out", true},
		{"*/Out", `In\\/Out`, "Out", true},
	} {
		p, diags := loadText(t, fmt.Sprintf("rules: [{match: %q, set: {mass: 1}}]", c.glob))
		if diags != nil {
			t.Fatal(diags)
		}
		if got := p.Rules[0].Matches(c.path, c.name); got != c.want {
			t.Errorf("%s on %s = %v, want %v", c.glob, c.path, got, c.want)
		}
	}
}

func groups(n int) string {
	text := "groups:\n"
	for i := range n {
		text += fmt.Sprintf("- G%d\n", i)
	}
	return text
}

func TestLastGroupIsBit31(t *testing.T) {
	p, diags := loadText(t, groups(32)+"filters: {f: {group: [G31]}}")
	if diags != nil || p.Tables.Filters[1].Group != 1<<31 {
		t.Errorf("filters %v, diagnostics %v", p.Tables.Filters, diags)
	}
}

func TestBadProjectsNameTheLine(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, text := range map[string]string{
		"newer version":    "version: 2",
		"33 groups":        groups(33),
		"repeated group":   "groups: [A, A]",
		"repeated key":     "output: a\noutput: b",
		"repeated room":    "rooms: {A: {}, A: {}}",
		"dotted and plain": "rooms: {A: {physics.mode: 2d, physics: {mode: 3d}}}",
		"two documents":    "output: a\n---\noutput: b",
		"tab":              "rooms:\n\tA: {}",
		"not a map":        "- a",
		"open bracket":     "groups: [A",
		"alias of itself":  "rules: &a [*a]",
		"many aliases":     aliases,
		"deep":             "rules: " + strings.Repeat("[", 200) + strings.Repeat("]", 200),
	} {
		if _, diags := loadText(t, text); !diags.Fails(false) || diags[0].Line == 0 {
			t.Errorf("%s: want an error with a line, got %v", name, diags)
		}
	}
}

func FuzzProjectAndSidecar(f *testing.F) {
	f.Add("groups: [A]\nfilters: {f: {group: A, collide: all}}\nmaterials: {m: {restitution: 1}}\nrooms: {R: {physics.mode: 2d}}")
	f.Add("entities:\n  A: &a {body: dynamic, colliders.X.size: [1, 2, 3]}\n  B: {<<: *a}\nrules: [{match: '{A,B}/**', set: *a}]")
	f.Fuzz(func(t *testing.T, text string) {
		p, diags := loadText(t, text)
		s := Load("", &diags).ReadSidecar(tree.ParseYAML("a.ks.yaml", []byte(text), &diags), nil, &diags)
		for _, rule := range append(s.Rules, p.Rules...) {
			rule.Matches(`A/B\/C`, "B/C")
		}
		if len(MergeRooms(p, s)) == 0 {
			t.Error("no room")
		}
		for _, d := range diags {
			if d.File == "" || d.Message == "" {
				t.Errorf("incomplete diagnostic %+v", d)
			}
		}
	})
}
