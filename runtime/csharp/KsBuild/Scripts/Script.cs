using System.Collections.Immutable;
using System.Reflection;
using System.Text.Json;

namespace KsBuild;

public sealed partial class Script
{
    internal Script(string type, JsonElement? properties)
    {
        Type = type;
        Properties = properties;
    }

    /// <summary>Loading sets it.</summary>
    internal ScriptScope Scope { get; set; } = null!;

    /// <summary>Tells whether the script is of a type, or of one derived from it.</summary>
    public bool Is(string type)
    {
        string? name = Type;
        // A damaged scene's bases may form a cycle.
        for (int step = 0; step <= Scope.Scene.ScriptTypes.Length && !string.IsNullOrEmpty(name); step++)
        {
            if (name == type)
            {
                return true;
            }
            name = Scope.Scene.FindScriptType(name)?.Base;
        }
        return false;
    }

    /// <summary>Returns the value of one property.</summary>
    /// <exception cref="InvalidDataException">There is no such property, or its value does not fit.</exception>
    public T Get<T>(string property) => (T)ScriptDecoder.Property(this, property, typeof(T))!;

    /// <summary>
    /// Returns a new object with the script's properties. A field or a property takes the one that its
    /// <see cref="PublishedAsAttribute"/> names, else that of its own name in any case. A reference goes into
    /// an integer as an ID, or into a class, which is filled from the script or the asset referred to.
    /// </summary>
    /// <exception cref="InvalidDataException">A named property is missing, or a value does not fit.</exception>
    public T Decode<T>() => (T)ScriptDecoder.Whole(this, typeof(T));
}

public sealed partial class Asset
{
    /// <summary>The asset's values.</summary>
    public Script Script { get; internal set; } = null!;
}

/// <summary>Looks through the scripts of an entity or a room.</summary>
public static class ScriptSearch
{
    /// <summary>Returns the script of a type, else the first that derives from the type, else null.</summary>
    public static Script? Find(this ImmutableArray<Script> scripts, string type) =>
        scripts.FirstOrDefault(script => script.Type == type) ?? scripts.FirstOrDefault(script => script.Is(type));

    /// <summary>
    /// Finds the script that a class stands for and decodes it, or returns null. The script type is what
    /// the class's <see cref="PublishedAsAttribute"/> names, or else the class's own name.
    /// </summary>
    /// <exception cref="InvalidDataException">A named property is missing, or a value does not fit.</exception>
    public static T? Decode<T>(this ImmutableArray<Script> scripts) where T : class =>
        scripts.Find(typeof(T).GetCustomAttribute<PublishedAsAttribute>()?.Name ?? typeof(T).Name)?.Decode<T>();
}
