package keys

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

// Shape is how a section holds its records.
type Shape uint8

// A section holds one record, a list of them, or a map of them whose names are never split at dots.
const (
	One Shape = iota + 1
	Listed
	Named
)

// section declares a key whose value holds records with keys of their own.
func (k *Key) section(name string, shape Shape, record *Key, help string) *Key {
	child := k.add(name, raw, "", help)
	child.Shape, child.Record = shape, record
	return child
}

// Record is one member of a section.
type Record struct {
	Name     string
	Settings Set
	Origin   *Origin
	Node     *tree.Node
	Failed   bool // one of its keys was refused
}

// Place returns where the record starts.
func (r *Record) Place() diag.Place { return r.Origin.Doc.KeyPlace(r.Node) }

// Records reads the records of a section, in file order.
func (s Set) Records(section *Key, diags *diag.List) []Record {
	setting := s.Get(section)
	if setting == nil || setting.Node.Kind == tree.Null {
		return nil
	}
	n, origin := setting.Node, setting.Origin
	read := func(n *tree.Node) Record {
		r := Reader{Origin: origin, Diags: diags}
		before := len(*diags)
		r.Read(section.Record, n)
		for i := before; i < len(*diags); i++ {
			switch d := &(*diags)[i]; section.Record {
			case Entity:
				if section.Shape == Named {
					d.Entity = n.Key
				}
			case Room:
				d.Message = "room " + n.Key + ": " + d.Message
			}
		}
		return Record{n.Key, r.Set, origin, n, (*diags)[before:].Fails(false)}
	}
	switch {
	case section.Shape == One:
		return []Record{read(n)}
	case section.Shape == Named && n.Kind != tree.Map:
		diags.Add(diag.BadValue, setting.Place(), "%s: expected a map by name, found %s", section.Path, n.Describe()).
			Fix("write each entry as `NAME: ...` on a line of its own")
		return nil
	case section.Shape == Listed && n.Kind != tree.List:
		diags.Add(diag.BadValue, setting.Place(), "%s: expected a list, found %s", section.Path, n.Describe()).
			Fix("start each entry with `- `")
		return nil
	}
	records := make([]Record, len(n.Items))
	for i := range n.Items {
		records[i] = read(&n.Items[i])
	}
	return records
}
