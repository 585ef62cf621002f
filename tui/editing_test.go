package tui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"ksbuild/internal/settings/value"
	"ksbuild/internal/testkit/gltftest"
)

func TestMarkedNodesShowMixedValuesAndStepEachFromItsOwn(t *testing.T) {
	u := arena(t)
	u.press("/crate +dynamic\r*", "─ 7 marked nodes ─", `mass +\(mixed\) +mixed`, `filter +prop +rule`)
	u.field("mass")
	u.press("+", "21 on 6 nodes, 81 on Crate.007")
	u.press("u", "20 on 6 nodes, 80 on Crate.007", "Undid: Stepped mass up on 7 nodes")
	u.press("\r", "mass on 7 marked nodes", `> +│`)
	u.press("7\r", `mass +7 +sidecar`)
	u.press("uU", `mass +7 +sidecar`, "Redid: Set mass to 7 on 7 marked nodes")
	if u.press("u"); u.session.Dirty() {
		t.Error("one undo did not take back the whole edit")
	}
}

func TestThePaneShowsTheMarkedNodesThatASearchHides(t *testing.T) {
	u := arena(t)
	u.press("/ball\r*\x1b/door\r", "3 marked nodes, 3 not in the list", "marked +Ball.001, Ball.002", `material +rubber`)
	u.lacks("scripts.Door")
	u.press("\x1b\x1b", "─ Machines/Door ─")
}

func TestANumberWithoutAValueIsNotSteppedFromZero(t *testing.T) {
	u := arena(t)
	u.press("/barrel.001\r")
	u.field("mass")
	u.press("", "colliders") // the end of its help
	if u.press("+", "✗ mass has no value to step from"); u.session.Dirty() {
		t.Error("the barrel has been given a mass")
	}
}

func TestAnEditThatEndsAMatchKeepsItsNodeUnderTheCursor(t *testing.T) {
	u := arena(t)
	u.waits = true
	u.press("/crate +dynamic\r:body=kinematic\r", "─ Props/Crate.001 ─", `type +kinematic`)
}

func TestAddingAColliderKeepsOrReplacesTheMeshesOwn(t *testing.T) {
	u := outlined(t, "Arch mesh=cup")
	u.press("abeside\r\r", "Added colliders.Extra on Arch +$")
	u.press("G", `collider +mesh, `, `collider +box`)
	u.press("uaplace\r\r", "replaces the mesh's own collider on Arch")
	u.press("G", `collider +box`)
	u.lacks(`collider +mesh, `)
}

func TestAProblemLeadsToItsOwnField(t *testing.T) {
	u := outlined(t, `Lever mesh=cube extras={"ks.scripts.Lever": true}`+"\nOther mesh=cube t=3,0,0",
		"ksbuild.yaml", "scripts:\n  Lever:\n    properties:\n      delay: float\n      force: {type: float, required: true}\n")
	u.press("j 5\r", "─ Lever ─", `force +0 +required`)
	u.press("\r5\r", `force +5 +sidecar`)
	u.press("5", "No errors or warnings")
}

func TestAProblemOfTheProjectLeadsToItsRecord(t *testing.T) {
	u := outlined(t, "Floor mesh=cube", "ksbuild.yaml", "materials:\n  mud: {}\n  ice:\n    restitution: 7\noutput: [1]\n")
	u.press("5\r", "─ material ice ─")
	u.press("\r0.5\r", `restitution +0.5 +project`)
	u.press("5\r\rout\r", `output +out +project`)
	u.press("5", "No errors or warnings")
}

func TestNotesAreNoFaults(t *testing.T) {
	u := outlined(t, "Floor mesh=cube s=4000,1,4000")
	u.press("5", `(?s)No errors or warnings.*Notes.* i `, "5 Problems ")
	u.press("/+problem\r", "0/0")
}

func TestSavingOverSomeoneElsesChangeAsks(t *testing.T) {
	for key, want := range map[string]string{"y": "mass: 7\n", "t": "mass: 90\n"} {
		u := arena(t)
		u.press("/crate.007\r:mass=7\r:material=ice\r")
		theirs := strings.Replace(u.sidecar(), "mass: 80", "mass: 90", 1)
		must(t, os.WriteFile(u.session.SidecarPath(), []byte(theirs), 0o666))
		u.press("R", "changed on disk")
		u.press("s", "mass of Props/Crate.007", "yours: +7", "theirs: 90")
		if u.press("\x1b"); u.sidecar() != theirs {
			t.Fatal("it saved without an answer")
		}
		u.press("s"+key, "Saved")
		u.saved(u.session.SidecarPath(), want, "material: ice")
	}
}

