using System.Collections.Immutable;
using System.Globalization;
using System.Numerics;
using System.Text.Json;

namespace KsBuild;

/// <summary>Converts the values that hold no others. Each method returns null for one that does not fit.</summary>
internal static class ScriptValues
{
    private static readonly Dictionary<Type, Func<JsonElement, object?>> Readers = new()
    {
        [typeof(JsonElement)] = value => value,
        [typeof(bool)] = value =>
            value.ValueKind is JsonValueKind.True or JsonValueKind.False ? value.GetBoolean() : null,
        [typeof(string)] = value => value.ValueKind == JsonValueKind.String ? value.GetString() : null,
        [typeof(sbyte)] = Integer<sbyte>,
        [typeof(byte)] = Integer<byte>,
        [typeof(short)] = Integer<short>,
        [typeof(ushort)] = Integer<ushort>,
        [typeof(char)] = value => Integer<ushort>(value) is ushort unit ? (char)unit : null,
        [typeof(int)] = Integer<int>,
        [typeof(uint)] = Integer<uint>,
        [typeof(long)] = Integer<long>,
        [typeof(ulong)] = Integer<ulong>,
        [typeof(float)] = Real<float>,
        [typeof(double)] = Real<double>,
        [typeof(decimal)] = Real<decimal>,
        [typeof(Vector2)] = value => Floats(value) is [var x, var y] ? new Vector2(x, y) : null,
        [typeof(Vector3)] = value => Floats(value) is [var x, var y, var z] ? new Vector3(x, y, z) : null,
        [typeof(Vector4)] = value => Floats(value) is { Length: 4 } parts ? new Vector4(parts) : null,
        [typeof(Quaternion)] = value =>
            Floats(value) is [var x, var y, var z, var w] ? new Quaternion(x, y, z, w) : null,
    };

    internal static bool IsPlain(Type type) => type.IsEnum || Readers.ContainsKey(type);

    internal static object? Read(JsonElement value, Type type)
    {
        if (!type.IsEnum)
        {
            return Readers[type](value);
        }
        Type underlying = Enum.GetUnderlyingType(type);
        object? number = Readers[underlying](value);
        if (number is null && underlying == typeof(int) && type.IsDefined(typeof(FlagsAttribute), inherit: false))
        {
            number = Integer<uint>(value); // bit 31 is published as 2147483648
        }
        return number is null ? null : Enum.ToObject(type, number);
    }

    /// <summary>Returns the type of the items of an array or a list, or null for any other type.</summary>
    internal static Type? ItemTypeOf(Type type)
    {
        if (type.IsSZArray)
        {
            return type.GetElementType();
        }
        if (type.GenericTypeArguments is not [Type item])
        {
            return null;
        }
        return IsImmutableArray(type) || type.IsAssignableFrom(typeof(List<>).MakeGenericType(item)) ? item : null;
    }

    /// <summary>Returns items as a type that <see cref="ItemTypeOf"/> knows.</summary>
    internal static object? Collect(Array items, Type type)
    {
        if (type.IsSZArray)
        {
            return items;
        }
        if (IsImmutableArray(type))
        {
            Func<int[], ImmutableArray<int>> create = ImmutableArray.Create;
            var forItems = create.Method.GetGenericMethodDefinition().MakeGenericMethod(type.GenericTypeArguments);
            return forItems.Invoke(null, [items]);
        }
        return Activator.CreateInstance(typeof(List<>).MakeGenericType(type.GenericTypeArguments), [items]);
    }

    private static bool IsImmutableArray(Type type) => type.GetGenericTypeDefinition() == typeof(ImmutableArray<>);

    /// <summary>A 64-bit integer is published as a string.</summary>
    private static string? Digits(JsonElement value) =>
        value.ValueKind == JsonValueKind.String ? value.GetString() : value.GetRawText();

    private static object? Integer<T>(JsonElement value) where T : struct, IBinaryInteger<T> =>
        T.TryParse(Digits(value), NumberStyles.Float, CultureInfo.InvariantCulture, out T number) ? number : null;

    private static object? Real<T>(JsonElement value) where T : struct, IFloatingPoint<T>
    {
        bool isNumber = T.TryParse(Digits(value), NumberStyles.Float, CultureInfo.InvariantCulture, out T number);
        return isNumber && T.IsFinite(number) ? number : null;
    }

    private static float[]? Floats(JsonElement value)
    {
        if (value.ValueKind != JsonValueKind.Array)
        {
            return null;
        }
        object?[] parts = [.. value.EnumerateArray().Select(Real<float>)];
        return parts.Contains(null) ? null : [.. parts.Cast<float>()];
    }
}
