package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/write"
	"ksbuild/sceneconfig"
)

// runScene runs one scene, or the level that it is a part of, up to the last stage. It fails only on wrong flags.
func runScene(cmd *cobra.Command, flags *sceneFlags, path string) (*pipeline.Result, diag.List, error) {
	opts, err := flags.forPipeline()
	if err != nil {
		return nil, nil, err
	}
	opts.BlendImages = flags.needsImages
	proj, diags := project.Of(path, flags.choices.Project)
	r := pipeline.RunInLevel(cmd.Context(), path, proj, opts)
	finishRemote(cmd, opts, path)
	return r, slices.Concat(diags, r.Diagnostics), nil
}

// openScene is runScene that also fails if the scene cannot be read. Other problems are the caller's to show.
func openScene(cmd *cobra.Command, flags *sceneFlags, path string) (*pipeline.Result, diag.List, error) {
	r, diags, err := runScene(cmd, flags, path)
	if err != nil {
		return nil, nil, err
	}
	if r.Published == nil {
		r.Close()
		_ = showDiagnostics(cmd, diags) // it fails in any case
		return nil, nil, errReported
	}
	return r, diags, nil
}

// loadPublished reads a published scene. It returns nil on an error.
func loadPublished(file string, diags *diag.List) *sceneconfig.Scene {
	place := diag.Place{File: file}
	if project.HasSceneEnding(file) {
		reportSource(file, diags)
		return nil
	}
	scene, err := sceneconfig.Load(file)
	path, unread := errors.AsType[*fs.PathError](err)
	switch {
	case unread && path.Path == file && errors.Is(err, fs.ErrNotExist):
		diags.Add(diag.Unreadable, place, "cannot read the scene: %s", diag.Cause(err)).
			Fix("check the path, or run `ksbuild publish` to write it")
	case unread && path.Path == file:
		diags.Add(diag.Unreadable, place, "cannot read the scene: %s", diag.Cause(err))
	case unread:
		diags.Add(diag.Unreadable, place, "cannot read the geometry file %s: %s", path.Path, diag.Cause(err)).
			Fix("keep it beside the scene file; shapes are compared by content")
	case err != nil:
		diags.Add(diag.Unreadable, place, "%s", strings.TrimPrefix(err.Error(), file+": ")).
			Fix("name a NAME.scene.json that `ksbuild publish` wrote")
	}
	return scene
}

// reportSource says that a file is what publish reads, and not what it writes.
func reportSource(file string, diags *diag.List) {
	proj, _ := project.Of(file, "") // only its output folder matters
	published := outputOf(file, proj)
	fix := fmt.Sprintf("run `ksbuild publish %s`, and then name %s", file, published)
	if isFile(published) {
		fix = fmt.Sprintf("name %s, which `ksbuild publish` wrote from it", published)
	}
	diags.Add(diag.Unreadable, diag.Place{File: file}, "this is the source file, not a published scene").Fix("%s", fix)
}

// outputOf returns where publish puts a scene when it is given no folder.
func outputOf(scene string, proj *project.Project) string {
	return filepath.Join(proj.Output(), project.Name(scene)+write.SceneEnding)
}

// loadNavMeshes reads those of a published scene.
func loadNavMeshes(file string, scene *sceneconfig.Scene, diags *diag.List) []*route.Mesh {
	meshes, err := route.LoadAll(file, scene)
	if err != nil {
		diags.Add(diag.Unreadable, diag.Place{File: file}, "%v", err).
			Fix("keep the navigation meshes beside the scene file")
	}
	return meshes
}
