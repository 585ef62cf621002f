using System.Diagnostics.CodeAnalysis;

namespace KsBuild;

/// <summary>
/// Says why a scene was refused. The code and the pointer are the same in every language's loader,
/// while the message may change.
/// </summary>
public sealed class SceneException : Exception
{
    internal SceneException(string code, string pointer, string message) : base(message)
    {
        Code = code;
        Pointer = pointer;
    }

    /// <summary>
    /// The kind of fault: syntax, format, newer, type, missing, range, word, index, id, reference, cycle or geometry.
    /// </summary>
    public string Code { get; }

    /// <summary>A JSON pointer to the value at fault. It is empty for the whole file.</summary>
    [SuppressMessage("Naming", "CA1720", Justification = "It is the term of RFC 6901.")]
    public string Pointer { get; }

    internal static SceneException At(string code, string pointer, string problem) =>
        new(code, pointer, $"{SafeText.Of(pointer)} {problem}");

    internal static SceneException Dangling(string pointer, uint id) =>
        At("reference", pointer, $"is the ID {id}, which does not exist");

    internal SceneException InFile(string path)
    {
        string fix = Code switch
        {
            "newer" => "update the KsBuild package",
            "format" => "give the NAME.scene.json that ksbuild publish writes",
            _ => "publish the scene again",
        };
        return new SceneException(Code, Pointer, $"{path}: {Message}; {fix}");
    }
}
