namespace KsBuild;

/// <summary>
/// A fixed number of objects. It hands them out first in the order of their creation, then in the order
/// of their release, so an object rests as long as it can. A request or a release takes constant time
/// and allocates nothing. It is for one thread at a time.
/// </summary>
public sealed class Pool<T> where T : class
{
    private readonly PoolSlot<T>[] _slots;
    private readonly Queue<PoolSlot<T>> _free;
    private readonly Action<T>? _reset;

    /// <summary>Makes all the objects.</summary>
    /// <param name="capacity">How many there are.</param>
    /// <param name="create">Makes one.</param>
    /// <param name="reset">
    /// Runs on each object as it is released. It may request and release others, but not call <see cref="ResetAll"/>.
    /// </param>
    public Pool(int capacity, Func<T> create, Action<T>? reset = null)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(capacity);
        ArgumentNullException.ThrowIfNull(create);
        _slots = [.. Enumerable.Range(0, capacity).Select(_ => new PoolSlot<T>(this, create()))];
        _free = new Queue<PoolSlot<T>>(_slots);
        _reset = reset;
    }

    /// <summary>The number of objects, free or not.</summary>
    public int Capacity => _slots.Length;

    /// <summary>The number of objects that are out.</summary>
    public int InUse => _slots.Length - _free.Count;

    /// <summary>The manager that made it, or null.</summary>
    internal PoolManager<T>? Manager { get; init; }

    /// <summary>Hands out the next free object. It returns false when there is none.</summary>
    public bool TryRequest(out PoolHandle<T> handle)
    {
        if (!_free.TryDequeue(out PoolSlot<T>? slot))
        {
            handle = default;
            return false;
        }
        slot.Lease++;
        handle = new PoolHandle<T>(slot);
        return true;
    }

    /// <summary>Resets an object and takes it back.</summary>
    /// <exception cref="ArgumentException">The handle is not from this pool.</exception>
    /// <exception cref="InvalidOperationException">It was released already, even if it is out again.</exception>
    public void Release(PoolHandle<T> handle)
    {
        if (handle.Slot?.Pool != this)
        {
            throw new ArgumentException("the object is not from this pool", nameof(handle));
        }
        if (!handle.IsLive)
        {
            throw new InvalidOperationException("the object was already released");
        }
        TakeBack(handle.Slot);
    }

    /// <summary>Releases every object that is out, and starts again at the first.</summary>
    public void ResetAll()
    {
        foreach (PoolSlot<T> slot in _slots)
        {
            if (slot.IsOut)
            {
                TakeBack(slot);
            }
        }
        _free.Clear();
        foreach (PoolSlot<T> slot in _slots)
        {
            if (!slot.IsOut) // a reset may have requested it
            {
                _free.Enqueue(slot);
            }
        }
    }

    private void TakeBack(PoolSlot<T> slot)
    {
        slot.Lease++; // before the reset, which may try to release the object again
        try
        {
            _reset?.Invoke(slot.Value);
        }
        finally
        {
            _free.Enqueue(slot);
        }
    }
}
