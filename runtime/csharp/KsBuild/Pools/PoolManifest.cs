using System.Collections.Immutable;
using System.Text.Json;

namespace KsBuild;

/// <summary>The size of one prefab's pool.</summary>
/// <param name="Prefab">The prefab's name.</param>
/// <param name="Count">From 0 to 1,000,000.</param>
public readonly record struct PoolEntry(string Prefab, int Count);

/// <summary>The content of a NAME.pools.json.</summary>
public sealed class PoolManifest
{
    internal const int MaxCount = 1_000_000; // as in ksbuild.yaml
    private const int DefaultCount = 8;

    private PoolManifest(ImmutableArray<PoolEntry> pools) => Pools = pools;

    /// <summary>The pools, in the file's order.</summary>
    public ImmutableArray<PoolEntry> Pools { get; }

    /// <summary>Reads a NAME.pools.json.</summary>
    /// <exception cref="InvalidDataException">The file is damaged.</exception>
    /// <exception cref="IOException">It cannot be read.</exception>
    public static PoolManifest Load(string path)
    {
        using JsonDocument file = Parse(path);
        JsonElement list = default;
        bool hasKey = file.RootElement.ValueKind == JsonValueKind.Object
            && file.RootElement.TryGetProperty("Prefabs", out list);
        if (!hasKey || list.ValueKind != JsonValueKind.Array)
        {
            throw new InvalidDataException(
                $$"""{{path}}: there is no list named Prefabs; write {"Prefabs": [["NAME", 30]]}""");
        }
        var pools = ImmutableArray.CreateBuilder<PoolEntry>();
        var seen = new HashSet<string>();
        foreach (JsonElement item in list.EnumerateArray())
        {
            string place = $"{path}: /Prefabs/{pools.Count}";
            PoolEntry entry = EntryOf(item) ?? throw new InvalidDataException(
                $"""{place}: expected ["NAME", COUNT] or ["NAME"], with a whole count from 0 to {MaxCount}""");
            if (!seen.Add(entry.Prefab))
            {
                throw new InvalidDataException($"{place}: {SafeText.Quoted(entry.Prefab)} has two pools; remove one");
            }
            pools.Add(entry);
        }
        return new PoolManifest(pools.DrainToImmutable());
    }

    private static JsonDocument Parse(string path)
    {
        try
        {
            return JsonDocument.Parse(PublishedFile.ReadJson(path));
        }
        catch (JsonException error)
        {
            throw new InvalidDataException($"{path}: it is not valid JSON at line {error.LineNumber + 1}");
        }
    }

    private static PoolEntry? EntryOf(JsonElement item)
    {
        JsonElement[] parts = item.ValueKind == JsonValueKind.Array ? [.. item.EnumerateArray()] : [item];
        if (parts.Length is not (1 or 2) || parts[0].ValueKind != JsonValueKind.String)
        {
            return null;
        }
        int? count = DefaultCount;
        if (parts.Length == 2 && parts[1].ValueKind != JsonValueKind.Null)
        {
            count = parts[1].ValueKind == JsonValueKind.Number ? (int?)ScriptValues.Read(parts[1], typeof(int)) : null;
        }
        if (count is not (>= 0 and <= MaxCount))
        {
            return null;
        }
        return parts[0].GetString() is { Length: > 0 } name ? new PoolEntry(name, count.Value) : null;
    }
}
