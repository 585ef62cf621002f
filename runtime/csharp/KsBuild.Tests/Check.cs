using System.Runtime.CompilerServices;

namespace KsBuild.Tests;

internal static class Check
{
    internal static void That(bool condition, [CallerArgumentExpression(nameof(condition))] string what = "")
    {
        if (!condition)
        {
            throw new InvalidOperationException($"not so: {what}");
        }
    }

    internal static void Equal<T>(T got, T want, [CallerArgumentExpression(nameof(got))] string what = "") =>
        That(EqualityComparer<T>.Default.Equals(got, want), $"{what} is {want}; it is {got}");

    internal static T Throws<T>(Action action, string mentions = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            That(error.Message.Contains(mentions), $"\"{error.Message}\" mentions {mentions}");
            return error;
        }
        throw new InvalidOperationException($"there was no {typeof(T).Name} about {mentions}");
    }

    /// <summary>The first run may allocate, to load types.</summary>
    internal static void AllocatesNothing(Action action)
    {
        action();
        long before = GC.GetAllocatedBytesForCurrentThread();
        action();
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0, "the number of bytes allocated");
    }

    /// <summary>Loads text from a temporary file.</summary>
    internal static T Loaded<T>(string text, Func<string, T> load)
    {
        string file = Path.GetTempFileName();
        try
        {
            File.WriteAllText(file, text);
            return load(file);
        }
        finally
        {
            File.Delete(file);
        }
    }

    /// <summary>Loads a scene that has these members beside those that it needs.</summary>
    internal static Scene SceneWith(string members) => Loaded(
        $$"""{"format":"ksbuild.scene","version":1,"rooms":[{}],"filters":[{}],"materials":[{}],{{members}}}""",
        Scene.Load);
}
