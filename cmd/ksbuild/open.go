package main

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/sceneconfig"
)

// openScene runs one scene, or the level that it is a part of, up to the last stage. It fails only if the scene
// cannot be read; other problems are returned for the caller to show.
func openScene(cmd *cobra.Command, flags *sceneFlags, path string) (*pipeline.Result, diag.List, error) {
	opts, err := flags.forPipeline()
	if err != nil {
		return nil, nil, err
	}
	opts.BlendImages = flags.needsImages
	proj, diags := project.Of(path, flags.choices.Project)
	r := pipeline.RunInLevel(cmd.Context(), path, proj, opts)
	finishRemote(cmd, opts, path)
	diags = slices.Concat(diags, r.Diagnostics)
	if r.Published == nil {
		r.Close()
		_ = showDiagnostics(cmd, diags) // it fails in any case
		return nil, nil, errReported
	}
	return r, diags, nil
}

// loadPublished reads a published scene. It returns nil on an error.
func loadPublished(file string, diags *diag.List) *sceneconfig.Scene {
	scene, err := sceneconfig.Load(file)
	path, unread := errors.AsType[*fs.PathError](err)
	switch place := (diag.Place{File: file}); {
	case unread && path.Path == file:
		diags.Add(diag.Unreadable, place, "cannot read the scene: %s", diag.Cause(err))
	case unread:
		diags.Add(diag.Unreadable, place, "cannot read the geometry file %s: %s", path.Path, diag.Cause(err)).Fix("keep it beside the scene file; shapes are compared by content")
	case err != nil:
		diags.Add(diag.Unreadable, place, "%s", strings.TrimPrefix(err.Error(), file+": ")).Fix("name a NAME.scene.json that `ksbuild publish` wrote")
	}
	return scene
}

// loadNavMeshes reads those of a published scene.
func loadNavMeshes(file string, scene *sceneconfig.Scene, diags *diag.List) []*route.Mesh {
	meshes, err := route.LoadAll(file, scene)
	if err != nil {
		diags.Add(diag.Unreadable, diag.Place{File: file}, "%v", err).Fix("keep the navigation meshes beside the scene file")
	}
	return meshes
}
