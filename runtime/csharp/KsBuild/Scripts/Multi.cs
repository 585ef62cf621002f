using System.Text.Json;

namespace KsBuild;

/// <summary>The value of a property of the type <c>multi</c>. One that holds nothing is null.</summary>
public sealed class Multi
{
    [PublishedAs("value")]
    private JsonElement Value { get; init; }

    /// <summary>The type that it holds, such as "vec2" or "int32[]".</summary>
    [PublishedAs("type")]
    public string Type { get; private init; } = "";

    /// <summary>Returns the value. A reference is an ID.</summary>
    /// <exception cref="InvalidDataException">The value does not fit.</exception>
    public T Get<T>() => (T)ScriptDecoder.Loose(Value, typeof(T))!;
}
