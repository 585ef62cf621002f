package keys

import (
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

func readMember(root *Key, path, yaml string) diag.List {
	var diags diag.List
	doc := tree.ParseYAML("test.yaml", []byte("value: "+yaml), &diags)
	r := Reader{Origin: &Origin{Doc: doc}, Diags: &diags}
	r.Begin(root)
	r.Member(path, doc.Root.Get("value"))
	return diags
}

func rootOf(k *Key) *Key {
	for k.Parent != nil {
		k = k.Parent
	}
	return k
}

func TestEveryWordOfAnotherToolLeadsToItsKey(t *testing.T) {
	for _, translation := range translations {
		k := translation.Key
		if translation.Value != "" && k.Type.Enum.Find(translation.Value) == nil {
			t.Errorf("%s has no value %s", k.Path, translation.Value)
		}
		for _, word := range translation.words {
			if !slices.Contains(Synonyms(k), word) {
				t.Errorf("%s is no synonym of %s", word, k.Entry().Path)
			}
			if translation.Value != "" {
				want := didYouMean(translation.Value)
				if diags := readMember(rootOf(k), k.Path, word); len(diags) != 1 || diags[0].Hint != want {
					t.Errorf("%s: %s gives %v, want the fix %s", k.Path, word, diags, want)
				}
			}
			// Where a word has several meanings, the fix is that of the first that fits.
			leadsThere := func(hint string) bool {
				return slices.ContainsFunc(Translate(word), func(t Translation) bool { return hint == t.fix(t.Key.Spell("")) })
			}
			diags := readMember(rootOf(k), word, "1")
			if len(diags) != 1 || !leadsThere(diags[0].Hint) {
				t.Errorf("the key %s gives %v, which does not lead to %s", word, diags, k.Entry().Path)
			}
		}
	}
}

func TestEveryWrongValueHasAFixOfItsOwn(t *testing.T) {
	wrong := []string{"nonsense", "-7.5", "1e30", "1e99", "[1]", "[a, b, c]", "[[1]]", "{a: 1}", "null", "3 kg", `""`}
	refused := 0
	for _, e := range catalog() {
		if e.Key.Type == nil {
			continue
		}
		for _, yaml := range wrong {
			var diags diag.List
			doc := tree.ParseYAML("test.yaml", []byte("value: "+yaml), &diags)
			_, problems := e.Key.Type.Decode(doc.Root.Get("value"))
			for _, problem := range problems {
				refused++
				d := problem.Report(doc, e.Path, &diags)
				if d.Hint == d.Code.Fix || strings.HasSuffix(d.Hint, " ") {
					t.Errorf("%s: %s has the fix %q", e.Path, yaml, d.Hint)
				}
			}
		}
	}
	if refused < 1000 {
		t.Errorf("only %d values were refused", refused)
	}
}

func TestExamplesAreValid(t *testing.T) {
	types := map[string]*value.Type{}
	for _, e := range catalog() {
		types[e.Path] = e.Key.Type
	}
	for _, name := range value.BuiltinNames() {
		types[name] = value.Named(name)
	}
	for name, valueType := range types {
		if valueType == nil || valueType.Example() == "" {
			continue
		}
		var diags diag.List
		doc := tree.ParseYAML("test.yaml", []byte("value: "+valueType.Example()), &diags)
		if _, problems := valueType.Decode(doc.Root.Get("value")); problems != nil {
			t.Errorf("the example of %s, %s, is refused: %s", name, valueType.Example(), problems[0].Message)
		}
	}
}

func TestFixesOfNumbers(t *testing.T) {
	for _, c := range []struct{ key, value, fix string }{
		{"mass", "20kg", `write the number alone, without "kg"`},
		{"mass", "0.5f", `write the number alone, without "f"`},
		{"mass", "3 lb", "convert it to kg, and write the number alone"},
		{"mass", "-1", "raise it to 0 or more"},
		{"density", "0", "raise it above 0, such as to 1"},
		{"body.slopeLimit", "91", "lower it to 90 or less"},
		{"id", "1.5", "round it, to 1 or 2"},
		{"collider.size", "2", "give a number for each axis, as in [2, 2, 2]"},
		{"gravity.direction", "-1", "give a number for each axis, as in [0, -1, 0]; Y is up"},
		{"collider.size", "[1, 2]", "write it like this: [1, 2, 3]"},
	} {
		if diags := readMember(Entity, c.key, c.value); len(diags) != 1 || diags[0].Hint != c.fix {
			t.Errorf("%s: %s gives %v, want the fix %q", c.key, c.value, diags, c.fix)
		}
	}
}
