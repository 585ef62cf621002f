namespace KsBuild;

/// <summary>Has a pool for each of some prefabs of a scene. It is for one thread at a time.</summary>
public sealed class PoolManager<T> where T : class
{
    private readonly Scene _scene;
    private readonly Func<Prefab, T> _create;
    private readonly Action<T>? _reset;
    private readonly Dictionary<string, Pool<T>> _byName = [];
    private readonly List<Pool<T>> _pools = []; // in the order of allocation, so that resets run in a fixed order

    /// <summary>Checks a manifest against a scene, and then allocates its pools.</summary>
    /// <param name="scene">The scene that has the prefabs.</param>
    /// <param name="manifest">The pools to start with, or null for none.</param>
    /// <param name="create">Makes one instance of a prefab.</param>
    /// <param name="reset">Runs on each instance as it is released.</param>
    /// <exception cref="ArgumentException">The manifest names a prefab that the scene lacks.</exception>
    public PoolManager(Scene scene, PoolManifest? manifest, Func<Prefab, T> create, Action<T>? reset = null)
    {
        ArgumentNullException.ThrowIfNull(scene);
        ArgumentNullException.ThrowIfNull(create);
        _scene = scene;
        _create = create;
        _reset = reset;
        var wanted = manifest?.Pools.Select(entry => (PrefabNamed(entry.Prefab), entry.Count)).ToList();
        foreach (var (prefab, count) in wanted ?? [])
        {
            Add(prefab, count);
        }
    }

    /// <summary>Adds a pool for a prefab that has none.</summary>
    /// <exception cref="ArgumentException">The scene lacks the prefab, or it has a pool.</exception>
    public Pool<T> Allocate(string prefab, int count)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(count, PoolManifest.MaxCount);
        if (_byName.ContainsKey(prefab))
        {
            throw new ArgumentException($"the prefab {SafeText.Quoted(prefab)} already has a pool", nameof(prefab));
        }
        return Add(PrefabNamed(prefab), count);
    }

    /// <summary>Returns a prefab's pool, or null. Keeping it saves looking up the name for each request.</summary>
    public Pool<T>? FindPool(string prefab) => _byName.GetValueOrDefault(prefab);

    /// <summary>Hands out an instance of a prefab. It returns false when all are out, or there is no pool.</summary>
    public bool TryRequest(string prefab, out PoolHandle<T> handle)
    {
        handle = default;
        return _byName.TryGetValue(prefab, out Pool<T>? pool) && pool.TryRequest(out handle);
    }

    /// <summary>Returns an instance to its pool.</summary>
    /// <exception cref="ArgumentException">The handle is not from one of this manager's pools.</exception>
    /// <exception cref="InvalidOperationException">It was released already.</exception>
    public void Release(PoolHandle<T> handle)
    {
        if (handle.Slot?.Pool.Manager != this)
        {
            throw new ArgumentException("the object is not from this manager's pools", nameof(handle));
        }
        handle.Slot.Pool.Release(handle);
    }

    /// <summary>Releases every instance of every pool, as for a new round.</summary>
    public void ResetAll()
    {
        for (int i = 0; i < _pools.Count; i++) // a reset may add a pool
        {
            _pools[i].ResetAll();
        }
    }

    private Prefab PrefabNamed(string name) => _scene.FindPrefab(name) ?? throw new ArgumentException(
        $"the scene {SafeText.Quoted(_scene.Name)} has no prefab {SafeText.Quoted(name)}; "
        + "use the manifest that was published with it");

    private Pool<T> Add(Prefab prefab, int count)
    {
        var pool = new Pool<T>(count, () => _create(prefab), _reset) { Manager = this };
        _byName.Add(prefab.Name, pool);
        _pools.Add(pool);
        return pool;
    }
}
