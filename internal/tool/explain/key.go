package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

// Topic is the settings that a word leads to.
type Topic struct {
	lead    string // how the word leads to them, unless it is their path
	entries []keys.Entry
	related []keys.Entry // which are only named
}

// KeyTopic returns the settings that have a path, or nil.
func KeyTopic(path string, declared keys.Declared) *Topic {
	path = strings.TrimPrefix(path, "ks.")
	entries := keys.AtPath(path, declared)
	if entries == nil {
		return nil
	}
	return &Topic{entries: entries, related: keys.EndingIn(path)}
}

// WordTopic returns the settings that a word is the singular of, the end of, a value of, or another
// tool's word for; or nil.
func WordTopic(word string, declared keys.Declared) *Topic {
	if script := KeyTopic(keys.Scripts.Path+"."+word, declared); script != nil && script.entries[0].Key.Script != 0 {
		return script
	}
	// Whoever asks about a pool means the project's `pools`, rather than `fracture.pool`.
	if plural := KeyTopic(word+"s", declared); plural != nil {
		plural.related = append(plural.related, keys.EndingIn(word)...)
		return plural
	}
	if entries := keys.EndingIn(word); entries != nil {
		return &Topic{entries: entries[:1], related: entries[1:]}
	}
	if entries := keys.WithValue(word); entries != nil {
		lead := fmt.Sprintf("%q is a value of %s.", word, entries[0].Spelled())
		return &Topic{lead: lead, entries: entries[:1], related: entries[1:]}
	}
	translations := keys.Translate(word)
	if translations == nil {
		return nil
	}
	first := translations[0]
	advice := cmp.Or(first.Advice(), "use `"+first.Key.Entry().Spelled()+"`")
	topic := &Topic{
		lead:    fmt.Sprintf("%q is another tool's word. In ksbuild, %s.", word, advice),
		entries: []keys.Entry{first.Key.Entry()},
	}
	for _, t := range translations[1:] {
		topic.related = append(topic.related, t.Key.Entry())
	}
	return topic
}

// Write prints what each setting means, what it takes and how it is written.
func (t *Topic) Write(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if t.lead != "" {
		fmt.Fprintf(table, "%s\n\n", text.Safe(t.lead))
	}
	for i, entry := range t.entries {
		if i > 0 {
			fmt.Fprintln(table)
		}
		writeEntry(table, entry)
	}
	var related []string
	for _, entry := range t.related {
		path := entry.Spelled()
		isShown := slices.ContainsFunc(t.entries, func(e keys.Entry) bool { return e.Spelled() == path })
		if !isShown && !slices.Contains(related, path) {
			related = append(related, path)
		}
	}
	if related != nil {
		fmt.Fprintf(table, "\nSee also %s.\n", text.Or(related))
	}
	return table.Flush()
}

// writeCells prints an indented row of a table.
func writeCells(table io.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = text.Safe(cell)
	}
	fmt.Fprintln(table, strings.TrimRight("  "+strings.Join(cells, "\t"), "\t"))
}

func writeEntry(table io.Writer, e keys.Entry) {
	k := e.Key
	if k.Parent != nil && k.Parent.Short == k && !k.Attaches {
		e.Path, k = e.Spelled(), k.Parent
	}
	setting := cmp.Or(k.Short, k) // what a plain value sets
	fmt.Fprintf(table, "%s (%s)\n\n", text.Safe(e.Path), e.Where())
	if help := helpOf(k); help != "" {
		fmt.Fprintf(table, "%s\n\n", text.Safe(help))
	}
	fact := func(label, value string) {
		if value != "" {
			writeCells(table, label, value)
		}
	}
	hasValue := setting.Type != nil && setting.Type.Kind != value.Raw
	if hasValue {
		fact("takes", accepted(setting.Type))
		fact("default", setting.Type.Format(setting.Default))
		fact("example", exampleOf(e, setting))
	}

	members, prefix := k.Members()
	if hasValue && members != nil {
		fmt.Fprintln(table)
	} else if k.Record != nil && members != nil {
		fmt.Fprintf(table, "An entry: %s\n", k.Record.Help)
	}
	for _, member := range members {
		if member != k.Short {
			writeCells(table, e.Path+prefix+"."+member.Name, summaryOf(member))
		}
	}
}

func helpOf(k *keys.Key) string {
	if k.Short != nil {
		return strings.TrimSpace(k.Help + " " + k.Short.Help)
	}
	return k.Help
}

// summaryOf returns a key's help or, since a script's property may have none, what it takes.
func summaryOf(k *keys.Key) string {
	if k.Help == "" && k.Type != nil {
		return k.Type.String()
	}
	return k.Help
}

// accepted is Type.String without its limit on the length of a list of words.
func accepted(t *value.Type) string {
	if t.Kind == value.Enum {
		return strings.Join(t.Enum.Names(), ", ")
	}
	return t.String()
}

// exampleOf returns a command that sets a node's key, or the YAML of another; or "".
func exampleOf(e keys.Entry, setting *keys.Key) string {
	example := setting.Type.Example()
	if setting.Default == true {
		example = "false"
	}
	switch {
	case example == "" || example == "[]":
		return ""
	case e.Root == keys.Entity && strings.Contains(example, "["):
		return fmt.Sprintf("ksbuild set Crate '%s=%s'", e.Path, example)
	case e.Root == keys.Entity:
		return fmt.Sprintf("ksbuild set Crate %s=%s", e.Path, example)
	}
	parts := strings.Split(e.Path, ".")
	yaml := parts[len(parts)-1] + ": " + example
	for i := len(parts) - 2; i >= 0; i-- {
		yaml = "{" + yaml + "}"
		if i == 0 && e.Root.Child(parts[0]).Shape == keys.Listed {
			yaml = "[" + yaml + "]"
		}
		yaml = parts[i] + ": " + yaml
	}
	return yaml
}
