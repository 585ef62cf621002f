package pipeline

import (
	"context"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/check"
)

// sceneWide lists the warnings that Revise does not look for again, and so leaves as they are.
var sceneWide = []*diag.Code{diag.StartsInside, diag.MassRatio, diag.DeadFilter, diag.HintSwitch, diag.Renamed, diag.AmbiguousRename}

// readSidecar reads the text of Options.Sidecar, else the file.
func (r *Result) readSidecar(text []byte, diags *diag.List) *project.Sidecar {
	if text == nil {
		return r.Project.LoadSidecar(r.Path, r.opts.seen, diags)
	}
	return r.Project.ReadSidecar(tree.ParseYAML(project.Beside(r.Path, project.SidecarEnding), text, diags), r.opts.seen, diags)
}

// Revise updates the result for a sidecar that differs only in the entries of some
// nodes. It resolves and builds just the entities that those can affect, and does
// not update Published or what depends on the whole scene.
// If it returns false the edit reaches further, and the caller
// must discard the result and run the scene again.
func (r *Result) Revise(ctx context.Context, text []byte, nodes []int32) bool {
	var found diag.List
	sidecar := r.readSidecar(text, &found)
	if sidecar.Broken || !r.Scene.Scene.Revise(sidecar, nodes, &found) {
		return false
	}
	r.Remember(found)
	first := len(r.Entities)
	roots, replaced, ok := r.Scene.Revise(nodes, &found)
	if !ok {
		return false
	}
	fresh := *r.Scene
	fresh.Entities = r.Entities[first:]
	r.Fits = build.Fits(ctx, &fresh, r.Fits, r.opts.Build, &r.Stats)
	built := build.Place(&fresh, r.Fits, r.opts.Build.Workers, &found)
	check.Shapes(&fresh, r.Fits, built, &found)
	r.Built = append(r.Built, built...)
	for _, e := range fresh.Entities {
		id := e.Spec.ID // a new entity has none until it is published
		if old, was := replaced[e.Node]; was && id == 0 {
			id = r.IDs.IDs[old]
		}
		r.IDs.IDs = append(r.IDs.IDs, id)
	}
	again := map[diag.Identity]bool{} // the whole sidecar has been read, and its lines may have moved
	for _, d := range found {
		again[d.Identity()] = true
	}
	r.Diagnostics = slices.DeleteFunc(r.Diagnostics, func(d diag.Diagnostic) bool {
		if d.Entity == "" || again[d.Identity()] {
			return again[d.Identity()]
		}
		node, ok := r.Find(d.Entity)
		inside := ok && slices.ContainsFunc(roots, func(root int32) bool { return node >= root && node < r.Graph.Nodes[root].End })
		return inside && !slices.Contains(sceneWide, d.Code) && !r.Reported(&d, slices.Contains(nodes, node))
	})
	r.Diagnostics = check.Silence(append(r.Diagnostics, found...), r.Scene.Scene)
	return true
}
