// Package manual writes the reference pages from the key table and the list of codes.
package manual

import (
	"fmt"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

const generated = "<!-- Made from %s by `make generate`. -->\n"

var cell = strings.NewReplacer("|", `\|`)

// Settings returns docs/settings.md.
func Settings() string {
	var b strings.Builder
	fmt.Fprintf(&b, generated+"# Settings\n\n[Authoring](authoring.md) says where these are written and which layer wins.\n", "internal/settings/keys")
	done := map[*keys.Key]bool{}
	var section func(title string, root *keys.Key)
	section = func(title string, root *keys.Key) {
		if done[root] {
			return
		}
		done[root] = true
		fmt.Fprintf(&b, "\n## %s\n\n%s\n\n| key | value | default | meaning |\n|---|---|---|---|\n", title, root.Help)
		var sections []*keys.Key
		root.Walk(func(path string, k *keys.Key) {
			if k.In(keys.Collider) && !strings.HasPrefix(path, keys.Collider.Path+".") {
				if k == keys.ColliderType {
					fmt.Fprintf(&b, "| `colliders.NAME.*` | | | %s |\n", keys.Colliders.Help)
				}
				return
			}
			if k.Parent.In(keys.Predictors) || k.Parent == keys.ControllerPredictor {
				if k != k.Parent.Short {
					return
				}
				k = &keys.Key{Name: k.Name, Type: k.Type, Default: k.Default, Parent: &keys.Key{}, Help: k.Help + " It has the keys of `network.predictor`."}
				path = strings.TrimSuffix(path, "."+k.Name)
			}
			name, accepts := "`"+path+"`", k.Type.String()
			if k.Parent.Short == k && k.Parent == root {
				name += ", or the whole entry"
			} else if k.Parent.Short == k {
				name = "`" + strings.TrimSuffix(path, "."+k.Name) + "` or " + name
			}
			if k.Record != nil {
				sections = append(sections, k)
				accepts = [...]string{keys.One: "a map", keys.Listed: "a list", keys.Named: "a map by name"}[k.Shape]
			} else if k.Type.Kind == value.Raw {
				accepts = ""
			}
			fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", name, cell.Replace(accepts), cell.Replace(k.Type.Format(k.Default)), cell.Replace(k.Help))
		})
		for _, k := range root.Children {
			if k.Open {
				fmt.Fprintf(&b, "| `%s.TYPE` | | | %s |\n", k.Path, k.Help)
			}
		}
		for _, k := range sections {
			section("An entry of `"+k.Name+"`", k.Record)
		}
	}
	section("A node", keys.Entity)
	section("The project file", keys.Project)
	section("The sidecar", keys.Sidecar)
	return b.String()
}

// Codes returns docs/diagnostics.md.
func Codes() string {
	var b strings.Builder
	fmt.Fprintf(&b, generated+"# Diagnostics\n\n", "internal/diag")
	b.WriteString("An error stops a publish, a warning does with `--strict`, and a note never does. `ksbuild explain CODE` prints an entry.\n")
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		name := severity.String()
		fmt.Fprintf(&b, "\n## %ss\n\n| code | meaning | fix |\n|---|---|---|\n", strings.ToUpper(name[:1])+name[1:])
		for _, c := range diag.Codes() {
			if c.Severity == severity {
				fmt.Fprintf(&b, "| `%s` | %s | %s |\n", c.Name, cell.Replace(c.Summary), cell.Replace(c.Fix))
			}
		}
	}
	return b.String()
}
