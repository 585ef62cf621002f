using System.Globalization;
using System.Text;
using System.Text.Json;
using System.Text.Unicode;

namespace KsBuild;

/// <summary>Prepares the text of a published file for System.Text.Json, and finds places in it.</summary>
internal static class JsonText
{
    private const int EscapeLength = 6; // \uXXXX

    /// <summary>The limit on nesting is the Go loader's.</summary>
    internal static JsonReaderOptions Options => new() { MaxDepth = 512 };

    /// <summary>
    /// Drops a byte order mark, and puts U+FFFD for invalid UTF-8 and lone surrogates. The other loaders
    /// accept those, while System.Text.Json throws. It may change the array.
    /// </summary>
    internal static Memory<byte> Repair(byte[] file)
    {
        if (!Utf8.IsValid(file))
        {
            file = Encoding.UTF8.GetBytes(Encoding.UTF8.GetString(file));
        }
        ReplaceLoneSurrogates(file);
        ReadOnlySpan<byte> mark = Encoding.UTF8.Preamble;
        return file.AsMemory(file.AsSpan().StartsWith(mark) ? mark.Length : 0);
    }

    private static void ReplaceLoneSurrogates(Span<byte> text)
    {
        for (int at = text.IndexOf((byte)'\\'); at >= 0; at = text.IndexOf((byte)'\\'))
        {
            text = text[at..];
            char unit = EscapedUnit(text);
            int passed = Math.Min(2, text.Length);
            if (char.IsHighSurrogate(unit) && char.IsLowSurrogate(EscapedUnit(text[EscapeLength..])))
            {
                passed = 2 * EscapeLength;
            }
            else if (char.IsSurrogate(unit))
            {
                "\\ufffd"u8.CopyTo(text);
            }
            text = text[passed..];
        }
    }

    /// <summary>Returns the UTF-16 unit of the escape that the text starts with, or 0.</summary>
    private static char EscapedUnit(ReadOnlySpan<byte> text)
    {
        if (text.Length < EscapeLength || !text.StartsWith("\\u"u8))
        {
            return '\0';
        }
        ReadOnlySpan<byte> digits = text[2..EscapeLength];
        bool isHex = ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, null, out ushort unit);
        return isHex ? (char)unit : '\0';
    }

    /// <summary>Returns the JSON pointer of the value that starts at an offset of valid JSON.</summary>
    internal static string PointerAt(ReadOnlySpan<byte> text, int offset)
    {
        var json = new Utf8JsonReader(text, Options);
        var pointer = new StringBuilder();
        json.Read();
        while (json.TokenStartIndex < offset)
        {
            pointer.Append('/').Append(EnterMemberAt(ref json, offset));
        }
        return pointer.ToString();
    }

    /// <summary>Moves from the start of an object or a list to its member that holds an offset, and names it.</summary>
    private static string EnterMemberAt(ref Utf8JsonReader json, int offset)
    {
        for (int index = 0; ; index++)
        {
            string? key = null;
            json.Read();
            if (json.TokenType == JsonTokenType.PropertyName)
            {
                key = json.GetString();
                json.Read();
            }
            Utf8JsonReader past = json;
            past.Skip();
            if (past.BytesConsumed > offset)
            {
                return key?.Replace("~", "~0").Replace("/", "~1") ?? index.ToString(CultureInfo.InvariantCulture);
            }
            json = past;
        }
    }
}
