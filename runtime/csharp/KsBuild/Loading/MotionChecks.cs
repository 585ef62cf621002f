using System.Collections.Immutable;

namespace KsBuild;

/// <summary>
/// Checks curves, rigs and skeletons. sceneconfig/check_motion.go has the same rules in the same order.
/// </summary>
internal static class MotionChecks
{
    internal static void Check(Scene scene)
    {
        CheckMoving("", scene.Entities, scene.Rig);
        for (int i = 0; i < scene.Prefabs.Length; i++)
        {
            CheckMoving($"/prefabs/{i}", scene.Prefabs[i].Entities, scene.Prefabs[i].Rig);
        }
        for (int i = 0; i < scene.Skeletons.Length; i++)
        {
            CheckRig($"/skeletons/{i}", scene.Skeletons[i], []);
        }
    }

    private static void CheckMoving(string pointer, ImmutableArray<Entity> entities, Rig? rig)
    {
        for (int i = 0; i < entities.Length; i++)
        {
            if (entities[i].Curve is { Points.Length: < 2 } curve)
            {
                string at = $"{pointer}/entities/{i}/curve/points/{curve.Points.Length}";
                throw SceneException.At("missing", at, "is missing, and a curve has two points or more");
            }
        }
        if (rig is not null)
        {
            CheckRig($"{pointer}/rig", rig, entities);
        }
    }

    /// <summary>The entities are those that the rig's pivots may name.</summary>
    private static void CheckRig(string pointer, Rig rig, ImmutableArray<Entity> entities)
    {
        CheckPivots(pointer, rig.Pivots, entities);
        for (int i = 0; i < rig.Hitboxes.Length; i++)
        {
            Hitbox hitbox = rig.Hitboxes[i];
            string at = $"{pointer}/hitboxes/{i}";
            RequirePivot($"{at}/bone", hitbox.Bone, rig);
            SceneChecks.CheckDimensions(at, hitbox.Type, hitbox.Size, hitbox.Radius, hitbox.Height, mesh: null);
        }
        for (int i = 0; i < rig.Clips.Length; i++)
        {
            for (int k = 0; k < rig.Clips[i].Tracks.Length; k++)
            {
                CheckTrack($"{pointer}/clips/{i}/tracks/{k}", rig.Clips[i].Tracks[k], rig);
            }
        }
    }

    private static void CheckPivots(string pointer, ImmutableArray<Pivot> pivots, ImmutableArray<Entity> entities)
    {
        var placed = new HashSet<uint>();
        for (int i = 0; i < pivots.Length; i++)
        {
            Pivot pivot = pivots[i];
            string at = $"{pointer}/pivots/{i}";
            if (pivot.Parent >= i)
            {
                throw SceneException.At("index", $"{at}/parent", $"is {pivot.Parent}, which is not an earlier pivot");
            }
            if (pivot.Entity == 0)
            {
                continue;
            }
            if (entities.WithId(pivot.Entity) is null)
            {
                throw SceneException.Dangling($"{at}/entity", pivot.Entity);
            }
            if (!placed.Add(pivot.Entity))
            {
                throw SceneException.At("id", $"{at}/entity", $"is {pivot.Entity}, which is repeated");
            }
        }
    }

    private static void RequirePivot(string pointer, int pivot, Rig rig)
    {
        if (pivot >= rig.Pivots.Length)
        {
            throw SceneException.At("index", pointer, $"is {pivot}, and there is no such pivot");
        }
    }

    private static void CheckTrack(string pointer, Track track, Rig rig)
    {
        RequirePivot($"{pointer}/pivot", track.Pivot, rig);
        SceneChecks.RequireItem($"{pointer}/times", track.Times.Length);
        for (int i = 1; i < track.Times.Length; i++)
        {
            if (track.Times[i] <= track.Times[i - 1])
            {
                throw SceneException.At("range", $"{pointer}/times/{i}", "is not later than the time before it");
            }
        }
        long wanted = (long)track.Times.Length * track.NumbersPerKey;
        if (track.Values.Length != wanted)
        {
            string problem = $"has {track.Values.Length} numbers, and its times need {wanted}";
            throw SceneException.At("type", $"{pointer}/values", problem);
        }
    }
}
