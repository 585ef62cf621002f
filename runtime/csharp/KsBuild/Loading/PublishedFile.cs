namespace KsBuild;

/// <summary>Reads files that ksbuild may be replacing at the same time.</summary>
internal static class PublishedFile
{
    /// <summary>On Windows, a file that is opened without FileShare.Delete would make a publish fail.</summary>
    internal static FileStream Open(string path) =>
        new(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete, bufferSize: 0);

    internal static byte[] Read(FileStream file)
    {
        if (file.Length > Array.MaxLength)
        {
            throw new IOException($"{SafeText.Of(file.Name)} is over 2 GB, which is the most that this loader reads");
        }
        byte[] data = new byte[file.Length];
        file.ReadExactly(data);
        return data;
    }

    internal static Memory<byte> ReadJson(string path)
    {
        using FileStream file = Open(path);
        return JsonText.Repair(Read(file));
    }
}
