using System.Numerics;

namespace KsBuild;

/// <summary>A position and a rotation.</summary>
/// <param name="Position">In metres.</param>
/// <param name="Rotation">It has length 1.</param>
public readonly record struct Pose(Vector3 Position, Quaternion Rotation)
{
    /// <summary>The pose that moves nothing.</summary>
    public static Pose Origin => new(Vector3.Zero, Quaternion.Identity);

    /// <summary>Takes a point from the pose's space to the one around it.</summary>
    public Vector3 Apply(Vector3 point) => Apply(Double4.From(point)).ToVector3();

    /// <summary>Takes a pose from this pose's space to the one around it.</summary>
    public Pose Apply(Pose local) => new(Apply(local.Position), Rotation * local.Rotation);

    internal Double4 Apply(Double4 point)
    {
        var axis = new Double4(Rotation.X, Rotation.Y, Rotation.Z, 0);
        Double4 twice = axis.Cross(point) * 2;
        return point + twice * Rotation.W + axis.Cross(twice) + Double4.From(Position);
    }
}
