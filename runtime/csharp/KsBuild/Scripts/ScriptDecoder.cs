using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.Json;

namespace KsBuild;

/// <summary>
/// Fills a server's own types from scripts. JsonSerializer cannot: it follows no references, and refuses
/// members whose names differ only in case.
/// </summary>
internal sealed class ScriptDecoder(Script? script)
{
    private const BindingFlags AnyMember = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    // References to one script share an object, so cycles are kept.
    private readonly Dictionary<(Script, Type), object> _made = [];
    // Those objects wait here to be filled. A long chain of references would overflow the stack.
    private readonly Queue<(Script, object)> _unfilled = [];
    private Script? _script = script; // the one being read

    internal static object Whole(Script script, Type type)
    {
        if (!HasMembers(type))
        {
            throw new ArgumentException($"a script cannot be decoded into {type.Name}; use a class or a struct");
        }
        var decoder = new ScriptDecoder(script);
        object target = decoder.ObjectFor(script, type);
        decoder.Finish();
        return target;
    }

    internal static object? Property(Script script, string name, Type type)
    {
        var decoder = new ScriptDecoder(script);
        if (script.Properties is not { } properties || !properties.TryGetProperty(name, out JsonElement value))
        {
            throw decoder.Fault($"there is no property {SafeText.Quoted(name)}");
        }
        object? result = decoder.Read(value, type, script.Scope.TypeOf(script.Type, name), name);
        decoder.Finish();
        return result;
    }

    /// <summary>Converts a value that belongs to no script.</summary>
    internal static object? Loose(JsonElement value, Type type) =>
        new ScriptDecoder(null).Read(value, type, "", "value");

    private static bool HasMembers(Type type) =>
        !type.IsAbstract && type != typeof(object) && !ScriptValues.IsPlain(type)
        && !type.IsAssignableTo(typeof(System.Collections.IEnumerable));

    /// <summary>A record with parameters has no constructor to call.</summary>
    private static object Create(Type type) =>
        type.GetConstructor(AnyMember, Type.EmptyTypes)?.Invoke(null) ?? RuntimeHelpers.GetUninitializedObject(type);

    private object ObjectFor(Script source, Type type)
    {
        if (!_made.TryGetValue((source, type), out object? target))
        {
            target = Create(type);
            _made.Add((source, type), target);
            _unfilled.Enqueue((source, target));
        }
        return target;
    }

    private void Finish()
    {
        while (_unfilled.TryDequeue(out (Script Source, object Target) next))
        {
            _script = next.Source;
            Fill(next.Target, next.Source.Properties, next.Source.Type, "");
        }
    }

    /// <summary>declared is the value's type in the scene, and prefix is its place.</summary>
    private void Fill(object target, JsonElement? source, string declared, string prefix)
    {
        var unclaimed = new SortedDictionary<string, JsonElement>(StringComparer.Ordinal);
        foreach (JsonProperty property in source?.EnumerateObject() ?? Enumerable.Empty<JsonProperty>())
        {
            unclaimed[property.Name] = property.Value;
        }
        ScriptMember[] members = ScriptMember.Of(target.GetType());
        foreach (ScriptMember member in members)
        {
            string? name = unclaimed.ContainsKey(member.Property) ? member.Property : InAnotherCase(member);
            if (name is not null && unclaimed.Remove(name, out JsonElement value))
            {
                string type = _script?.Scope.TypeOf(declared, name) ?? "";
                member.Set(target, Read(value, member.Type, type, prefix + name));
            }
            else if (member.IsNamed)
            {
                string missing = SafeText.Quoted(prefix + member.Property);
                throw Fault($"there is no property {missing} for {target.GetType().Name}; publish the scene again");
            }
        }

        // It leaves a property to the member that has its very name.
        string? InAnotherCase(ScriptMember member) => unclaimed.Keys.FirstOrDefault(name =>
            name.Equals(member.Property, StringComparison.OrdinalIgnoreCase)
            && !members.Any(other => other.Property == name));
    }

    private object? Read(JsonElement value, Type type, string declared, string at)
    {
        Type? underlying = Nullable.GetUnderlyingType(type);
        if (value.ValueKind == JsonValueKind.Null && (underlying is not null || !type.IsValueType))
        {
            return null;
        }
        type = underlying ?? type;
        if (ScriptValues.IsPlain(type))
        {
            return ScriptValues.Read(value, type) ?? throw Mismatch(value, type, at);
        }
        switch (value.ValueKind)
        {
            case JsonValueKind.Array when ScriptValues.ItemTypeOf(type) is Type item:
                string declaredItem = declared.EndsWith("[]", StringComparison.Ordinal) ? declared[..^2] : "";
                return ScriptValues.Collect(ReadItems(value, item, declaredItem, at), type);
            case JsonValueKind.Array when type.IsValueType:
                return ReadVector(value, type, at);
            case JsonValueKind.Object when HasMembers(type):
                object target = Create(type);
                Fill(target, value, declared, $"{at}.");
                return target;
            case JsonValueKind.Number when HasMembers(type) && type.IsClass && value.TryGetUInt32(out uint id):
                return id == 0 ? null : ObjectFor(Follow(id, declared, at), type);
            default:
                throw Mismatch(value, type, at);
        }
    }

    private Array ReadItems(JsonElement list, Type item, string declared, string at)
    {
        var items = Array.CreateInstance(item, list.GetArrayLength());
        int index = 0;
        foreach (JsonElement value in list.EnumerateArray())
        {
            items.SetValue(Read(value, item, declared, $"{at}[{index}]"), index);
            index++;
        }
        return items;
    }

    /// <summary>Fills a struct that has a field for each component, such as an engine's own vector.</summary>
    private object ReadVector(JsonElement list, Type type, string at)
    {
        FieldInfo[] fields = [.. type.GetFields(AnyMember).OrderBy(field => field.MetadataToken)];
        if (fields.Length != list.GetArrayLength() || !fields.All(field => field.FieldType.IsPrimitive))
        {
            throw Mismatch(list, type, at);
        }
        object vector = Create(type);
        for (int i = 0; i < fields.Length; i++)
        {
            fields[i].SetValue(vector, Read(list[i], fields[i].FieldType, "", $"{at}[{i}]"));
        }
        return vector;
    }

    private Script Follow(uint id, string declared, string at) =>
        _script?.Scope.Follow(id, declared)
        ?? throw Fault($"{SafeText.Quoted(at)} is {id}, which refers to no script; decode it into a number");

    private InvalidDataException Mismatch(JsonElement value, Type type, string at) =>
        Fault($"{SafeText.Quoted(at)} is {SafeText.Of(value.GetRawText())}, which does not fit {type.Name}");

    private InvalidDataException Fault(string problem) =>
        new(_script is null ? problem : $"script {SafeText.Quoted(_script.Type)}: {problem}");
}
