package form

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/tool/explain"
)

// Answer is a form, and its values for each subject.
type Answer struct {
	Role      string             `json:"role"`
	Sections  []Section          `json:"sections"`
	Additions []Addition         `json:"additions"`
	Values    []map[string]Value `json:"values"` // by subject and key
	Problems  []string           `json:"problems"`
	// Inputs are the files besides the question that decide the answer.
	Inputs []string `json:"inputs"`
}

// Section is a group of settings.
type Section struct {
	Key    string  `json:"key"`
	Label  string  `json:"label"`
	Help   string  `json:"help"`
	Fields []Field `json:"fields"`
}

// Field is a setting, or a member of a struct.
type Field struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Help  string `json:"help"`
	// Short is what Key leaves out of the full path, as "body" does "type".
	Short    string `json:"short,omitempty"`
	ReadOnly bool   `json:"readOnly,omitempty"`
	// Unique says that no two objects may have one value.
	Unique  bool     `json:"unique,omitempty"`
	Control *Control `json:"control"`
}

// Value is what a setting comes to on one subject.
type Value struct {
	Value  any    `json:"value"` // as it is written, in glTF's axes; nil for none
	Source string `json:"source"`
	// Written leads through the subject's custom properties to its own value, if it has one.
	Written []string `json:"written,omitempty"`
	// Overridden says that the sidecar has a value, which wins over the subject's own.
	Overridden bool `json:"overridden,omitempty"`
	// References are the texts in Value that name nodes.
	References []string `json:"references,omitempty"`
}

// Ask answers a question about a scene, which need not exist yet.
func Ask(ctx context.Context, scene string, q *Question, opts pipeline.Options) (*Answer, error) {
	standIn, err := q.write()
	defer os.Remove(standIn)
	if err != nil {
		return nil, err
	}
	opts.StandIn = standIn
	proj, diags := project.Of(scene, "")
	r := pipeline.Settings(ctx, scene, proj, opts)
	defer r.Close()

	a := &Answer{Inputs: r.Inputs()}
	for _, d := range slices.Concat(diags, r.Diagnostics) {
		// Most nodes are not in the question, so the sidecar's entries for them match none.
		if d.Code.Severity == diag.Error && d.Code != diag.UnknownNode {
			a.Problems = append(a.Problems, describe(&d, scene))
		}
	}
	switch {
	case r.Level == nil:
	case q.Material != nil:
		rows := explain.SurfaceRows(r.Level, 0)
		a.Sections, a.Values = sections(r.Level.Authored.Declared, rows), []map[string]Value{values(rows, "/extras/")}
	default:
		err = a.addSubjects(r.Level, q)
	}
	return a, err
}

func describe(d *diag.Diagnostic, scene string) string {
	message := d.Message
	if d.File != scene {
		message = sourceLine(d.Place) + ": " + message
	}
	return strings.TrimSuffix(message+"; "+d.Hint, "; ")
}

func sourceLine(place diag.Place) string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d", filepath.Base(place.File), place.Line), ":0")
}

func (a *Answer) addSubjects(level *pipeline.Scene, q *Question) error {
	nodes := map[int]int32{}
	for i := range level.Authored.Graph.Nodes {
		if n := level.Authored.Graph.Nodes[i].Written(); n.Source == level.Authored.Source {
			nodes[int(n.Index)] = int32(i)
		}
	}
	declared := level.Authored.Declared
	for _, object := range q.Subjects {
		node, isKnown := nodes[object]
		if !isKnown {
			return fmt.Errorf("the subject %d is not among the objects", object)
		}
		subjectOf := func(name string) keys.Subject {
			subject := level.Resolved.Subject(node, name)
			subject.HasSkin = subject.HasSkin || q.Objects[object].HasSkin
			return subject
		}
		rows := explain.RowsOf(level, node, &declared.Rooms[0], subjectOf)
		if a.Values == nil {
			a.Role = role(level, node)
			a.Sections = sections(declared, rows)
			a.Additions = additions(declared, rows, subjectOf(""))
		}
		a.Values = append(a.Values, values(rows, fmt.Sprintf("/nodes/%d/extras/", object)))
	}
	return nil
}

func role(level *pipeline.Scene, node int32) string {
	if e := level.Resolved.EntityAt(node); e != graph.None {
		return scripts.Title(string(level.Resolved.Entities[e].Body)) + " entity"
	}
	words := explain.Part(level.Resolved, node)
	return strings.ToUpper(words[:1]) + words[1:]
}

func sections(declared *author.Declarations, rows []explain.Row) (out []Section) {
	groups := explain.Groups(rows)
	for _, group := range groups {
		section := Section{Key: group.Path, Label: titles(group.Path), Help: group.Key.Help}
		switch {
		case group.Path == "":
			section.Label = "General"
		case group.Key.Script != 0:
			section.Label = group.Key.Name
		}
		for _, row := range group.Rows {
			section.Fields = append(section.Fields, newField(declared, group, row))
		}
		out = append(out, section)
	}
	// After the scripts come the groups that decide which other keys apply.
	first := slices.IndexFunc(groups, func(g *explain.Group) bool { return g.Key.Script == 0 })
	rank := map[string]int{keys.Body.Path: -2, keys.Collider.Path: -1}
	slices.SortStableFunc(out[max(first, 0):], func(a, b Section) int { return rank[a.Key] - rank[b.Key] })
	return out
}

func newField(declared *author.Declarations, group *explain.Group, row *explain.Row) Field {
	key := row.Key
	f := Field{
		Key:      row.Path,
		Label:    cmp.Or(row.Display(), titles(group.Label(row))),
		Help:     key.Help,
		Unique:   key == keys.ID || key == keys.UID,
		ReadOnly: key == keys.UID, // the add-on stamps it
		Control:  newControl(declared, key, key.Name, row.Type),
	}
	if f.Unique {
		f.Label = strings.ToUpper(key.Name)
	}
	if key.Parent.Short == key && !key.Attaches {
		f.Short = key.Name
	}
	for at := key; at.Field != nil; at = at.Parent {
		f.ReadOnly = f.ReadOnly || at.Field.ReadOnly
		f.Help = strings.TrimSpace(f.Help + " " + at.Field.Warning)
	}
	return f
}

// titles returns a dotted path as a label.
func titles(path string) string {
	parts := strings.Split(path, ".")
	for i, part := range parts {
		parts[i] = cmp.Or(scripts.Title(part), part)
	}
	return strings.Join(parts, " > ")
}
