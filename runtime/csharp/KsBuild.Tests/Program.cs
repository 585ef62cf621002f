using System.Reflection;

namespace KsBuild.Tests;

/// <summary>The library's tests. `go test ./sceneconfig` builds and runs them.</summary>
internal static class Program
{
    internal static string Fixtures { get; private set; } = "";

    internal static string Arena { get; private set; } = "";

    private static int Main(string[] args)
    {
        switch (args.FirstOrDefault())
        {
            case "verdicts":
                Answers.Verdicts();
                return 0;
            case "poses":
                Answers.Poses();
                return 0;
            case "test" when args.Length == 3:
                Fixtures = args[1];
                Arena = args[2];
                return RunTests();
            default:
                Console.Error.WriteLine("usage: test FIXTURES ARENA.scene.json | verdicts | poses");
                return 2;
        }
    }

    /// <summary>A test is a public static method of a class whose name ends in Tests.</summary>
    private static int RunTests()
    {
        MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToArray();
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAIL {test.Name}: {failure.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{tests.Length - failed} of {tests.Length} tests pass");
        return failed == 0 && tests.Length > 0 ? 0 : 1;
    }
}
