using System.Collections.Immutable;
using System.Globalization;
using System.Numerics;
using System.Text;
using System.Text.Json;

namespace KsBuild;

internal delegate T ItemReader<T>(ref SceneReader reader);

/// <summary>
/// Reads and checks the values of valid JSON, for the constructors in Model.g.cs. Each method starts
/// at a value's first token and ends at its last. internal/format/read.go has the same rules.
/// </summary>
internal ref struct SceneReader
{
    private readonly ReadOnlySpan<byte> _text;
    private readonly char[] _key = new char[256]; // any key of the format fits, even if it is all escapes
    // The highest index into each table. A table may follow its users, so they are checked last.
    private readonly List<(string Table, int Index, int Offset)> _highest = [];
    private Utf8JsonReader _json;
    private int _keyLength;

    private SceneReader(ReadOnlySpan<byte> text)
    {
        _text = text;
        _json = new Utf8JsonReader(text, JsonText.Options);
        _json.Read();
    }

    internal readonly int Offset => (int)_json.TokenStartIndex;

    internal readonly ReadOnlySpan<char> Key => _key.AsSpan(0, _keyLength);

    internal readonly bool IsNull => _json.TokenType == JsonTokenType.Null;

    internal static Scene Read(ReadOnlySpan<byte> text)
    {
        var reader = new SceneReader(text);
        var scene = new Scene(ref reader);
        foreach (var (table, index, offset) in reader._highest)
        {
            if (index >= Description.LengthOf(scene, table))
            {
                throw reader.Fault("index", offset, $"is {index}, and {table} has no such item");
            }
        }
        return scene;
    }

    /// <summary>Rounds a JSON number once. One that is too large is infinite.</summary>
    internal static T Parse<T>(ReadOnlySpan<byte> number) where T : IFloatingPoint<T> =>
        T.Parse(number, NumberStyles.Float, CultureInfo.InvariantCulture);

    internal readonly bool IsInteger(double value) =>
        _json.TokenType == JsonTokenType.Number && Parse<double>(_json.ValueSpan) == value;

    internal readonly bool IsNumber(float value) =>
        _json.TokenType == JsonTokenType.Number && Parse<float>(_json.ValueSpan) == value;

    internal readonly bool IsString(string value) =>
        _json.TokenType == JsonTokenType.String && _json.ValueTextEquals(value);

    internal readonly void EnterObject() => Expect(JsonTokenType.StartObject, "an object");

    /// <summary>Moves to the value of the object's next key, or to its end.</summary>
    internal bool NextKey()
    {
        if (!NextMember())
        {
            return false;
        }
        _keyLength = _json.ValueSpan.Length <= _key.Length ? _json.CopyString(_key) : 0;
        return _json.Read();
    }

    internal readonly void Require(bool present, int objectOffset, string key)
    {
        if (!present)
        {
            throw SceneException.At("missing", $"{JsonText.PointerAt(_text, objectOffset)}/{key}", "is missing");
        }
    }

    internal void Skip() => _json.Skip();

    internal readonly bool Boolean() => _json.TokenType switch
    {
        JsonTokenType.True => true,
        JsonTokenType.False => false,
        _ => throw Mismatch("type", "true or false"),
    };

    internal string String()
    {
        Expect(JsonTokenType.String, "a string");
        return _json.GetString()!;
    }

    internal readonly T Word<T>((string Text, T Value)[] words)
    {
        Expect(JsonTokenType.String, "a string");
        foreach (var (text, value) in words)
        {
            if (_json.ValueTextEquals(text))
            {
                return value;
            }
        }
        throw Mismatch("word", $"one of {string.Join(", ", words.Select(word => word.Text))}");
    }

    internal long Integer(double min, double max)
    {
        double value = WholeNumber();
        if (value < min || value > max)
        {
            throw Mismatch("range", $"from {min} to {max}");
        }
        if (_json.TryGetInt64(out long exact)) // a double has lost digits of a large one
        {
            return exact;
        }
        return value >= long.MaxValue ? long.MaxValue : (long)value;
    }

    internal readonly int Index(string table)
    {
        double value = WholeNumber();
        if (value is < 0 or > int.MaxValue)
        {
            throw Mismatch("index", $"an index into {table}");
        }
        NoteIndex(table, (int)value);
        return (int)value;
    }

    internal readonly float Float(double min = double.NegativeInfinity, double max = double.PositiveInfinity)
    {
        Expect(JsonTokenType.Number, "a number");
        float value = Parse<float>(_json.ValueSpan);
        if (!float.IsFinite(value))
        {
            throw Mismatch("range", "within the range of a float32");
        }
        if (value < min || value > max)
        {
            throw Mismatch("range", double.IsInfinity(max) ? $"at least {min}" : $"from {min} to {max}");
        }
        return value;
    }

    internal Vector3 Vector3(double min = double.NegativeInfinity, double max = double.PositiveInfinity)
    {
        Span<float> parts = stackalloc float[3];
        Floats(parts, min, max);
        return new Vector3(parts);
    }

    internal Quaternion Quaternion(double min = double.NegativeInfinity, double max = double.PositiveInfinity)
    {
        Span<float> parts = stackalloc float[4];
        Floats(parts, min, max);
        return new Quaternion(parts[0], parts[1], parts[2], parts[3]);
    }

    internal JsonElement Raw()
    {
        EnterObject();
        return JsonElement.ParseValue(ref _json);
    }

    internal ImmutableArray<T> List<T>(ItemReader<T> read)
    {
        Expect(JsonTokenType.StartArray, "a list");
        var items = ImmutableArray.CreateBuilder<T>(1);
        while (NextMember())
        {
            items.Add(read(ref this));
        }
        return items.DrainToImmutable();
    }

    internal ImmutableArray<T> Tuple<T>(int length, ItemReader<T> read)
    {
        int start = EnterTuple();
        var items = ImmutableArray.CreateBuilder<T>(length);
        while (items.Count < length)
        {
            ExpectMember(true, start, length);
            items.Add(read(ref this));
        }
        ExpectMember(false, start, length);
        return items.MoveToImmutable();
    }

    internal ImmutableSortedDictionary<string, T> Map<T>(ItemReader<T> read)
    {
        EnterObject();
        var entries = ImmutableSortedDictionary.CreateBuilder<string, T>(StringComparer.Ordinal);
        while (NextMember())
        {
            string key = _json.GetString()!;
            _json.Read();
            entries[key] = read(ref this);
        }
        return entries.ToImmutable();
    }

    private void Floats(scoped Span<float> parts, double min, double max)
    {
        int start = EnterTuple();
        foreach (ref float part in parts)
        {
            ExpectMember(true, start, parts.Length);
            part = Float(min, max);
        }
        ExpectMember(false, start, parts.Length);
    }

    private readonly int EnterTuple()
    {
        Expect(JsonTokenType.StartArray, "a list");
        return Offset;
    }

    private void ExpectMember(bool wanted, int tupleOffset, int length)
    {
        if (NextMember() != wanted)
        {
            throw Fault("type", tupleOffset, $"is not a list of {length}");
        }
    }

    private bool NextMember() =>
        _json.Read() && _json.TokenType is not (JsonTokenType.EndArray or JsonTokenType.EndObject);

    /// <summary>Takes 1.0 and 1e3 too, since JavaScript cannot tell them from 1 and 1000.</summary>
    private readonly double WholeNumber()
    {
        Expect(JsonTokenType.Number, "an integer");
        double value = Parse<double>(_json.ValueSpan);
        if (!double.IsInteger(value))
        {
            throw Mismatch(double.IsFinite(value) ? "type" : "range", "an integer");
        }
        return value;
    }

    private readonly void NoteIndex(string table, int index)
    {
        for (int i = 0; i < _highest.Count; i++)
        {
            if (_highest[i].Table != table)
            {
                continue;
            }
            if (index > _highest[i].Index)
            {
                _highest[i] = (table, index, Offset);
            }
            return;
        }
        _highest.Add((table, index, Offset));
    }

    private readonly void Expect(JsonTokenType token, string wanted)
    {
        if (_json.TokenType != token)
        {
            throw Mismatch("type", wanted);
        }
    }

    private readonly SceneException Mismatch(string code, string wanted)
    {
        string text = Encoding.UTF8.GetString(_json.ValueSpan);
        string found = _json.TokenType switch
        {
            JsonTokenType.StartObject => "an object",
            JsonTokenType.StartArray => "a list",
            JsonTokenType.String => SafeText.Quoted(text),
            _ => SafeText.Of(text),
        };
        return Fault(code, Offset, $"is {found}, not {wanted}");
    }

    private readonly SceneException Fault(string code, int offset, string problem) =>
        SceneException.At(code, JsonText.PointerAt(_text, offset), problem);
}
