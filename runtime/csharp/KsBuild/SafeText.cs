using System.Globalization;
using System.Text;

namespace KsBuild;

/// <summary>Makes text from a scene fit for a message, which may reach a terminal or a log.</summary>
internal static class SafeText
{
    private const int Longest = 160;

    internal static string Quoted(string text) => $"\"{Of(text)}\"";

    internal static string Of(string text)
    {
        var safe = new StringBuilder();
        foreach (Rune rune in text.EnumerateRunes())
        {
            if (safe.Length >= Longest)
            {
                return $"{safe}...";
            }
            bool isControl = Rune.GetUnicodeCategory(rune) is UnicodeCategory.Control or UnicodeCategory.Format
                or UnicodeCategory.LineSeparator or UnicodeCategory.ParagraphSeparator;
            safe.Append(isControl ? $"\\u{rune.Value:x4}" : rune.ToString());
        }
        return safe.ToString();
    }
}
