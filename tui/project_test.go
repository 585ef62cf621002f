package tui

import (
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

// item opens the Project tab on an item.
func (u *user) item(name string) {
	u.t.Helper()
	if !u.showItem(name) {
		u.t.Fatalf("the project has no %s", name)
	}
}

func TestProjectEditsKeepEveryComment(t *testing.T) {
	u := arena(t)
	data, err := os.ReadFile(u.session.ProjectPath())
	must(t, err)
	want := string(data)
	edit := func(item, keys, before, after string) {
		t.Helper()
		u.item(item)
		u.press(keys)
		want = strings.Replace(want, before, after, 1)
		if got := u.saved(u.session.ProjectPath()); got != want {
			t.Fatalf("after %q on %s the file is\n%s", keys, item, got)
		}
	}
	edit("groups", "aWater\r", "Projectile]\n\n# Two", "Projectile, Water]\n\n# Two")
	edit("materials.wood", "\r\r0.7\r", "wood: {staticFriction: 0.5", "wood: {staticFriction: 0.7")
	edit("areas.ice", "\r\r5\r", "{cost: 3} # the", "{cost: 5} # the")
	edit("agents.Player", ":step=0.25\r", "step: 0.3,", "step: 0.25,")
	edit("rooms.Match", ":gravities.low=[0, -2, 0]\r", "-1.62", "-2")
	edit("enums.DamageType", "\raFIRE\r", "ICE_BLAST]", "ICE_BLAST, FIRE]")
	edit("structs.Damage.properties.kind", "\rj\rfire\r", "kind: DamageType", "kind: {type: DamageType, default: FIRE}")
	edit("assets.FrostGun", "\rjj\rjj\r2\r", "Ice Blast}, shotsPerSecond: 1}", "Ice Blast}, shotsPerSecond: 2}")
	edit("prefabs.Prefab/HeavyProjectile", ":mass=30\r", "{mass: 25}} # a", "{mass: 30}} # a")
	edit("pools.Prefab/HeavyProjectile", "d", "  Prefab/HeavyProjectile: 4\n", "")
	edit("rules.10", ":scripts.Health.max=50\r", "Health.max: 40", "Health.max: 50")
	edit("rules.12", ":material=ice\r", "material: rubber, body", "material: ice, body")
	edit("surfaces", "aGlass*\rice\r", "angularDamping: 0.2}\n", "angularDamping: 0.2}\n\nsurfaces:\n  - match: Glass*\n    material: ice\n")
}

func TestADeclarationInUseStays(t *testing.T) {
	u := arena(t)
	u.item("materials.wood")
	u.press("d", "✗ the material wood is in use")
	u.press("aice\r", "✗ there is a material with that name already")
	if u.session.Dirty() {
		t.Error("the project has changed")
	}
}

func TestRulesAreMoved(t *testing.T) {
	u := outlined(t, "Box mesh=cube", "ksbuild.yaml", "rules:\n- {match: Box, set: {collider: box}}\n- {match: B*, set: {collider: sphere}}\n")
	u.item("rules.0")
	u.press("J", "─ rule Box ─", "matches 1 node here")
	u.press("1", `type +box +rule`)
}

func TestMarkedNodesBecomeARule(t *testing.T) {
	u := outlined(t, "Props\n  Crate.001 mesh=cube\n  Crate.002 mesh=cube t=3,0,0\n  Vase mesh=cube t=6,0,0")
	u.press("/crate\r*:body=dynamic\r:collider=box\r")
	u.press("t", `> Props/Crate\.\*`, "matches 2 nodes", "body.type=dynamic, collider.type=box")
	u.press("Props/*", "matches 3 nodes, 1 not marked")
	u.press("\x1bt\r", `─ rule Props/Crate\.\* ─`, `type +dynamic +project`)
	u.saved(u.session.ProjectPath(), "rules:\n  - match: Props/Crate.*\n    set:\n      body: dynamic\n      collider: box\n")
	if strings.Contains(u.sidecar(), "Crate") {
		t.Errorf("the sidecar still has\n%s", u.sidecar())
	}
	u.press("1", `type +dynamic +rule`)
	u.press("u", `type +dynamic +sidecar`, "Undid: Made the rule")
}

func TestACellOfTheMatrixIsToggled(t *testing.T) {
	u := arena(t)
	u.press("4jjjlll", `default +world +player +prop`, "prop and prop collide")
	u.press("ll", "prop and zone do not collide")
	u.press(" ", "Now prop and zone collide")
	u.press("n", "Now prop is notified of zone|Change 1 other cell too")
	u.press("\x1b")
	u.saved(u.session.ProjectPath(), "prop: {group: [Prop], collide: [World, Player, Prop, Hazard, Zone, Projectile]", "zone: {group: [Zone], collide: [Player, Prop],")
}

func TestACellThatTakesOthersAlongAsksFirst(t *testing.T) {
	u := outlined(t, "Box mesh=cube", "ksbuild.yaml", `groups: [A, B]
filters:
  a1: {group: [A]}
  a2: {group: [A]}
  b1: {group: [B]}
  b2: {group: [B]}
`)
	u.press("4jlll ", "Change 1 other cell too", "a2 and b1 do not collide")
	if u.press("\x1b"); u.session.Dirty() {
		t.Fatal("it did not wait for the answer")
	}
	u.press(" y", "Now a1 and b1 do not collide")
}

func TestTheMapHasLabelsAndSelects(t *testing.T) {
	u := outlined(t, "Floor mesh=cube s=40,1,20\nCrate mesh=cube t=10,2,0 s=2,2,2\nBeam mesh=cube t=-10,2,0 s=12,1,1 r=0,0.3826834,0,0.9238795")
	u.press("6", "Crate", "Beam", `\+ Floor ·`)
	click := func(x, z float64, pattern string) {
		t.Helper()
		view := u.projection()
		dotX, dotY := view.toDots(onGround([2]float32{float32(x), float32(z)}))
		u.send(tea.MouseClickMsg{X: int(dotX)/2 + 1, Y: int(dotY)/4 + firstRow, Button: tea.MouseLeft})
		u.press("", pattern)
	}
	click(-7, -3, "Selected Beam")
	click(-7, 3, "Selected Floor") // inside the beam's bounds, but beside the beam
	click(10, 0, "Selected Crate")
	u.press("v")
	u.lacks("Beam")
	u.press("hhhhh", `\+ Floor ·`, `(?m)^│.* \+ .*│$`)
	u.press("lllll\r", "─ Crate ─")
}

func TestTheMapFollowsOneMarkTakenForAnother(t *testing.T) {
	u := outlined(t, "West mesh=cube t=-9,0,0\nEast mesh=cube t=9,0,0\nNorth mesh=cube t=0,0,-9")
	u.press("g G6")
	withWest := u.View().Content
	u.press("1g  G6") // as many marks, and the cursor where it was
	if u.View().Content == withWest {
		t.Errorf("the map still stresses West, and %v is marked", u.tree.marked)
	}
}

func TestADeclarationIsFoundAndRenamed(t *testing.T) {
	u := arena(t)
	u.press("7/wood\r", "─ material wood ─")
	u.press("rice\r", "✗ there is a material with that name")
	u.press("oak\r", "Renamed the material wood to oak", "─ material oak ─")
	u.item("groups")
	u.press("\rj\rLevel\r", "Renamed the group World to Level")
	u.saved(u.session.ProjectPath(), "  oak: {static", "material: oak}", "world: {group: [Level]")
	u.item("prefabs.Prefab/Target")
	u.press("rDummy\r", "✗ arena.gltf would have an error")
}

func TestADeclarationThatNeedsAnotherSaysSoAtOnce(t *testing.T) {
	u := outlined(t, "Box mesh=cube")
	u.press("7a", "What to declare")
	u.press("filter\r", "✗ a filter is made of groups")
	u.press("\x1b/assets\ra", "✗ an asset holds the values of a script")
	u.press("2", "a add a script")
	u.press("a", "✗ there is no further script")
	u.press("1")
	u.field("material")
	u.press("\r", `(?s)declared.*Project`)
}

func TestASurfaceTakesAListOfGlobs(t *testing.T) {
	u := outlined(t, "Box mesh=cube")
	u.item("surfaces")
	u.press("a[Mud*, Clay]\r\r")
	u.saved(u.session.ProjectPath(), "match: [Mud*, Clay]")
	u.press("1/zzz\r\t", "space mark") // an empty pane takes no focus
}
