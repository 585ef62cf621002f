namespace KsBuild;

/// <summary>
/// Names the script type that a class stands for, or the property that a member takes.
/// It is an error if a script lacks a property that is named in this way.
/// </summary>
/// <param name="name">The name in the scene.</param>
[AttributeUsage(
    AttributeTargets.Class | AttributeTargets.Struct | AttributeTargets.Property | AttributeTargets.Field,
    Inherited = false)]
public sealed class PublishedAsAttribute(string name) : Attribute
{
    /// <summary>The name in the scene.</summary>
    public string Name { get; } = name;
}
