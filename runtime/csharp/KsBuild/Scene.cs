using System.Collections.Immutable;

namespace KsBuild;

/// <summary>
/// A published scene. It never changes, so any number of threads may use it. Lengths are metres,
/// and an entity's pose is in world space.
/// </summary>
public sealed partial class Scene
{
    // Two publishes may come between the reads of the two files, and only the previous geometry is kept.
    private const int LoadAttempts = 4;

    private Dictionary<string, Entity>? _entitiesByPath;
    private Dictionary<string, ScriptType>? _typesByName;

    /// <summary>
    /// Reads a NAME.scene.json and the geometry file beside it. It verifies the geometry's checksum and
    /// every value and index, so a caller can use them unchecked.
    /// </summary>
    /// <exception cref="SceneException">The scene is damaged, or from a newer ksbuild.</exception>
    /// <exception cref="IOException">A file cannot be read.</exception>
    /// <exception cref="UnauthorizedAccessException">The scene file may not be read.</exception>
    public static Scene Load(string path)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        for (int attempt = 1; ; attempt++)
        {
            try
            {
                return LoadOnce(path);
            }
            catch (SceneException fault)
            {
                throw fault.InFile(path);
            }
            catch (FileNotFoundException) when (attempt < LoadAttempts)
            {
                continue;
            }
        }
    }

    /// <summary>Returns the entity with an ID, or null.</summary>
    public Entity? FindEntity(uint id) => Entities.WithId(id);

    /// <summary>Returns the entity with a path, such as "Props/Crate", or null.</summary>
    public Entity? FindEntity(string path) =>
        Indexed(ref _entitiesByPath, Entities, entity => entity.Path).GetValueOrDefault(path);

    /// <summary>Returns the room with a name, or null.</summary>
    public Room? FindRoom(string name) => Rooms.FirstOrDefault(room => room.Name == name);

    /// <summary>Returns the prefab with a name, or null.</summary>
    public Prefab? FindPrefab(string name) => Prefabs.FirstOrDefault(prefab => prefab.Name == name);

    /// <summary>Returns the prefab with an ID, or null.</summary>
    public Prefab? FindPrefab(uint id) => Prefabs.FirstOrDefault(prefab => prefab.Id == id);

    /// <summary>Returns the asset with a name, or null.</summary>
    public Asset? FindAsset(string name) => Assets.FirstOrDefault(asset => asset.Name == name);

    /// <summary>Returns the asset with an ID, or null.</summary>
    public Asset? FindAsset(uint id) => Assets.FirstOrDefault(asset => asset.Id == id);

    /// <summary>Returns a collider's filter in a room.</summary>
    public Filter FilterOf(Collider collider, Room room) => Filters[collider.Filter ?? room.Filter];

    /// <summary>Returns a hitbox's filter in a room.</summary>
    public Filter FilterOf(Hitbox hitbox, Room room) => Filters[hitbox.Filter ?? room.Filter];

    /// <summary>Returns a collider's material in a room.</summary>
    public Material MaterialOf(Collider collider, Room room) => Materials[collider.Material ?? room.Material];

    /// <summary>Returns a hitbox's material in a room.</summary>
    public Material MaterialOf(Hitbox hitbox, Room room) => Materials[hitbox.Material ?? room.Material];

    /// <summary>Returns an entity's solver settings in a room.</summary>
    public Physics PhysicsOf(Entity entity, Room room) =>
        entity.Physics is int index ? room.Physics.With(Physics[index]) : room.Physics;

    /// <summary>Returns an entity's transform precision in a room.</summary>
    public Precision PrecisionOf(Entity entity, Room room) =>
        entity.Precision is int index ? room.Precision.With(Precision[index]) : room.Precision;

    /// <summary>Returns an entity's network settings in a room.</summary>
    public Network NetworkOf(Entity entity, Room room) =>
        (entity.Network is int index ? Network[index] : KsBuild.Network.Default).With(room.Predictors);

    /// <summary>Returns the skeleton that carries an entity's hitboxes, or null.</summary>
    public Rig? SkeletonOf(Entity entity) => entity.Skeleton is int index ? Skeletons[index] : null;

    /// <summary>Returns a shape's mesh, or null if its type has none.</summary>
    public Mesh? MeshOf(Shape shape) => shape.Mesh is int index ? Meshes[index] : null;

    /// <summary>Returns a shape's heightfield, or null if it is of another type.</summary>
    public Heightfield? HeightfieldOf(Shape shape) =>
        shape.Type == ShapeType.Heightfield ? Heightfields[shape.Heightfield] : null;

    /// <summary>
    /// Returns what the triangles of a shape are made of and belong to, in their order. It is empty if
    /// all are one-sided, and have the collider's material and entity.
    /// </summary>
    public ImmutableArray<Faces> FacesOf(Shape shape) => HeightfieldOf(shape)?.Faces ?? MeshOf(shape)?.Faces ?? [];

    internal ScriptType? FindScriptType(string name) =>
        Indexed(ref _typesByName, ScriptTypes, type => type.Name).GetValueOrDefault(name);

    private static Scene LoadOnce(string path)
    {
        ReadOnlySpan<byte> text = PublishedFile.ReadJson(path).Span;
        Identity.Check(text);
        Scene scene = SceneReader.Read(text);
        SceneChecks.Check(scene);
        if (scene.Meshes.Length + scene.Heightfields.Length > 0)
        {
            GeometryReader.Read(scene, Path.GetDirectoryName(Path.GetFullPath(path))!);
        }
        ScriptScope.AttachAll(scene);
        return scene;
    }

    /// <summary>Builds an index on first use. It keeps the first item with each name.</summary>
    private static Dictionary<string, T> Indexed<T>(
        ref Dictionary<string, T>? index, ImmutableArray<T> items, Func<T, string> nameOf)
    {
        if (Volatile.Read(ref index) is { } built)
        {
            return built;
        }
        var byName = new Dictionary<string, T>(items.Length);
        foreach (T item in items)
        {
            byName.TryAdd(nameOf(item), item);
        }
        Volatile.Write(ref index, byName);
        return byName;
    }
}
