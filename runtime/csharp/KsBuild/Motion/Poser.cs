namespace KsBuild;

/// <summary>
/// Works out where the pivots and the hitboxes of a rig are. Only the constructor allocates.
/// It is for one thread at a time, and any number of posers may share a rig.
/// </summary>
public sealed class Poser
{
    private readonly Rig _rig;
    private readonly Pose[] _local; // by pivot, in its parent's space
    private readonly Pose[] _pivots;
    private readonly Pose[] _hitboxes;

    /// <summary>Makes a poser with the rig at rest.</summary>
    public Poser(Rig rig)
    {
        ArgumentNullException.ThrowIfNull(rig);
        _rig = rig;
        _local = new Pose[rig.Pivots.Length];
        _pivots = new Pose[rig.Pivots.Length];
        _hitboxes = new Pose[rig.Hitboxes.Length];
        Reset();
    }

    /// <summary>Puts the rig back at rest.</summary>
    public void Reset()
    {
        for (int i = 0; i < _local.Length; i++)
        {
            _local[i] = new Pose(_rig.Pivots[i].Position, _rig.Pivots[i].Rotation);
        }
    }

    /// <summary>
    /// Sets what one of the rig's clips moves to how it is at a time. The rest stays as it was, so several
    /// clips can move different parts. After its end a clip holds; see <see cref="Clip.Loop"/>.
    /// </summary>
    public void Sample(Clip clip, double seconds)
    {
        ArgumentNullException.ThrowIfNull(clip);
        foreach (Track track in clip.Tracks)
        {
            _local[track.Pivot] = track.Sample(_local[track.Pivot], seconds);
        }
    }

    /// <summary>
    /// Gives a pivot a pose in its parent's space, as a track does. Use it for an entity that physics
    /// or code moves: its pivot has no parent, and those below it follow.
    /// </summary>
    public void Set(int pivot, Pose local) => _local[pivot] = local;

    /// <summary>Returns the pose of each pivot. The poser's next call overwrites them.</summary>
    /// <param name="at">
    /// <see cref="Pose.Origin"/> for a level's rig, the instance's pose for a prefab's, the entity's for a skeleton.
    /// </param>
    public ReadOnlySpan<Pose> Pivots(Pose at)
    {
        for (int i = 0; i < _pivots.Length; i++)
        {
            Pose outer = _rig.Pivots[i].Parent is int parent ? _pivots[parent] : at;
            _pivots[i] = outer.Apply(_local[i]);
        }
        return _pivots;
    }

    /// <summary>Returns the pose of each hitbox. The poser's next call overwrites them.</summary>
    /// <param name="at">The pose of the entity that has the skeleton.</param>
    public ReadOnlySpan<Pose> Hitboxes(Pose at)
    {
        ReadOnlySpan<Pose> bones = Pivots(at);
        for (int i = 0; i < _hitboxes.Length; i++)
        {
            Hitbox hitbox = _rig.Hitboxes[i];
            _hitboxes[i] = bones[hitbox.Bone].Apply(new Pose(hitbox.Position, hitbox.Rotation));
        }
        return _hitboxes;
    }
}
