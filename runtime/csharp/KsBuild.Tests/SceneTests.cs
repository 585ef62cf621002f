using System.Numerics;
using System.Text.Json;

namespace KsBuild.Tests;

internal static class SceneTests
{
    private static readonly Scene Arena = Scene.Load(Program.Arena);

    public static void LookUpsFindWhatIsThere()
    {
        foreach (Entity entity in Arena.Entities)
        {
            Check.Equal(Arena.FindEntity(entity.Id), entity);
            Check.Equal(Arena.FindEntity(entity.Path), entity);
        }
        Prefab heavy = Arena.FindPrefab("Prefab/HeavyProjectile")!;
        Check.Equal(Arena.FindPrefab(heavy.Id), heavy);
        Check.Equal(heavy.Root.Body!.Mass, 25);
        Check.Equal(heavy.FindEntity(1), heavy.Root);
        Check.Equal(Arena.FindRoom("Practice")!.FrameRate, 30);
        Check.Equal(Arena.FindAsset(Arena.FindAsset("FrostGun")!.Id)!.Script.Get<float>("shotsPerSecond"), 1);
        Check.That(Arena.FindEntity(0) is null && Arena.FindEntity("") is null && Arena.FindRoom("match") is null);
    }

    public static void TheRoomFillsInSettings()
    {
        Scene scene = Check.SceneWith("""
            "filters": [{"name": "a"}, {"name": "b"}], "materials": [{"name": "c"}, {"name": "d"}],
            "rooms": [{"filter": 1, "material": 1, "physics": {"positionIterations": 8, "mode": "3d"},
              "precision": {"position": 1, "scale": 2},
              "predictors": {"entity": {"type": "linear"}, "controller": {"type": "clientInput"}}}],
            "physics": [{"mode": "2d"}], "precision": [{"scale": 0}], "network": [{"predictor": {"type": "none"}}],
            "shapes": [{"type": "plane"}],
            "entities": [{"id": 1, "colliders": [{"shape": 0}]},
              {"id": 2, "physics": 0, "precision": 0, "network": 0,
                "colliders": [{"shape": 0, "filter": 0, "material": 0}]}]
            """);
        Room room = scene.Rooms[0];
        Check.Equal(Settings(scene.Entities[1]), "a c 8 Mode2D 1 0 False None ClientInput");
        Check.Equal(Settings(scene.Entities[0]), "b d 8 Mode3D 1 2 True Linear ClientInput");

        string Settings(Entity entity)
        {
            Physics physics = scene.PhysicsOf(entity, room);
            Precision precision = scene.PrecisionOf(entity, room);
            Network network = scene.NetworkOf(entity, room);
            return string.Join(' ',
                scene.FilterOf(entity.Colliders[0], room).Name, scene.MaterialOf(entity.Colliders[0], room).Name,
                physics.PositionIterations, physics.Mode, precision.Position, precision.Scale,
                network.DestroyWithServer, network.Predictor.Type, network.ControllerPredictor.Type);
        }
    }

    public static void FiltersCollideOnlyIfBothAgree()
    {
        var filters = Check.SceneWith("""
            "filters": [{"group": 1, "collide": 2147483650, "notify": 2}, {"group": 2},
              {"group": 2147483648, "collide": 1}]
            """).Filters;
        Check.That(!filters[0].Collides(filters[1]) && !filters[1].Collides(filters[0]));
        Check.That(filters[0].Collides(filters[2]) && filters[2].Collides(filters[0]));
        Check.That(filters[0].Notifies(filters[1]) && !filters[1].Notifies(filters[0]));
    }

