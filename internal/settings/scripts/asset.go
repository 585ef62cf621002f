package scripts

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

// Asset is a named set of values for an asset script.
type Asset struct {
	ID       uint32
	Name     string
	Script   *Script // nil after an error
	Settings keys.Set
}

// NameID returns the ID of an asset or a prefab that has no fixed one, from 1 to 2^31 - 1.
func NameID(name string) uint32 {
	sum := sha256.Sum256([]byte(name))
	return binary.BigEndian.Uint32(sum[:])%math.MaxInt32 + 1
}

// Asset returns the asset with a name, or nil.
func (r *Registry) Asset(name string) *Asset {
	if i := slices.IndexFunc(r.Assets, func(a Asset) bool { return a.Name == name }); i >= 0 {
		return &r.Assets[i]
	}
	return nil
}

func (l *loader) readAssets(file keys.Set) {
	byID := map[uint32]string{}
	for _, record := range file.Records(keys.Assets, l.diags) {
		a := Asset{ID: cmp.Or(uint32(record.Settings.Int(keys.AssetID)), NameID(record.Name)), Name: record.Name}
		if other, taken := byID[a.ID]; taken {
			l.diags.Add(diag.DuplicateID, record.Place(), "the assets %q and %q both have the ID %d",
				other, a.Name, a.ID).
				Fix("give one of them another `id`")
		}
		byID[a.ID] = a.Name
		if at := record.Settings.Get(keys.AssetType); at != nil {
			l.readAsset(&a, record, at)
		} else if !record.Failed {
			l.diags.Add(diag.MissingKey, record.Place(), "the asset %q has no type", a.Name).
				Fix("add `type`, with the name of an asset script")
		}
		l.Assets = append(l.Assets, a)
	}
	slices.SortStableFunc(l.Assets, func(a, b Asset) int { return cmp.Compare(a.ID, b.ID) })
}

func (l *loader) readAsset(a *Asset, record keys.Record, at *keys.Setting) {
	d := l.lookup(at.Value.(string), at)
	if d == nil {
		return
	}
	if why := l.Declared.Members(keys.AssetScripts).Refused[d.Name]; why != "" {
		what, _, _ := strings.Cut(why, "; ")
		l.diags.Add(diag.WrongScript, at.Place(), "%s, so it cannot be the type of an asset", what).
			Fix("use a script of the kind asset that is not abstract")
		return
	}
	a.Script = d.script
	r := keys.Reader{Origin: record.Origin, Diags: l.diags}
	r.Set = keys.Set{{Key: a.Script.Keys.Short, Value: true, Origin: record.Origin, Node: at.Node}}
	if set := record.Settings.Get(keys.AssetSet); set != nil {
		r.Read(a.Script.Keys, set.Node)
	}
	a.Settings = r.Set
}

// AssetNames returns the assets that a reference of a type may name, sorted.
func (r *Registry) AssetNames(t *value.Type) (names []string) {
	for _, asset := range r.Assets {
		if t.Target == "" || asset.Script.Is(t.Target) {
			names = append(names, asset.Name)
		}
	}
	slices.Sort(names)
	return names
}
