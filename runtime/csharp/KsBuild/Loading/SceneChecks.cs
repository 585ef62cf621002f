using System.Collections.Immutable;
using System.Numerics;

namespace KsBuild;

/// <summary>
/// Checks what a scene's parts need of each other. sceneconfig/check.go has the same rules in the same order.
/// </summary>
internal static class SceneChecks
{
    internal static void Check(Scene scene)
    {
        RequireItem("/rooms", scene.Rooms.Length);
        RequireItem("/filters", scene.Filters.Length);
        RequireItem("/materials", scene.Materials.Length);
        CheckShapes(scene);
        CheckIds("/assets", scene.Assets, asset => asset.Id);
        CheckEntities("", scene.Entities, scene.Joints);
        CheckPrefabs(scene);
        for (int i = 0; i < scene.Meshes.Length; i++)
        {
            CheckFaces(scene, $"/meshes/{i}", scene.Meshes[i].Faces, scene.Meshes[i].IndexCount / 3);
        }
        for (int i = 0; i < scene.Heightfields.Length; i++)
        {
            CheckFaces(scene, $"/heightfields/{i}", scene.Heightfields[i].Faces, scene.Heightfields[i].TriangleCount);
        }
        MotionChecks.Check(scene);
    }

    internal static void RequireItem(string pointer, int length)
    {
        if (length == 0)
        {
            throw SceneException.At("missing", $"{pointer}/0", "is missing");
        }
    }

    /// <summary>Makes sure that a shape or a hitbox has what its type needs.</summary>
    internal static void CheckDimensions(
        string pointer, ShapeType type, Vector3 size, float radius, float height, int? mesh)
    {
        foreach (string key in Description.Shapes[type].Keys)
        {
            bool lacks = key switch
            {
                "size" => size.X == 0 || size.Y == 0 || size.Z == 0,
                "radius" => radius == 0,
                "height" => height == 0,
                "mesh" => mesh is null,
                _ => throw new NotSupportedException($"there is no check for the shape key {key}"),
            };
            if (lacks)
            {
                throw SceneException.At("missing", $"{pointer}/{key}", "is missing or zero");
            }
        }
    }

    private static void CheckShapes(Scene scene)
    {
        for (int i = 0; i < scene.Shapes.Length; i++)
        {
            Shape shape = scene.Shapes[i];
            string pointer = $"/shapes/{i}";
            CheckDimensions(pointer, shape.Type, shape.Size, shape.Radius, shape.Height, shape.Mesh);
            if (shape.Type == ShapeType.Heightfield && shape.Heightfield >= scene.Heightfields.Length)
            {
                string problem = $"is {shape.Heightfield}, and there is no such heightfield";
                throw SceneException.At("index", $"{pointer}/heightfield", problem);
            }
            if (Description.Shapes[shape.Type].Feature is { Length: > 0 } feature)
            {
                RequireFeature(scene, feature, pointer);
            }
        }
    }

    private static void RequireFeature(Scene scene, string feature, string user)
    {
        if (!scene.Requires.Contains(feature))
        {
            throw SceneException.At("missing", "/requires", $"lacks \"{feature}\", which {user} needs");
        }
    }

    private static void CheckIds<T>(string pointer, ImmutableArray<T> table, Func<T, uint> idOf)
    {
        uint previous = 0;
        for (int i = 0; i < table.Length; i++)
        {
            uint id = idOf(table[i]);
            if (id <= previous)
            {
                throw SceneException.At("id", $"{pointer}/{i}/id", $"is {id}, which is zero, repeated or out of order");
            }
            previous = id;
        }
    }

    /// <summary>Checks those of the scene or of one prefab, which is at the pointer.</summary>
    private static void CheckEntities(string pointer, ImmutableArray<Entity> entities, ImmutableArray<Joint> joints)
    {
        CheckIds($"{pointer}/entities", entities, entity => entity.Id);
        int[] parents = new int[entities.Length];
        for (int i = 0; i < entities.Length; i++)
        {
            parents[i] = entities.PositionOf(entities[i].Parent);
            if (entities[i].Parent != 0 && parents[i] < 0)
            {
                throw SceneException.Dangling($"{pointer}/entities/{i}/parent", entities[i].Parent);
            }
        }
        for (int i = 0; i < joints.Length; i++)
        {
            for (int end = 0; end < 2; end++)
            {
                uint id = joints[i].Entities[end];
                if (id != 0 && entities.WithId(id) is null)
                {
                    throw SceneException.Dangling($"{pointer}/joints/{i}/entities/{end}", id);
                }
            }
        }
        CheckAncestry(pointer, parents);
    }

    /// <summary>Makes sure that a walk up the parents ends. They are positions, or -1.</summary>
    private static void CheckAncestry(string pointer, int[] parents)
    {
        int[] reachedFrom = new int[parents.Length]; // the walk that first met each entity, from 1
        for (int i = 0; i < parents.Length; i++)
        {
            int at = i;
            while (at >= 0 && reachedFrom[at] == 0)
            {
                reachedFrom[at] = i + 1;
                at = parents[at];
            }
            if (at >= 0 && reachedFrom[at] == i + 1)
            {
                throw SceneException.At("cycle", $"{pointer}/entities/{at}", "is its own ancestor");
            }
        }
    }

    private static void CheckPrefabs(Scene scene)
    {
        var known = new HashSet<uint>();
        for (int i = 0; i < scene.Prefabs.Length; i++)
        {
            Prefab prefab = scene.Prefabs[i];
            if (!known.Add(prefab.Id))
            {
                throw SceneException.At("id", $"/prefabs/{i}/id", $"is {prefab.Id}, which is repeated");
            }
            RequireItem($"/prefabs/{i}/entities", prefab.Entities.Length);
            CheckEntities($"/prefabs/{i}", prefab.Entities, prefab.Joints);
        }
        for (int i = 0; i < scene.PlayerSpawns.Length; i++)
        {
            if (!known.Contains(scene.PlayerSpawns[i].Prefab))
            {
                throw SceneException.Dangling($"/playerSpawns/{i}/prefab", scene.PlayerSpawns[i].Prefab);
            }
        }
        for (int i = 0; i < scene.Entities.Length; i++)
        {
            Entity entity = scene.Entities[i];
            if (entity.Prefab != 0 && !known.Contains(entity.Prefab))
            {
                throw SceneException.Dangling($"/entities/{i}/prefab", entity.Prefab);
            }
            if (entity.Fracture != 0 && !known.Contains(entity.Fracture))
            {
                throw SceneException.Dangling($"/entities/{i}/fracture", entity.Fracture);
            }
        }
    }

    private static void CheckFaces(Scene scene, string pointer, ImmutableArray<Faces> faces, long triangles)
    {
        long covered = 0;
        for (int i = 0; i < faces.Length; i++)
        {
            Faces run = faces[i];
            covered += run.Count;
            if (run.Entity != 0)
            {
                if (scene.FindEntity(run.Entity) is null)
                {
                    throw SceneException.Dangling($"{pointer}/faces/{i}/entity", run.Entity);
                }
                RequireFeature(scene, "joined", pointer);
            }
            if (run.TwoSided)
            {
                RequireFeature(scene, "twoSided", pointer);
            }
        }
        if (faces.Length > 0 && covered != triangles)
        {
            throw SceneException.At("geometry", $"{pointer}/faces", $"cover {covered} triangles of {triangles}");
        }
    }
}
