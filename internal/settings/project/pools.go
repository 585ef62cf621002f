package project

import (
	"errors"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/store/ledger"
	"ksbuild/internal/sys/jsonscan"
	"ksbuild/sceneconfig"
)

const defaultPoolCount = 8

var poolCount = value.Type{Kind: value.Int}.Between(0, 1_000_000)

// Pool is how many instances of a prefab a server allocates.
type Pool struct {
	Prefab string
	Count  int
	Place  diag.Place
}

// readPools reads `pools`: a map, a list of names, or the path of a manifest, which starts at dir.
func readPools(file keys.Set, dir string, seen *ledger.Ledger, diags *diag.List) (pools []Pool, manifest string) {
	at := file.Get(keys.Pools)
	if at == nil {
		return nil, ""
	}
	doc, entries := at.Origin.Doc, at.Node
	if entries.IsScalar() {
		manifest = within(dir, entries.Text)
		doc = readManifest(manifest, seen, diags)
		if doc == nil {
			return nil, manifest
		}
		entries = doc.Root.Get("Prefabs")
	}
	isPooled := map[string]bool{}
	for i := range entries.Items {
		entry := &entries.Items[i]
		pool, count := Pool{entry.Key, defaultPoolCount, doc.KeyPlace(entry)}, entry
		switch parts := entry.Items; {
		case entries.Kind == tree.Map:
		case entry.Kind == tree.String:
			pool.Prefab, count = entry.Text, nil
		case entry.Kind == tree.List && len(parts) == 1:
			pool.Prefab, count = parts[0].Text, nil
		case entry.Kind == tree.List && len(parts) == 2:
			pool.Prefab, count = parts[0].Text, &parts[1]
		default:
			diags.Add(diag.BadValue, pool.Place, "expected [NAME, COUNT], found %s", entry.Describe()).
				Fix("give the prefab's name and how many to make, as in [\"Shot\", 30]")
			continue
		}
		if count != nil && count.Kind != tree.Null {
			v, problems := poolCount.Decode(count)
			for _, problem := range problems {
				problem.Report(doc, "the pool of "+pool.Prefab, diags)
			}
			n, _ := v.(int64)
			pool.Count = int(n)
		}
		if isPooled[pool.Prefab] {
			diags.Add(diag.DuplicateKey, pool.Place, "%q has two pools", pool.Prefab)
		}
		isPooled[pool.Prefab] = true
		pools = append(pools, pool)
	}
	return pools, manifest
}

const manifestForm = `write it as {"Prefabs": [["NAME", 30]]}`

func readManifest(file string, seen *ledger.Ledger, diags *diag.List) *tree.Doc {
	data, ok := tree.ReadText(file, tree.MaxYAMLBytes, seen, diags)
	if !ok {
		return nil
	}
	root, err := tree.ParseJSON(string(data))
	if bad, ok := errors.AsType[*jsonscan.Error](err); ok {
		line, column := jsonscan.LineColumn(string(data), bad.Offset)
		place := diag.Place{File: file, Line: line, Column: column}
		diags.Add(diag.BadValue, place, "the pool manifest is not valid JSON: %v", err).Fix(manifestForm)
		return nil
	}
	if list := root.Get("Prefabs"); list == nil || list.Kind != tree.List {
		diags.Add(diag.MissingKey, diag.Place{File: file}, "the pool manifest has no list named Prefabs").
			Fix(manifestForm)
		return nil
	}
	return &tree.Doc{File: file, Root: root}
}

// ScenePools returns a scene's pools: the project's, changed and added to by the sidecar's.
func (p *Project) ScenePools(s *Sidecar, prefabs *Prefabs, diags *diag.List) []Pool {
	pools := slices.Clone(p.Pools)
	var index nameIndex
	for i, pool := range pools {
		index.add(pool.Prefab, i)
	}
	for _, pool := range s.Pools {
		if i := index.find(pool.Prefab); i != sceneconfig.None {
			pools[i] = pool
		} else {
			pools = append(pools, pool)
		}
	}
	for _, pool := range pools {
		if prefabs.Find(pool.Prefab) == nil && !p.Broken {
			diags.Add(diag.UnknownName, pool.Place, "there is no prefab %q to pool", pool.Prefab).
				Fix("%s", prefabs.Suggest(pool.Prefab))
		}
	}
	return pools
}
