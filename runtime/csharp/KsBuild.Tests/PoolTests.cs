namespace KsBuild.Tests;

internal static class PoolTests
{
    public static void ObjectsGoRoundInTheOrderOfTheirRelease()
    {
        var names = new Queue<string>(["a", "b", "c"]);
        var resets = new List<string>();
        var pool = new Pool<string>(3, names.Dequeue, resets.Add);
        PoolHandle<string> a = Request(pool);
        pool.Release(Request(pool));
        pool.Release(a);
        Check.Equal(Request(pool).Value + Request(pool).Value + Request(pool).Value, "cba");
        Check.That(!pool.TryRequest(out var none) && !none.IsLive && !a.IsLive);
        Check.Throws<InvalidOperationException>(() => pool.Release(a), "already released");
        Check.Throws<InvalidOperationException>(() => _ = a.Value);
        Check.Throws<ArgumentException>(() => pool.Release(none), "not from this pool");
        Check.Throws<ArgumentException>(() => pool.Release(Request(new Pool<string>(1, () => "d"))));
        Check.Equal(pool.InUse, 3);
        pool.ResetAll();
        Check.Equal(string.Concat(resets), "baabc");
        Check.Equal(Request(pool).Value, "a");
    }

    public static void AResetThatThrowsLosesNoObject()
    {
        var pool = new Pool<string>(1, () => "a", _ => throw new FormatException());
        Check.Throws<FormatException>(() => pool.Release(Request(pool)));
        Check.Equal(pool.InUse, 0);
    }

    public static void AManagerFollowsItsManifest()
    {
        var scene = Scene.Load(Program.Arena);
        var manifest = PoolManifest.Load(Program.Arena.Replace(".scene.json", ".pools.json"));
        var pools = new PoolManager<Prefab>(scene, manifest, prefab => prefab);
        Check.Equal(pools.FindPool("Prefab/Projectile")!.Capacity, 30);
        Check.AllocatesNothing(() =>
        {
            Check.That(pools.TryRequest("Prefab/Projectile", out var handle));
            Check.That(handle.Value.Name == "Prefab/Projectile");
            pools.Release(handle);
            pools.ResetAll();
        });
        Check.That(!pools.TryRequest("Prefab/Avatar", out _));
        PoolHandle<Prefab> avatar = Request(pools.Allocate("Prefab/Avatar", 1));
        Check.Throws<ArgumentException>(() => new PoolManager<Prefab>(scene, null, prefab => prefab).Release(avatar));
        Check.Throws<ArgumentException>(() => pools.Allocate("Prefab/Avatar", 1), "already has a pool");
        Check.Throws<ArgumentException>(() => pools.Allocate("Nothing", 1), "has no prefab \"Nothing\"");
    }

    public static void ManifestsAreChecked()
    {
        PoolManifest manifest = Load("""["a", ["b"], ["c", null], ["d", 2.0]]""");
        Check.Equal(string.Join(' ', manifest.Pools.Select(pool => pool.Count)), "8 8 8 2");
        string[] entries =
            ["[]", "5", """[""]""", """["a", -1]""", """["a", 0.5]""", """["a", "1"]""", """["a", 1e7]"""];
        foreach (string entry in entries)
        {
            Check.Throws<InvalidDataException>(() => Load($"[{entry}]"), "/Prefabs/0: expected");
        }
        Check.Throws<InvalidDataException>(() => Load("""["a", "a"]"""), "/Prefabs/1: \"a\" has two pools");
        Check.Throws<InvalidDataException>(() => Load("null"), "no list named Prefabs");
        Check.Throws<InvalidDataException>(() => Load("\n["), "line 2");

        static PoolManifest Load(string list) => Check.Loaded($$"""{"Prefabs": {{list}} }""", PoolManifest.Load);
    }

    private static PoolHandle<T> Request<T>(Pool<T> pool) where T : class
    {
        Check.That(pool.TryRequest(out PoolHandle<T> handle));
        return handle;
    }
}
