using System.Collections.Immutable;
using System.Numerics;

namespace KsBuild.Tests;

internal static class ScriptTests
{
    private const string Types = """
        "scriptTypes": [{"name": "Node", "kind": "entity", "properties": [{"name": "next", "type": "Node"}]},
          {"name": "A", "base": "B"}, {"name": "B", "base": "A"}]
        """;

    [Flags]
    private enum Bits { Low = 1, High = 1 << 31 }

    private record struct OwnVector(double X, double Y);

    private sealed record Damage(float Amount, int Kind);

    private sealed record Weapon(Damage Damage);

    private sealed record Loadout(List<Weapon> Weapons);

    private sealed record Machine(float Speed);

    private sealed record Older([property: PublishedAs("gone")] int Value);

    private sealed class Node
    {
        public Node? Next { get; init; }

        public int Mark { get; init; } = 7;
    }

    private sealed class Private
    {
        private readonly float m_throwTime = -1;

        public float Time => m_throwTime;
    }

    public static void EachValueFitsItsTypes()
    {
        Script script = ScriptWith("""
            {"big": "18446744073709551615", "least": "-9223372036854775808", "bits": 2147483649, "v": [1, 2],
              "q": [0, 1, 0, 0], "flags": [true, false], "nested": [[1], []], "none": null, "exact": 0.1,
              "multi": {"type": "vec2", "value": [3, 4]}}
            """);
        Check.Equal(script.Get<ulong>("big"), ulong.MaxValue);
        Check.Equal(script.Get<long>("least"), long.MinValue);
        Check.Equal(script.Get<Bits>("bits"), Bits.Low | Bits.High);
        Check.Equal(script.Get<Vector2>("v"), new Vector2(1, 2));
        Check.Equal(script.Get<OwnVector>("v"), new OwnVector(1, 2));
        Check.Equal(script.Get<Quaternion>("q"), new Quaternion(0, 1, 0, 0));
        Check.Equal(script.Get<double>("exact"), 0.1);
        Check.Equal(script.Get<decimal>("big"), ulong.MaxValue);
        Check.That(script.Get<ImmutableArray<bool>>("flags") is [true, false]);
        Check.That(script.Get<IReadOnlyList<byte[]>>("nested") is [[1], []]);
        Check.That(script.Get<Multi?>("none") is null);
        Check.Equal(script.Get<Multi>("multi").Type, "vec2");
        Check.Equal(script.Get<Multi>("multi").Get<Vector2>(), new Vector2(3, 4));
    }

    public static void AValueThatDoesNotFitIsNamed()
    {
        Script script = ScriptWith("""{"n": 300, "half": 0.5, "v": [1, 2], "none": null, "damage": {"kind": "x"}}""");
        Check.Throws<InvalidDataException>(() => script.Get<byte>("n"), "\"n\" is 300, which does not fit Byte");
        Check.Throws<InvalidDataException>(() => script.Get<string>("n"), "does not fit");
        Check.Throws<InvalidDataException>(() => script.Get<int>("half"), "does not fit");
        Check.Throws<InvalidDataException>(() => script.Get<Vector3>("v"), "does not fit");
        Check.Throws<InvalidDataException>(() => script.Get<int>("none"), "does not fit");
        Check.Throws<InvalidDataException>(() => script.Get<Node>("n"), "refers to no script");
        Check.Throws<InvalidDataException>(() => script.Get<int>("other"), "no property \"other\"");
        Check.Throws<InvalidDataException>(() => script.Decode<Weapon>(), "\"damage.kind\"");
        Check.Throws<InvalidDataException>(() => script.Decode<Older>(), "no property \"gone\"");
    }

    public static void TheArenasScriptsDecode()
    {
        var arena = Scene.Load(Program.Arena);
        Check.Equal(arena.FindEntity("Machines/Door")!.Scripts.Decode<Machine>(), new Machine(2));
        Check.Equal(arena.FindEntity("Machines/Lever")!.Scripts.Decode<Machine>(), null);
        Check.Equal(arena.FindEntity("Machines/Lever")!.Scripts[0].Decode<Private>().Time, 0.25f);
        Loadout loadout = arena.FindRoom("Match")!.PlayerScripts.Decode<Loadout>()!;
        Check.Equal(loadout.Weapons[1].Damage, new Damage(25, 2));
    }

    public static void ALongCycleOfReferencesIsKept()
    {
        const int Length = 20_000;
        var entities = Enumerable.Range(1, Length).Select(id => NodeEntity(id, next: id % Length + 1, mark: id));
        Scene scene = Check.SceneWith($"{Types}, \"entities\": [{string.Join(',', entities)}]");
        Node first = scene.Entities[0].Scripts.Decode<Node>()!;
        Node node = first;
        for (int id = 1; id <= Length; id++)
        {
            Check.Equal(node.Mark, id);
            node = node.Next!;
        }
        Check.Equal(node, first);
    }

    public static void ReferencesInAPrefabAreLocal()
    {
        Scene scene = Check.SceneWith($$"""
            {{Types}}, "entities": [{{NodeEntity(2, 0, mark: 100)}}],
            "prefabs": [{"id": 1, "name": "P", "entities": [{{NodeEntity(1, 2, 0)}}, {{NodeEntity(2, 0, mark: 200)}}]}]
            """);
        Node next = scene.Prefabs[0].Root.Scripts.Decode<Node>()!.Next!;
        Check.That(next is { Mark: 200, Next: null });
    }

    public static void BasesMayFormACycleAndPropertiesMayBeLeftOut()
    {
        Script script = ScriptWith("null");
        Check.That(script.Is("B") && !script.Is("Node"));
        Check.Equal(script.Decode<Node>().Mark, 7);
    }

    private static string NodeEntity(int id, int next, int mark) =>
        $$"""{"id": {{id}}, "scripts": [{"type": "Node", "properties": {"next": {{next}}, "mark": {{mark}} } }]}""";

    private static Script ScriptWith(string properties) => Check.SceneWith(
        $$"""{{Types}}, "entities": [{"id": 1, "scripts": [{"type": "A", "properties": {{properties}} }]}]""")
        .Entities[0].Scripts[0];
}
