using System.Numerics;
using System.Text.Json;

namespace KsBuild.Tests;

/// <summary>Answers questions from standard input. sceneconfig's tests compare them with the Go loader's.</summary>
internal static class Answers
{
    internal static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    internal sealed record Verdict(string Code, string Pointer);

    private sealed record Question(string File, double[] Times, double[] Distances);

    internal static void Verdicts() => Print(Read<string[]>().Select(VerdictOn));

    internal static void Poses()
    {
        Question question = Read<Question>();
        var scene = Scene.Load(question.File);
        Print(scene.Entities.Select(entity => MotionOf(entity, scene.SkeletonOf(entity)!, question)));
    }

    internal static Verdict VerdictOn(string file)
    {
        try
        {
            Scene.Load(file);
            return new Verdict("", "");
        }
        catch (SceneException fault)
        {
            return new Verdict(fault.Code, fault.Pointer);
        }
        catch (IOException)
        {
            return new Verdict("unreadable", "");
        }
    }

    private static T Read<T>() => JsonSerializer.Deserialize<T>(Console.OpenStandardInput(), Json)!;

    private static void Print<T>(T answer) => Console.WriteLine(JsonSerializer.Serialize(answer, Json));

    private static List<double> MotionOf(Entity entity, Rig rig, Question question)
    {
        var numbers = new List<double>();
        var poser = new Poser(rig);
        foreach (bool loops in (bool[])[false, true])
        {
            foreach (Clip clip in rig.Clips)
            {
                foreach (double seconds in question.Times)
                {
                    poser.Sample(clip, loops ? clip.Loop(seconds) : seconds);
                    foreach (var (p, r) in poser.Hitboxes(entity.Pose))
                    {
                        numbers.AddRange([p.X, p.Y, p.Z, r.X, r.Y, r.Z, r.W]);
                    }
                }
            }
        }
        var route = new Route(entity.Curve!, entity.Pose);
        numbers.Add(route.Length);
        foreach ((Vector3 p, Vector3 d) in question.Distances.Select(route.At))
        {
            numbers.AddRange([p.X, p.Y, p.Z, d.X, d.Y, d.Z]);
        }
        return numbers;
    }
}
