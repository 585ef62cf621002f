package identify_test

import (
	"os"
	"slices"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/testkit/stagetest"
)

// run identifies a level that has a lock, or none for nil.
func run(t *testing.T, level string, lockText []byte, opts identify.Options) (*identify.Result, []string) {
	t.Helper()
	authored, diags := stagetest.Files{"level.glb": level}.Author(t)
	scene := resolve.Run(authored.Scenes[0], nil, &diags)
	files := stagetest.Files{}
	if lockText != nil {
		files["level.ks.lock"] = string(lockText)
	}
	lock := identify.ReadLock(files.Write(t), nil, nil, &diags)
	result := identify.Run(authored.Scenes[0], scene, lock, opts, &diags)
	return result, stagetest.Codes(diags)
}

func TestChangesToTheLockAreReportedAsAsked(t *testing.T) {
	first, _ := run(t, "Crate mesh=cube t=1,0,0", nil, identify.Options{})
	for opts, want := range map[identify.Options][]string{
		{}:                               {"renamed Box"},
		{Locked: true}:                   {"lock-outdated Box"},
		{Locked: true, Incomplete: true}: nil,
	} {
		next, got := run(t, "Box mesh=cube t=1,0,0", first.NextLock.Bytes(), opts)
		if !slices.Equal(got, want) || !slices.Equal(next.IDs, first.IDs) || next.DependsOnOldLock != (want != nil) {
			t.Errorf("%+v gave %v and %+v, want %v", opts, got, next, want)
		}
	}
}

func TestALockKnowsWhenItsFileChanges(t *testing.T) {
	lock := identify.ReadLock(stagetest.Files{}.Write(t), nil, nil, new(diag.List))
	wasCurrent := lock.IsCurrent()
	if err := os.WriteFile(lock.Path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if !wasCurrent || lock.IsCurrent() {
		t.Errorf("current before: %t, and after: %t", wasCurrent, lock.IsCurrent())
	}
}

func TestAPrefabsIDsDoNotDependOnItsRootsName(t *testing.T) {
	ids := func(root string) []uint32 {
		authored, diags := stagetest.Files{"level.glb": root + ` extras={"ks.definePrefab": "P"}
  Lid extras={"ks.body": "kinematic"}
  Pin extras={"ks.id": 1}`}.Author(t)
		return identify.Run(authored.Scenes[1], resolve.Run(authored.Scenes[1], nil, &diags), nil, identify.Options{}, &diags).IDs
	}
	if a, b := ids("Chest"), ids("Trunk"); !slices.Equal(a, b) || a[0] != 2 || a[2] != 1 {
		t.Errorf("got %v and %v; want them equal, with the root giving way to the fixed ID", a, b)
	}
}
