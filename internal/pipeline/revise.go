package pipeline

import (
	"context"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/build/motion"
	"ksbuild/internal/stage/check"
	"ksbuild/internal/stage/navigate"
)

// sceneWide lists the warnings that Revise does not look for again, and so leaves as they are.
var sceneWide = append([]*diag.Code{
	diag.StartsInside, diag.MassRatio, diag.DeadFilter, diag.HintSwitch, diag.Renamed, diag.AmbiguousRename,
	diag.ContestedRename, diag.Remade, diag.Restored, diag.MergedID, diag.DuplicateUID,
	diag.Uncooked,
}, navigate.Codes...)

// Revise updates the result for a sidecar that differs only in the entries of some
// nodes. Each stage revises its own result, for just the entities that those can
// affect. Published, and what depends on the whole level, stay as they were.
// If it returns false the edit reaches further, and the caller
// must discard the result and run the level again.
func (r *Result) Revise(ctx context.Context, sidecarText []byte, nodes []int32) bool {
	level := r.Level
	if level.Authored.HasParts() {
		return false
	}
	var found diag.List
	sidecar := r.files.ParseSidecar(r.Path, sidecarText, &found)
	if sidecar.Broken || !level.Authored.Revise(sidecar, nodes, &found) {
		return false
	}
	r.markLasting(found)
	revision := level.Resolved.Revise(nodes, &found)
	affectsMotion := func(root int32) bool { return motion.IsAffected(level.Resolved, root, revision) }
	if revision == nil || slices.ContainsFunc(revision.Roots, affectsMotion) {
		return false
	}
	level.Identity.Extend(level.Resolved, revision)
	r.builder.Extend(ctx, level.Built, level.Resolved, &found)
	if level.Built.Refused {
		return false
	}
	level.Cooked.Extend(ctx, level.forCook(r), &found)
	check.Revise(level.forCheck(r.opts.Build.Workers), level.layout, revision.First, &found)

	foundAgain := map[diag.Identity]bool{} // the whole sidecar has been read, and its lines may have moved
	for _, d := range found {
		foundAgain[d.Identity()] = true
	}
	kept := slices.DeleteFunc(r.Diagnostics, func(d diag.Diagnostic) bool {
		return foundAgain[d.Identity()] || r.isOutdated(&d, nodes, revision.Roots)
	})
	r.Diagnostics = level.Authored.Silence(append(kept, found...))
	return true
}

// StopCooking makes Revise leave the entities that it builds uncooked.
func (r *Result) StopCooking() { r.opts.Cook = new(false) }

func (r *Result) markLasting(diags diag.List) {
	for i := range diags {
		r.lasting[diags[i].Identity()] = true
	}
}

// isOutdated reports whether Revise would have found a diagnostic again if it still held.
// edited is the nodes whose entries changed, and roots the subtrees that were resolved again.
func (r *Result) isOutdated(d *diag.Diagnostic, edited, roots []int32) bool {
	if d.Entity == "" || slices.Contains(sceneWide, d.Code) {
		return false
	}
	if slices.Contains(check.LayoutCodes, d.Code) {
		return !r.lasting[d.Identity()]
	}
	authored := r.Level.Authored
	node, ok := authored.Find(d.Entity)
	contains := func(root int32) bool { return node >= root && node < authored.Graph.Nodes[root].End }
	if !ok || !slices.ContainsFunc(roots, contains) {
		return false
	}
	inEditedEntry := slices.Contains(edited, node) && d.File == project.Beside(r.Path, project.SidecarEnding)
	return inEditedEntry || !r.lasting[d.Identity()]
}