func TestDefaultsAreFoldedAndSearched(t *testing.T) {
	u := arena(t)
	u.press("/crate.007\r", `mass +80`, `body +▸ \d+ more`)
	u.lacks("linearDamping")
	u.press("\r/drag\r", `linearDamping +0`, `angularDamping`)
	u.lacks("filter")
	u.press("\r2\r\x1b", `linearDamping +2 +sidecar`, `filter +prop`)
	u.press("r", `linearDamping +0 +default`) // it stays under the cursor
	u.press("/zzz", "No setting that applies here matches")
	u.press("\x1bz", "angularDamping")
}

func TestTypedKeysAndValuesAreCompleted(t *testing.T) {
	u := arena(t)
	u.press("/crate.001\r:isTrig", "collider.trigger")
	u.press("\t", "> collider.trigger=", "true", "false")
	u.press("\x1b:materi\r", "> material=", "ice", "rubber")
	u.press("rub\t\r", `Set material to rubber \(was wood\)`)
	u.press(":body=↓\r", "Set body to kinematic")
	u.press(":scripts.Haz\t", "> scripts.Hazard=")
}

func TestListsAndStructsAreEditedPartByPart(t *testing.T) {
	u := arena(t)
	u.press("/machines/lift\r")
	u.field("scripts.Lift.Stops")
	u.press("\r", `1 +\{Height: 0, Wait: 3\}`, `\+ add`)
	u.press("a", `Added an item`, `▾3`)
	u.press("j\r6\r", `Set scripts.Lift.Stops\[3\].Height to 6`)
	u.press("\rhigh\r", "✗ .*expected a number")
	u.press("\x1b+kK", `2 +\{Height: 6.1`)
	u.press("kd", `Removed \{Height: 0, Wait: 3\}`)
	u.saved(u.session.SidecarPath(), "    scripts.Lift.Stops:\n      - {Height: 6.1}\n      - {Height: 2.75, Wait: 1.5}\n    network")

	u.press("\x1b\x1b/crate.001\r")
	u.field("scripts.Health.immuneTo")
	u.press("aice\ra\r", `1 +Ice Blast`, `2 +Blunt`)
	u.saved(u.session.SidecarPath(), "scripts.Health.immuneTo: [ICE_BLAST, BLUNT]")
}

