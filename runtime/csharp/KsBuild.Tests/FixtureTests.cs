using System.Collections;
using System.Globalization;
using System.Numerics;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace KsBuild.Tests;

/// <summary>Runs the fixtures that every language's loader shares. fixtures/README.md has their rules.</summary>
internal static class FixtureTests
{
    public static void GoodFilesMeanWhatTheyShould()
    {
        string[] files = ScenesIn("good");
        Check.That(files.Length > 0);
        foreach (string file in files)
        {
            using var meaning = JsonDocument.Parse(File.ReadAllText(file.Replace(".scene.json", ".meaning.json")));
            Compare(Scene.Load(file), meaning.RootElement, $"{Path.GetFileName(file)}#");
        }
    }

    public static void DamagedFilesHaveTheirFaults()
    {
        string text = File.ReadAllText(Path.Join(Program.Fixtures, "damaged", "faults.json"));
        var faults = JsonSerializer.Deserialize<Dictionary<string, Answers.Verdict>>(text, Answers.Json)!;
        string[] files = ScenesIn("damaged");
        Check.Equal(files.Length, faults.Count);
        foreach (string file in files)
        {
            Check.Equal(Answers.VerdictOn(file), faults[Path.GetFileName(file)], file);
        }
    }

    private static string[] ScenesIn(string folder) =>
        Directory.GetFiles(Path.Join(Program.Fixtures, folder), "*.scene.json");

    private static void Compare(object? got, JsonElement want, string at)
    {
        switch (got)
        {
            case null:
                Check.That(want.GetRawText() is "null" or "-1" or "\"\"", $"{at} is {want}; it is null");
                break;
            case JsonElement raw:
                Check.That(JsonNode.DeepEquals(Normal(raw), Normal(want)), $"{at} is {want}; it is {raw}");
                break;
            case bool flag:
                Check.Equal(flag, want.GetBoolean(), at);
                break;
            case float number:
                Check.Equal(number, want.GetSingle(), at);
                break;
            case int or uint or long or ushort or Permissions:
                Check.Equal(Convert.ToDouble(got, CultureInfo.InvariantCulture), want.GetDouble(), at);
                break;
            case string text:
                Check.Equal(text, want.GetString(), at);
                break;
            case Enum word:
                string name = word is PhysicsMode ? $"Mode{want}" : $"{want}";
                Check.Equal(word, Enum.Parse(word.GetType(), name, ignoreCase: true), at);
                break;
            case Vector3 v:
                Compare(new[] { v.X, v.Y, v.Z }, want, at);
                break;
            case Quaternion q:
                Compare(new[] { q.X, q.Y, q.Z, q.W }, want, at);
                break;
            case IEnumerable list and not IDictionary:
                object[] items = [.. list.Cast<object>()];
                Check.Equal(items.Length, want.GetArrayLength(), $"the length of {at}");
                for (int i = 0; i < items.Length; i++)
                {
                    Compare(items[i], want[i], $"{at}/{i}");
                }
                break;
            default:
                if (got is IDictionary map)
                {
                    Check.Equal(map.Count, want.EnumerateObject().Count(), $"the size of {at}");
                }
                foreach (JsonProperty member in want.EnumerateObject())
                {
                    Compare(MemberOf(got, member.Name), member.Value, $"{at}/{member.Name}");
                }
                break;
        }
    }

    private static object? MemberOf(object owner, string key) => (owner, key) switch
    {
        (IDictionary map, _) => map[key],
        (Mesh mesh, "vertices") => mesh.Vertices.ToArray(),
        (Mesh mesh, "triangles") => mesh.Indices.ToArray().Chunk(3),
        (Heightfield field, "samples") => field.Samples.ToArray(),
        _ => owner.GetType()
            .GetProperty(key, BindingFlags.Public | BindingFlags.Instance | BindingFlags.IgnoreCase)!.GetValue(owner),
    };

    /// <summary>Gives each number one spelling.</summary>
    private static JsonNode? Normal(JsonElement value) => value.ValueKind switch
    {
        JsonValueKind.Number => value.GetDouble(),
        JsonValueKind.Array => new JsonArray([.. value.EnumerateArray().Select(Normal)]),
        JsonValueKind.Object => new JsonObject(
            value.EnumerateObject().Select(member => KeyValuePair.Create(member.Name, Normal(member.Value)))),
        _ => JsonValue.Create(value),
    };
}
