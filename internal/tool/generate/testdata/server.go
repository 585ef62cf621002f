package main

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"

	"server/arena"
	"server/odd"

	"ksbuild/sceneconfig"
)

func load(file string) *sceneconfig.Scene {
	scene, err := sceneconfig.Load(file)
	if err != nil {
		panic(err)
	}
	return scene
}

func decode[T any](script *sceneconfig.Script) (properties T) {
	if err := script.Decode(&properties); err != nil {
		panic(err)
	}
	return properties
}

func words(values ...any) string { return strings.TrimSpace(fmt.Sprintln(values...)) }

func main() {
	scene := load(os.Args[1])
	door := scene.Entity(arena.EntityIDMachinesDoor)
	machine := decode[arena.Machine](scene.ScriptOf(door, arena.ScriptMachine))
	opens := decode[arena.Door](door.Script(arena.ScriptDoor))
	lift := decode[arena.Lift](scene.EntityByPath("Machines/Lift").Script(arena.ScriptLift))
	crate := decode[arena.Health](scene.EntityByPath("Props/Crate.001").Script(arena.ScriptHealth))
	player := decode[arena.Health](scene.EntityByPath("Gameplay/Player").Script(arena.ScriptHealth))
	loadout := decode[arena.Loadout](&scene.Room(arena.RoomMatch).PlayerScripts[0])
	gun := decode[arena.Weapon](&scene.Assets[1].Script)
	fromArena := words(machine.Speed, opens.Travel[1], opens.Needs == arena.AccessRedKey|arena.AccessBlueKey,
		lift.Stops[1].Height, crate.Max, player.ImmuneTo[0] == arena.DamageTypeBlunt,
		loadout.Weapons[1] == arena.AssetIDFrostGun, gun.Damage.Amount, scene.Rig.Clip(arena.ClipRide) != nil,
		scene.PrefabByID(arena.PrefabIDHeavyProjectile).Root().Body.Mass, arena.GroupProp == 4, arena.InputIDFire)

	holder := load(os.Args[2]).Entity(odd.EntityIDHolder)
	e := decode[odd.Every](holder.Script(odd.ScriptEvery))
	every := words(e.BoolValue, e.Int8Value, e.Int16Value, e.Int32Value, e.Int64Value,
		e.Uint8Value, e.Uint16Value, e.Uint32Value, e.Uint64Value, e.FloatValue, e.DoubleValue,
		e.Vec2Value[1], e.Vec3Value[2], e.Vec4Value[3], e.QuaternionValue[1], e.ColorValue[0],
		e.Bool2Value[1], e.Bool3Value[2], e.Bool4Value[3], e.MultiValue.Type, e.EntityValue,
		e.BitsValue == odd.BitsLow|odd.BitsHigh, e.WideValue == odd.WideHuge, e.Text, e.Grid[0][1],
		e.Multis[0] == nil, odd.LocalIDClassRootMuzzle)
	var names []int64
	for _, field := range reflect.ValueOf(decode[odd.Names](holder.Script(odd.ScriptNames))).Fields() {
		names = append(names, field.Int())
	}
	json.NewEncoder(os.Stdout).Encode(map[string]any{"arena": fromArena, "every": every, "names": names})
}