func TestSearchFindsNamesAndNotScatteredLetters(t *testing.T) {
	u := outlined(t, `
Level
  Floor mesh=cube
  Cantilever mesh=cube t=0,4,0
  BigLever mesh=cube t=0,8,0
Levers
  Lever.001 mesh=cube t=4,0,0
    Knob mesh=ball t=0,2,0
  Lever mesh=cube t=8,0,0`)
	for query, want := range map[string]string{
		"lever":         "Levers/Lever Levers Levers/Lever.001 Level/BigLever Level/Cantilever",
		"levers/":       "Levers/Lever.001 Levers/Lever.001/Knob Levers/Lever",
		"KNOB levers":   "Levers/Lever.001/Knob",
		"lever +entity": "Levers/Lever Levers/Lever.001 Level/BigLever Level/Cantilever",
	} {
		var got []string
		for _, i := range u.matches(query) {
			got = append(got, u.doc.node(i).path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q finds %v, want %s", query, got, want)
		}
	}
}

func TestOnlyAWrittenLineOpensInTheEditor(t *testing.T) {
	u := arena(t)
	u.press("/crate.007\r")
	u.field("collider.trigger")
	u.press("e", "✗ collider.trigger has its default")
	u.field("mass")
	if place, err := u.sourceOfSelection(); err != nil || place.File != u.session.SidecarPath() || place.Line != 4 {
		t.Errorf("got %v, %v", place, err)
	}
	u.press("+e", "Save the edits first")
	u.press("\x1b\x1b\x1b/machines/lift\r")
	u.field("body")
	u.press("e", "change it in Blender")
}

func TestAnEditOfAPartLeavesTheOthersAsWritten(t *testing.T) {
	const stops = "    scripts.Lift.Stops:\n      - {Wait: 3.0, Height: 0} # ground\n      - Height: 2.123456789\n"
	u := arena(t)
	u.meanwhile(u.session.SidecarPath(), "    scripts.Lift.Stops:\n      - {Height: 0, Wait: 3}\n      - {Height: 2.75, Wait: 1.5}\n", stops)
	u.press("/machines/lift\r")
	u.field("scripts.Lift.Stops")
	u.press("\rjj\rjj\r4\r")
	u.saved(u.session.SidecarPath(), stops+"        Wait: 4\n    network")
	u.press("rk+")
	u.saved(u.session.SidecarPath(), strings.Replace(stops, "2.12", "2.22", 1)+"    network")
}

func TestAnEditOfAListKeepsItsReferencesOnRenamedNodes(t *testing.T) {
	const project = "scripts: {Route: {properties: {stops: 'entity[]'}}}\n"
	const others = " mesh=ball t=4,0,0\nC mesh=cup t=8,0,0"
	u := outlined(t, "A mesh=cube\nB"+others, "ksbuild.yaml", project, "level.ks.yaml", "entities:\n  A: {scripts.Route.stops: [B, A]}\n")
	u.press("p", "Published")
	u.exported("A mesh=cube\nRenamed" + others)
	u.field("scripts.Route.stops")
	u.press("aC\r")
	u.saved(u.session.SidecarPath(), "[Renamed, A, C]")
}

func TestAValueThatWasRefusedDoesNotPassForTheDefault(t *testing.T) {
	u := arena(t)
	u.meanwhile(u.session.SidecarPath(), "Wait: 1.5", "Wait: soon")
	u.press("/machines/lift\r", `Stops +\(invalid\) +error`)
	u.field("scripts.Lift.Stops")
	u.press("a", "Add to Lift") // and not an item, which would replace the list
	u.press("\x1b", `"soon"`)
	if place, err := u.sourceOfSelection(); err != nil || place.Line != 16 {
		t.Errorf("e opens %v, %v", place, err)
	}
	u.press("r", `Stops +\[\] +default`)

	for item, edit := range map[string][3]string{
		"materials.wood":          {"restitution: 0.1", "restitution: 9", `restitution +\(invalid\) +error`},
		"filters.zone":            {"collide: [Player],", "collide: [Nope],", `collide +\(invalid\) +error`},
		"areas.ice":               {"cost: 3", "cost: x", `cost +\(invalid\) +error`},
		"assets.FrostGun":         {"amount: 25", "amount: x", `set +\(invalid\) +error`},
		"rooms.Practice":          {"frameRate: 30", "frameRate: x", `frameRate +\(invalid\) +error`},
		"rules.11":                {"density: 120", "density: x", `✗ density: expected`},
		"pools.Prefab/Projectile": {"Projectile: 30", "Projectile: x", `count +\(invalid\) +error`},
		"settings":                {"clientScene: true", "clientScene: 5", `clientScene +\(invalid\) +error`},
	} {
		u.meanwhile(u.session.ProjectPath(), edit[0], edit[1])
		u.item(item)
		u.press("", edit[2])
	}
	u.press("2j", `frameRate +\(invalid\) +error`)
	u.press("4j ", "✗ a filter has an error")
}

func TestWhatAPrefabsSidecarGivesIsNotTheLevels(t *testing.T) {
	kit, err := gltftest.Outline("Lamp mesh=cube")
	must(t, err)
	u := outlined(t, `Lamp extras={"ks.prefab": "Lamp"}`,
		"ksbuild.yaml", "scripts: {Glow: {properties: {watts: int}}}\nprefabs: {Lamp: {file: kit.glb, node: Lamp}}\n",
		"kit.glb", string(kit.GLB()), "kit.ks.yaml", "entities: {Lamp: {scripts.Glow.watts: 40}}\n")
	u.field("scripts.Glow.watts")
	u.press("r", "not set here, but in")
	u.press("t", "They share nothing")
	u.press("\x1bd", "Removed scripts.Glow")
	u.lacks("watts")
}

func TestANodeOfAnotherFileSaysSoBeforeAnythingIsTyped(t *testing.T) {
	east, err := gltftest.Outline("Gate mesh=cube t=5,0,0")
	must(t, err)
	u := outlined(t, "Floor mesh=cube", "east.glb", string(east.GLB()), "level.ks.yaml", "include: [east.glb]\n")
	u.press("/gate\r", "is in another file")
	u.press(":", `✗ "east/Gate" is in another file`)
	u.lacks("Set any key")
}

func TestAStepLosesNoDigit(t *testing.T) {
	for typed, want := range map[string]string{"1234567": "1334567", "0.2": "0.21", "2.123456789": "2.223456789", "-0.01": "-0.009"} {
		if got := stepped(value.Named("float"), typed, 1); got != want {
			t.Errorf("%s steps to %s, want %s", typed, got, want)
		}
	}
}

func TestManyMarkedNodesCostLittle(t *testing.T) {
	var outline strings.Builder
	for i := range 300 {
		fmt.Fprintf(&outline, "Crate.%03d mesh=cube t=%d,0,0\n", i, 3*i)
	}
	u := outlined(t, outline.String())
	u.press("*j :cook=false\r", "299 marked nodes")
	if sets := (authored{u.session}).sortAlike(u.targets()); len(sets) != 1 {
		t.Errorf("equal entries of the sidecar are described %d times", len(sets))
	}
	u.press("t", "No short pattern matches just these")
}
