package watch

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ksbuild/internal/batch"
)

func TestChangeDuringARunIsSeen(t *testing.T) {
	for _, changed := range []string{"a.gltf", "unforeseen.bin"} {
		dir := t.TempDir()
		scene, file := filepath.Join(dir, "a.gltf"), filepath.Join(dir, changed)
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		s := NewScenes(func() *batch.Plan { return batch.NewPlan([]string{scene}, "") })
		s.Next(ctx)
		if err := os.WriteFile(file, []byte("new"), 0o666); err != nil {
			t.Fatal(err)
		}
		report := batch.Report{Scenes: []batch.Summary{{Scene: scene, OK: true, Inputs: []string{file}}}}
		s.Done(report)
		if s.Next(ctx) == nil || !s.Stale(scene) {
			t.Errorf("the change to %s was missed", changed)
		}
		if s.Done(report); len(s.survey().stale) > 0 {
			t.Errorf("still stale after the change to %s was run", changed)
		}
		cancel()
	}
}
