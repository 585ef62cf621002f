using System.Reflection;
using System.Runtime.CompilerServices;

namespace KsBuild;

/// <summary>A field or a property of a server's class that can take a script's property.</summary>
/// <param name="Property">The name that it asks for.</param>
/// <param name="IsNamed">An attribute gives that name, so the script must have it.</param>
/// <param name="Type">The member's type.</param>
/// <param name="Set">Stores a value in an object.</param>
internal sealed record ScriptMember(string Property, bool IsNamed, Type Type, Action<object, object?> Set)
{
    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private static readonly ConditionalWeakTable<Type, ScriptMember[]> Known = [];

    /// <summary>Returns a type's members and its bases', of any visibility. Named ones have the first claim.</summary>
    internal static ScriptMember[] Of(Type type) =>
        Known.GetValue(type, static type => [.. Gather(type).OrderBy(member => !member.IsNamed)]);

    private static IEnumerable<ScriptMember> Gather(Type type)
    {
        for (Type? owner = type; owner is not null; owner = owner.BaseType)
        {
            foreach (PropertyInfo property in owner.GetProperties(Declared))
            {
                if (property.CanWrite && property.GetIndexParameters().Length == 0)
                {
                    yield return For(property, property.PropertyType, property.SetValue);
                }
                else if (property.IsDefined(typeof(PublishedAsAttribute)))
                {
                    throw new InvalidOperationException($"{owner.Name}.{property.Name} cannot be set; add `init`");
                }
            }
            foreach (FieldInfo field in owner.GetFields(Declared))
            {
                if (!field.IsDefined(typeof(CompilerGeneratedAttribute)))
                {
                    yield return For(field, field.FieldType, field.SetValue);
                }
            }
        }
    }

    private static ScriptMember For(MemberInfo member, Type type, Action<object, object?> set)
    {
        string? name = member.GetCustomAttribute<PublishedAsAttribute>()?.Name;
        return new ScriptMember(name ?? member.Name, name is not null, type, set);
    }
}
