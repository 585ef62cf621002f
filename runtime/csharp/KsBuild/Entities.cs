using System.Collections.Immutable;

namespace KsBuild;

public sealed partial class Entity
{
    /// <summary>The type of the entity's body, which is static when it has none.</summary>
    public BodyType BodyType => Body?.Type ?? BodyType.Static;

    /// <summary>The pose that the entity was published with.</summary>
    public Pose Pose => new(Position, Rotation);
}

public sealed partial class Collider
{
    /// <summary>The pose in its entity's space.</summary>
    public Pose Pose => new(Position, Rotation);
}

public sealed partial class Prefab
{
    /// <summary>The entity that the others are below.</summary>
    public Entity Root => Entities.First(entity => entity.Parent == 0);

    /// <summary>Returns the prefab's entity with a local ID, or null.</summary>
    public Entity? FindEntity(uint id) => Entities.WithId(id);
}

/// <summary>Searches entities that are in ID order.</summary>
internal static class EntitySearch
{
    internal static Entity? WithId(this ImmutableArray<Entity> entities, uint id) =>
        entities.PositionOf(id) is int position and >= 0 ? entities[position] : null;

    /// <summary>Returns -1 if no entity has the ID.</summary>
    internal static int PositionOf(this ImmutableArray<Entity> entities, uint id) =>
        Math.Max(entities.AsSpan().BinarySearch(new Wanted(id)), -1);

    private readonly struct Wanted(uint id) : IComparable<Entity>
    {
        public int CompareTo(Entity? other) => id.CompareTo(other!.Id);
    }
}
