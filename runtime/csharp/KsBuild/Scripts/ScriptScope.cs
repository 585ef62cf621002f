using System.Collections.Immutable;

namespace KsBuild;

/// <summary>What a script's references lead to. Inside a prefab, the IDs of entities are local.</summary>
internal sealed record ScriptScope(Scene Scene, ImmutableArray<Entity> Entities)
{
    internal static void AttachAll(Scene scene)
    {
        var level = new ScriptScope(scene, scene.Entities);
        level.AttachEntities();
        foreach (Room room in scene.Rooms)
        {
            level.Attach(room.Scripts);
            level.Attach(room.PlayerScripts);
        }
        foreach (Asset asset in scene.Assets)
        {
            asset.Script = new Script(asset.Type, asset.Properties) { Scope = level };
        }
        foreach (Prefab prefab in scene.Prefabs)
        {
            new ScriptScope(scene, prefab.Entities).AttachEntities();
        }
    }

    /// <summary>Returns the declared type of a property of a script type or a struct, or "".</summary>
    internal string TypeOf(string owner, string property) =>
        Scene.FindScriptType(owner)?.Properties.FirstOrDefault(declared => declared.Name == property)?.Type ?? "";

    /// <summary>Returns the script that a reference of a declared type leads to, or null.</summary>
    internal Script? Follow(uint id, string declared) =>
        (declared == "asset" ? ScriptKind.Asset : Scene.FindScriptType(declared)?.Kind) switch
        {
            ScriptKind.Asset or ScriptKind.Controller => Scene.FindAsset(id)?.Script,
            ScriptKind.Entity => Entities.WithId(id)?.Scripts.Find(declared),
            _ => null,
        };

    private void AttachEntities()
    {
        foreach (Entity entity in Entities)
        {
            Attach(entity.Scripts);
        }
    }

    private void Attach(ImmutableArray<Script> scripts)
    {
        foreach (Script script in scripts)
        {
            script.Scope = this;
        }
    }
}
