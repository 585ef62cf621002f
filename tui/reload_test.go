package tui

import (
	"os"
	"strings"
	"testing"

	"ksbuild/internal/testkit/gltftest"
)

// meanwhile changes a file behind the user's back, and reloads as the watcher would.
func (u *user) meanwhile(path, old, now string) {
	u.t.Helper()
	data, err := os.ReadFile(path)
	must(u.t, err)
	if !strings.Contains(string(data), old) {
		u.t.Fatalf("%s lacks %q", path, old)
	}
	must(u.t, os.WriteFile(path, []byte(strings.Replace(string(data), old, now, 1)), 0o666))
	u.send(filesChanged{})
}

func (u *user) exported(outline string) {
	u.t.Helper()
	b, err := gltftest.Outline(outline)
	must(u.t, err)
	must(u.t, b.Write(u.session.Scene))
	u.send(filesChanged{})
}

func (u *user) hasNoEdits() {
	u.t.Helper()
	if u.session.Dirty() {
		u.t.Fatalf("%v has been edited:\n%s", u.session.Unsaved(), u.screen())
	}
}

func TestADialogForNodesThatAreGoneEditsNoOther(t *testing.T) {
	for _, choosing := range []string{"jj", "jj g"} { // under the cursor, and marked
		u := outlined(t, "Floor mesh=cube s=9,1,9\nWall mesh=cube t=0,4,0\nCrate mesh=ball t=5,9,0")
		u.press(choosing + ":bo")
		u.exported("Floor mesh=cube s=9,1,9\nWall mesh=cube t=0,4,0")
		u.press("dy=dynamic\r", "✗ what this edit was for is gone")
		u.hasNoEdits()
	}
}

func TestADialogForAValueThatHasChangedRefuses(t *testing.T) {
	u := arena(t)
	u.press("/machines/lift\r")
	u.field("scripts.Lift.Stops")
	u.press("\rj\rj\r9")
	u.meanwhile(u.session.SidecarPath(), "      - {Height: 0,", "      - {Height: -1}\n      - {Height: 0,")
	u.press("\r", "✗ what this edit is for has changed")
	u.hasNoEdits()
}

func TestADialogOutlastsAChangeElsewhere(t *testing.T) {
	u := arena(t)
	u.item("rules.10")
	u.field("mass")
	u.press("\r3")
	u.meanwhile(u.session.ProjectPath(), "rules:\n", "rules:\n  - {match: Props/Crate.*, set: {mass: 1}}\n")
	u.press("3\r")
	u.saved(u.session.ProjectPath(), "{mass: 1}", "collider: box, mass: 33,")
}

func TestTheCursorStaysOnItsRoomAndItsRule(t *testing.T) {
	u := arena(t)
	u.press("2j", "─ Practice, in this scene")
	u.meanwhile(u.session.ProjectPath(), "rooms:\n", "rooms:\n  Duel: {}\n")
	u.press("", "─ Practice, in this scene")
	u.item("rules.7")
	u.press("Ju", "─ rule Ramp ─", "Undid: Moved")
}

func TestANameThatIsTakenMeanwhileIsNotDeclaredOver(t *testing.T) {
	u := arena(t)
	u.item("enums")
	u.press("aTeam\rRED")
	u.meanwhile(u.session.ProjectPath(), "enums:\n", "enums:\n  Team: [A, B]\n")
	u.press("\r", "✗ there is an enum with that name")
	u.hasNoEdits()
}

func TestAStaleSceneTakesNoEdits(t *testing.T) {
	u := arena(t)
	u.press("/crate.001\r:mass=3\r")
	u.meanwhile(u.session.Scene, "{", "")
	u.press("u", "stale", "─ Props/Crate.001 ─", `mass +3 `)
	u.item("materials")
	u.press("amud\r", "✗ the files do not load")
	u.press("\x1b1", "─ Props/Crate.001 ─")
}

func TestKeepingTheirsOfTheOnlyEditSaysSo(t *testing.T) {
	u := arena(t)
	u.press("/crate.007\r:mass=7\r")
	u.meanwhile(u.session.SidecarPath(), "mass: 80", "mass: 90")
	u.press("st", "Kept theirs", `mass +90 `)
	u.hasNoEdits()
}
