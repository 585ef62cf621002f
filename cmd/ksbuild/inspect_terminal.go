//go:build !wasm

package main

import (
	"context"
	"path/filepath"
	"strings"

	"ksbuild/internal/nav/route"
	"ksbuild/internal/stage/write"
	"ksbuild/internal/tool/edit"
	"ksbuild/prefab"
	"ksbuild/sceneconfig"
	"ksbuild/tui"
)

func runInspector(ctx context.Context, path, dir string, session *edit.Session, scene *sceneconfig.Scene) error {
	subject := tui.Subject{Name: filepath.Base(path), Session: session, Output: dir, Published: scene, Pools: map[string]int{}}
	if session == nil {
		// The manifest is optional, and without it no pools show.
		if manifest, err := prefab.LoadManifest(strings.TrimSuffix(path, write.SceneEnding) + write.PoolsEnding); err == nil {
			for _, pool := range manifest.Pools {
				subject.Pools[pool.Prefab] = pool.Count
			}
		}
		subject.Navigation, _ = route.LoadAll(path, scene) // nor does the map need these
	}
	return tui.Run(ctx, subject)
}
