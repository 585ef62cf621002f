package main

import (
	"context"

	"ksbuild/internal/tool/edit"
	"ksbuild/sceneconfig"
)

func runInspector(context.Context, string, string, *edit.Session, *sceneconfig.Scene) error {
	return usagef("a WebAssembly build has no inspector; pass --format text")
}
