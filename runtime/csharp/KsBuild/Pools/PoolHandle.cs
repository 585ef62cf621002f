namespace KsBuild;

/// <summary>One loan of an object from a pool. It ends with its release.</summary>
public readonly record struct PoolHandle<T> where T : class
{
    private readonly long _lease;

    internal PoolHandle(PoolSlot<T> slot)
    {
        Slot = slot;
        _lease = slot.Lease;
    }

    /// <summary>Whether the object has been requested and not yet released.</summary>
    public bool IsLive => Slot?.Lease == _lease;

    /// <summary>The object.</summary>
    /// <exception cref="InvalidOperationException">The handle is not live.</exception>
    public T Value => IsLive ? Slot!.Value : throw new InvalidOperationException("the object is not out");

    internal PoolSlot<T>? Slot { get; }

    /// <summary>Says whether it is live. A record's own text would throw for one that is not.</summary>
    public override string ToString() => IsLive ? $"a loan of {Value}" : "no loan";
}

internal sealed class PoolSlot<T>(Pool<T> pool, T value) where T : class
{
    internal Pool<T> Pool => pool;

    internal T Value => value;

    /// <summary>Counts requests and releases.</summary>
    internal long Lease { get; set; }

    internal bool IsOut => Lease % 2 == 1;
}
