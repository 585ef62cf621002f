using System.Text.Json;
using arena;
using KsBuild;

var scene = Scene.Load(args[0]);
var door = scene.FindEntity(EntityIds.MachinesDoor)!;
var machine = door.Scripts.Decode<Machine>()!;
var opens = door.Scripts.Decode<Door>()!;
var lift = scene.FindEntity("Machines/Lift")!.Scripts.Decode<Lift>()!;
var crate = scene.FindEntity("Props/Crate.001")!.Scripts.Decode<Health>()!;
var player = scene.FindEntity("Gameplay/Player")!.Scripts.Find(Scripts.Health)!.Decode<Health>();
var loadout = scene.FindRoom(Rooms.Match)!.PlayerScripts.Decode<Loadout>()!;
var gun = scene.FindAsset(AssetIds.FrostGun)!.Script.Decode<Weapon>();
string fromArena = Words(machine.Speed, opens.Travel.Y, opens.Needs == (Access.RedKey | Access.BlueKey),
    lift.Stops[1].Height, crate.Max, player.ImmuneTo[0] == DamageType.Blunt,
    loadout.Weapons[1] == AssetIds.FrostGun, gun.Damage.Amount, scene.Rig!.FindClip(Clips.Ride) is not null,
    scene.FindPrefab(PrefabIds.HeavyProjectile)!.Root.Body!.Mass, Groups.Prop == 4, InputIds.Fire);

var holder = Scene.Load(args[1]).FindEntity(odd.EntityIds.Holder)!;
var e = holder.Scripts.Decode<odd.Every>()!;
string every = Words(e.BoolValue, e.Int8Value, e.Int16Value, e.Int32Value, e.Int64Value,
    e.Uint8Value, e.Uint16Value, e.Uint32Value, e.Uint64Value, e.FloatValue, e.DoubleValue,
    e.Vec2Value.Y, e.Vec3Value.Z, e.Vec4Value.W, e.QuaternionValue.Y, e.ColorValue.X,
    e.Bool2Value[1], e.Bool3Value[2], e.Bool4Value[3], e.MultiValue!.Type, e.EntityValue,
    e.BitsValue == (odd.Bits.Low | odd.Bits.High), e.WideValue == odd.Wide.Huge, e.Text, e.Grid[0][1],
    e.Multis[0] is null, odd.LocalIds.ClassRootMuzzle);
var decoded = holder.Scripts.Decode<odd.Names>();
var names = typeof(odd.Names).GetProperties().Select(property => property.GetValue(decoded));
var prefabs = typeof(odd.Prefabs).GetFields().Select(field => field.GetValue(null));
Console.WriteLine(JsonSerializer.Serialize(new { arena = fromArena, every, names, prefabs }));

static string Words(params object[] values) => string.Join(' ', values).ToLowerInvariant();