    public static void AHeightfieldFacesUpAndFillsItsSize()
    {
        var scene = Scene.Load(Path.Join(Program.Fixtures, "good", "cooked.scene.json"));
        Shape shape = scene.Shapes.First(shape => shape.Type == ShapeType.Heightfield);
        Heightfield field = scene.HeightfieldOf(shape)!;
        float area = 0;
        for (int i = 0; i < field.TriangleCount; i++)
        {
            var (a, b, c) = field.Triangle(shape.Size, i);
            area += Vector3.Cross(b - a, c - a).Y / 2;
        }
        Check.That(Math.Abs(area / (shape.Size.X * shape.Size.Z) - 1) < 1e-5);
        Vector3 first = shape.Size * new Vector3(-0.5f, field.Samples[0] / 65535f - 0.5f, -0.5f);
        Check.That(Vector3.Distance(field.Point(shape.Size, 0, 0), first) < 1e-5);
        Check.Equal(scene.FacesOf(shape), field.Faces);
        Check.Throws<ArgumentOutOfRangeException>(() => field.Triangle(shape.Size, (int)field.TriangleCount));
    }

    public static void GeometryAndPosingAllocateNothing()
    {
        Entity patrol = Arena.FindEntity("Gameplay/Patrol")!;
        Rig skeleton = Arena.SkeletonOf(Arena.FindEntity("Gameplay/Guard")!)!;
        var poser = new Poser(skeleton);
        var route = new Route(patrol.Curve!, patrol.Pose);
        double[] numbers = [0.3, -1, double.NaN, double.PositiveInfinity]; // none may hang or throw
        Check.AllocatesNothing(() =>
        {
            Check.That(Arena.Meshes[0].Vertices == Arena.Meshes[0].Vertices && Arena.Meshes[0].Indices.Length > 0);
            Check.That(Arena.FindEntity(patrol.Id) == patrol);
            foreach (double x in numbers)
            {
                Clip walk = skeleton.FindClip("Walk")!;
                poser.Sample(walk, walk.Loop(x));
                Check.That(poser.Hitboxes(Pose.Origin with { Position = route.At(x).Point }).Length > 0);
                poser.Reset();
            }
        });
    }

    public static void PivotsFollowOneThatIsSet()
    {
        var poser = new Poser(Check.SceneWith("""
            "rig": {"pivots": [{}, {"parent": 0, "position": [1, 0, 0]}]}
            """).Rig!);
        poser.Set(0, new Pose(new Vector3(0, 5, 0), new Quaternion(0, 1, 0, 0)));
        Check.Equal(poser.Pivots(Pose.Origin)[1].Position, new Vector3(-1, 5, 0));
        poser.Reset();
        Check.Equal(poser.Pivots(Pose.Origin)[1].Position, Vector3.UnitX);
    }

    public static void TheGeometryFileIsInTheScenesFolder()
    {
        string real = Path.GetFullPath(Path.Join(Path.GetDirectoryName(Program.Arena), Arena.Geometry.File));
        foreach (string name in (string[])[real, "../a.geom", "..\\a.geom", "a/b", "..", ".", "", "a\0"])
        {
            Check.Equal(Check.Throws<SceneException>(() => WithGeometry(name)).Pointer, "/geometry/file");
        }
        Check.Throws<FileNotFoundException>(() => WithGeometry("gone\u001b[2J"), "\"gone\\u001b[2J\"");

        static void WithGeometry(string name) => Check.SceneWith($$"""
            "geometry": {"file": {{JsonSerializer.Serialize(name)}}},
            "heightfields": [{"columns": 2, "rows": 2, "offset": 0}]
            """);
    }

    public static void TextStaysText()
    {
        Check.Equal(Check.SceneWith(""" "name": "\ud800 \\ud800 \ud83d\ude00" """).Name, "\ufffd \\ud800 \U0001F600");
        var fault = Check.Throws<SceneException>(
            () => Check.SceneWith(""" "rooms": [{"gravities": {"a/~\u001b": 5}}] """),
            "/rooms/0/gravities/a~1~0\\u001b is 5, not a list; publish the scene again");
        Check.Equal(fault.Pointer, "/rooms/0/gravities/a~1~0\u001b");
    }

    public static void NestingHasALimit()
    {
        string nest = new string('[', 512) + new string(']', 512);
        Check.Equal(Check.Throws<SceneException>(() => Check.SceneWith($"\"a\": {nest}")).Code, "syntax");
    }
}
