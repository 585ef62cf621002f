using System.Text.Json;

namespace KsBuild;

/// <summary>
/// Checks a file's syntax, and the keys that every version of it has. This comes before anything else is
/// trusted, since a newer file may give old keys new types.
/// </summary>
internal sealed class Identity
{
    private string? _format;
    private double _version;
    private string? _unknownFeature;

    internal static void Check(ReadOnlySpan<byte> text)
    {
        var identity = new Identity();
        try
        {
            identity.Read(text);
        }
        catch (JsonException error)
        {
            string place = $"line {error.LineNumber + 1}, column {error.BytePositionInLine + 1}";
            throw new SceneException("syntax", "", $"it is not valid JSON at {place}");
        }
        identity.Verify();
    }

    private void Read(ReadOnlySpan<byte> text)
    {
        var json = new Utf8JsonReader(text, JsonText.Options);
        while (json.Read())
        {
            if (json.TokenType != JsonTokenType.PropertyName || json.CurrentDepth != 1)
            {
                continue;
            }
            string? key = json.GetString();
            json.Read();
            switch (key)
            {
                case "format":
                    _format = json.TokenType == JsonTokenType.String ? json.GetString() : null;
                    break;
                case "version":
                    _version = json.TokenType == JsonTokenType.Number ? SceneReader.Parse<double>(json.ValueSpan) : 0;
                    break;
                case "requires":
                    _unknownFeature = json.TokenType == JsonTokenType.StartArray ? UnknownFeature(json) : null;
                    break;
            }
        }
    }

    private static string? UnknownFeature(Utf8JsonReader list)
    {
        while (list.Read() && list.TokenType != JsonTokenType.EndArray)
        {
            if (list.TokenType == JsonTokenType.String && !Description.Features.Contains(list.GetString()))
            {
                return list.GetString();
            }
            list.Skip();
        }
        return null;
    }

    private void Verify()
    {
        if (_format != Description.Format)
        {
            throw new SceneException("format", "/format", "it is not a published scene");
        }
        if (_version > Description.Version)
        {
            string problem = $"it has version {_version}, and this loader knows up to {Description.Version}";
            throw new SceneException("newer", "/version", problem);
        }
        if (_unknownFeature is not null)
        {
            string problem = $"it requires {SafeText.Quoted(_unknownFeature)}, which this loader does not know";
            throw new SceneException("newer", "/requires", problem);
        }
    }
}
