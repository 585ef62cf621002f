package blend

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"ksbuild/internal/diag"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/store/ledger"
)

// Exporter exports the .blend files of one level.
type Exporter struct {
	Cache  *cache.Cache   // nil for none
	Ledger *ledger.Ledger // notes what is read, unless nil
	Images bool           // exports have the textures. Cache must then be nil, since its keys do not cover them

	// Links are the files that those so far depend on, such as libraries.
	Links   []string
	folders []string
}

// Export returns the name of a glTF file that lasts until Close, or "" after an error.
// It starts Blender unless the cache has the export of the same content.
func (e *Exporter) Export(ctx context.Context, path string, diags *diag.List) string {
	place := diag.Place{File: path}
	version, sum, ok := e.identify(path, diags)
	if !ok {
		return ""
	}
	folder, err := os.MkdirTemp("", "ksbuild-blend-")
	if err != nil {
		diags.Add(diag.Unwritable, place, "cannot make a temporary folder: %v", err)
		return ""
	}
	e.folders = append(e.folders, folder)
	glb := filepath.Join(folder, "export.glb")

	done := e.recall(path, sum, glb)
	if done == nil {
		abs, _ := filepath.Abs(path) // it has just been opened
		started := modifiedAt(path)
		answer := run(ctx, request{Blend: abs, GLB: glb, SavedBy: version, Images: e.Images}, folder, place, diags)
		if answer == nil {
			return ""
		}
		done = e.newRecord(path, answer)
		if !done.diagnostics(place).Fails(false) && !done.changedSince(path, started) {
			e.keep(sum, done, glb)
		}
	}
	for _, link := range done.Links {
		e.Links = append(e.Links, link.from(path))
	}
	found := done.diagnostics(place)
	diags.Join(found)
	if found.Fails(false) {
		return ""
	}
	return glb
}

// identify returns the version of Blender that saved a file, and the hash of its content.
func (e *Exporter) identify(path string, diags *diag.List) (version [2]int, sum string, ok bool) {
	place := diag.Place{File: path}
	sum = e.hash(path)
	file, err := os.Open(path)
	if err != nil {
		diags.Add(diag.Unreadable, place, "cannot read the file: %s", diag.Cause(err))
		return version, "", false
	}
	defer file.Close()
	if version, ok = savedBy(file); !ok {
		diags.Add(diag.BadBlend, place, "this is not a Blender file").
			Fix("if it is kept in Git LFS, run `git lfs pull`; else save it again in Blender")
	}
	return version, sum, ok
}

func (r *record) diagnostics(place diag.Place) (found diag.List) {
	for _, d := range r.Reply.Diagnostics {
		added := found.Add(cmp.Or(diag.Lookup(d.Code), diag.BadBlend), place, "%s", d.Message).On(d.Entity)
		added.Hint = cmp.Or(d.Hint, added.Hint)
	}
	return found
}

// Close removes the exports.
func (e *Exporter) Close() {
	for _, folder := range e.folders {
		_ = os.RemoveAll(folder) // the system clears what is left
	}
	e.folders = nil
}
