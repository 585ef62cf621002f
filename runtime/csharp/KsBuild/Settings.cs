namespace KsBuild;

/// <summary>What an entity's owner may do.</summary>
[Flags]
public enum Permissions : uint
{
    /// <summary>Nothing.</summary>
    None = 0,
    /// <summary>Move it.</summary>
    Transform = 1,
    /// <summary>Set its synced properties.</summary>
    Properties = 2,
    /// <summary>Destroy it.</summary>
    Destroy = 4,
}

public sealed partial class Filter
{
    /// <summary>Tells whether colliders with the two filters collide.</summary>
    public bool Collides(Filter other) => (Group & other.Collide) != 0 && (other.Group & Collide) != 0;

    /// <summary>Tells whether a collider with this filter is told of its contacts with the other.</summary>
    public bool Notifies(Filter other) => (Notify & other.Group) != 0;
}

public sealed partial class Network
{
    /// <summary>The settings of an entity that has none of its own.</summary>
    internal static readonly Network Default = new()
    {
        Existence = KsBuild.Existence.Both,
        DestroyWithServer = true,
        DestroyOnOwnerDisconnect = true,
    };

    internal Network With(Predictors ofRoom)
    {
        var copy = (Network)MemberwiseClone();
        copy.Predictor = Predictor.Type is null ? ofRoom.Entity : Predictor;
        copy.ControllerPredictor = ControllerPredictor.Type is null ? ofRoom.Controller : ControllerPredictor;
        return copy;
    }
}
