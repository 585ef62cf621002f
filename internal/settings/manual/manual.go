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
	page := settingsPage{isListed: map[*keys.Key]bool{}}
	fmt.Fprintf(&page, generated+"# Settings\n\n", "internal/settings/keys")
	page.WriteString("[Authoring](authoring.md) says where these are written and which layer wins. " +
		"`ksbuild explain KEY` prints an entry, also for Unity's, Godot's or Blender's word for it. " +
		"Vectors are Y-up, as in glTF.\n")
	page.section("A node", keys.Entity)
	page.section("The project file", keys.Project)
	page.section("The sidecar", keys.Sidecar)
	return page.String()
}

type settingsPage struct {
	strings.Builder
	isListed map[*keys.Key]bool // by root
}

// section lists the keys of a root, and then those of the records in it.
func (p *settingsPage) section(title string, root *keys.Key) {
	if p.isListed[root] {
		return
	}
	p.isListed[root] = true
	fmt.Fprintf(p, "\n## %s\n\n%s\n\n| key | value | default | meaning |\n|---|---|---|---|\n", title, root.Help)
	var sections []*keys.Key
	root.Walk(func(path string, k *keys.Key) {
		p.key(root, path, k)
		if k.Record != nil {
			sections = append(sections, k)
		}
	})
	for _, k := range root.Children {
		if k.Open {
			fmt.Fprintf(p, "| `%s.TYPE` | | | %s |\n", k.Path, k.Help)
		}
	}
	for _, k := range sections {
		p.section("An entry of `"+k.Name+"`", k.Record)
	}
}

// key writes the row of a key. A group that repeats the keys of another gets one row for all.
func (p *settingsPage) key(root *keys.Key, path string, k *keys.Key) {
	isOfNamedCollider := k.In(keys.Collider) && !strings.HasPrefix(path, keys.Collider.Path+".")
	isOfOtherPredictor := k.Parent.In(keys.Predictors) || k.Parent == keys.ControllerPredictor
	isShort := k.Parent.Short == k
	group := strings.TrimSuffix(path, "."+k.Name)
	switch {
	case isOfNamedCollider && isShort:
		fmt.Fprintf(p, "| `colliders.NAME.*` | | | %s |\n", keys.Colliders.Help)
	case isOfOtherPredictor && isShort:
		p.row("`"+group+"`", k, k.Help+" It has the keys of `network.predictor`.")
	case isOfNamedCollider, isOfOtherPredictor:
	case isShort && k.Parent == root:
		p.row("`"+path+"`, or the whole entry", k, k.Help)
	case isShort:
		p.row("`"+group+"` or `"+path+"`", k, k.Help)
	default:
		p.row("`"+path+"`", k, k.Help)
	}
}

var sectionShapes = map[keys.Shape]string{keys.One: "a map", keys.Listed: "a list", keys.Named: "a map by name"}

func (p *settingsPage) row(name string, k *keys.Key, help string) {
	accepts := k.Type.String()
	if k.Type.Kind == value.Raw {
		accepts = sectionShapes[k.Shape] // empty where the help says it
	}
	byDefault := k.Type.Format(k.Default)
	fmt.Fprintf(p, "| %s | %s | %s | %s |\n", name, cell.Replace(accepts), cell.Replace(byDefault), cell.Replace(help))
}

// Codes returns docs/diagnostics.md.
func Codes() string {
	var b strings.Builder
	fmt.Fprintf(&b, generated+"# Diagnostics\n\n", "internal/diag")
	b.WriteString("An error stops a publish, a warning does with `--strict`, and a note never does. " +
		"`ksbuild explain CODE` prints an entry.\n")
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
