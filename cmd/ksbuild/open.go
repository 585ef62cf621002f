package main

import (
	"slices"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
)

// openScene runs one scene up to the last stage. It fails only if the scene
// cannot be read; other problems are returned for the caller to show.
func openScene(cmd *cobra.Command, flags *sceneFlags, path string) (*pipeline.Result, diag.List, error) {
	opts, err := flags.options()
	if err != nil {
		return nil, nil, err
	}
	proj, diags := pipeline.ProjectOf(path, flags.project)
	r := pipeline.Run(cmd.Context(), path, proj, opts)
	finishRemote(cmd, opts, path)
	diags = slices.Concat(diags, r.Diagnostics)
	if r.Published == nil {
		r.Close()
		_ = showDiagnostics(cmd, diags) // it fails in any case
		return nil, nil, errReported
	}
	return r, diags, nil
}
