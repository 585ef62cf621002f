import * as arena from "./arena.js";
import * as odd from "./odd.js";

type Script = { type: string; properties: Record<string, unknown> };
type Entity = { id: number; path: string; scripts?: Script[]; body?: { mass: number } };
type Scene = {
  entities: Entity[];
  rooms: { name: string; playerScripts?: Script[] }[];
  assets: (Script & { id: number })[];
  prefabs: { id: number; entities: Entity[] }[];
  rig: { clips: { name: string }[] };
};

export function report(scene: Scene, oddScene: Scene) {
  const at = (path: string) => scene.entities.find((entity) => entity.path === path)!.scripts;
  const door = scene.entities.find((entity) => entity.id === arena.EntityIds.MachinesDoor)!;
  const machine = arena.propertiesOf(door.scripts, "Machine")!;
  const opens = arena.propertiesOf(door.scripts, arena.Scripts.Door)!;
  const lift = arena.propertiesOf(at("Machines/Lift"), "Lift")!;
  const crate = arena.propertiesOf(at("Props/Crate.001"), "Health")!;
  const player = arena.propertiesOf(at("Gameplay/Player"), "Health")!;
  const match = scene.rooms.find((room) => room.name === arena.Rooms.Match)!;
  const loadout = arena.propertiesOf(match.playerScripts, "Loadout")!;
  const gun = scene.assets[1].properties as arena.Weapon;
  const heavy = scene.prefabs.find((prefab) => prefab.id === arena.PrefabIds.HeavyProjectile)!;
  const fromArena = [
    machine.Speed, opens.Travel[1], opens.Needs === (arena.Access.RedKey | arena.Access.BlueKey),
    lift.Stops[1].Height, crate.max, player.immuneTo[0] === arena.DamageType.Blunt,
    loadout.weapons[1] === arena.AssetIds.FrostGun, gun.damage.amount,
    scene.rig.clips.some((clip) => clip.name === arena.Clips.Ride),
    heavy.entities[0].body!.mass, arena.Groups.Prop === 4, arena.InputIds.Fire,
  ];

  const holder = oddScene.entities.find((entity) => entity.id === odd.EntityIds.Holder)!;
  const e = odd.propertiesOf(holder.scripts, "Every")!;
  const every = [
    e.boolValue, e.int8Value, e.int16Value, e.int32Value, BigInt(e.int64Value),
    e.uint8Value, e.uint16Value, e.uint32Value, e.uint64Value satisfies string, e.floatValue, e.doubleValue,
    e.vec2Value[1], e.vec3Value[2], e.vec4Value[3], e.quaternionValue[1], e.colorValue[0],
    e.bool2Value[1], e.bool3Value[2], e.bool4Value[3], e.multiValue!.type, e.entityValue,
    e.BitsValue === odd.Bits.Low + odd.Bits.High, e.WideValue === odd.Wide.Huge, e.text, e.grid[0][1],
    e.multis[0] === null, odd.LocalIds.ClassRootMuzzle,
  ];
  // Each odd name is a key of the type, or this does not compile.
  const decoded = odd.propertiesOf(holder.scripts, "Names")!;
  const prefabs = Object.values(odd.Prefabs);
  const names: number[] = prefabs.map((name) => decoded[name]);
  return { arena: fromArena.join(" "), every: every.join(" "), names, prefabs };
}
