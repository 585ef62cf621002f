using System.Runtime.InteropServices;
using System.Security.Cryptography;

namespace KsBuild;

/// <summary>Verifies a scene's geometry file, and gives each mesh and heightfield its part of the bytes.</summary>
internal sealed class GeometryReader
{
    private const int VertexSize = 12;

    private readonly byte[] _data;
    private long _unclaimed;

    private GeometryReader(byte[] data)
    {
        _data = data;
        _unclaimed = data.Length;
    }

    /// <summary>The folder is a full path.</summary>
    internal static void Read(Scene scene, string folder)
    {
        if (!BitConverter.IsLittleEndian)
        {
            throw new PlatformNotSupportedException("geometry is used in place, which needs a little-endian CPU");
        }
        var reader = new GeometryReader(ReadVerified(scene.Geometry, folder));
        for (int i = 0; i < scene.Meshes.Length; i++)
        {
            reader.ReadMesh(scene.Meshes[i], $"/meshes/{i}");
        }
        for (int i = 0; i < scene.Heightfields.Length; i++)
        {
            Heightfield field = scene.Heightfields[i];
            field.Attach(reader.Claim(field.Offset, field.Columns * field.Rows * sizeof(ushort), $"/heightfields/{i}"));
        }
    }

    /// <summary>Keeps a scene from naming a file outside its folder.</summary>
    private static string PathOf(string name, string folder)
    {
        string path = Path.Join(folder, name);
        bool isPlain = name.Length > 0 && !name.Contains('\\') && name.IndexOfAny(Path.GetInvalidFileNameChars()) < 0;
        // The full path differs for "." and "..", and on Windows for a device such as CON.
        if (!isPlain || Path.GetFullPath(path) != path)
        {
            string problem = $"is {SafeText.Quoted(name)}, not a plain file name";
            throw SceneException.At("geometry", "/geometry/file", problem);
        }
        return path;
    }

    private static FileStream Open(string name, string folder)
    {
        string path = PathOf(name, folder);
        try
        {
            return PublishedFile.Open(path);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // The system's own message has the name as it is, control characters included.
            string message = $"cannot read the geometry file {SafeText.Quoted(name)} in {folder}";
            throw error is FileNotFoundException
                ? new FileNotFoundException($"{message}; copy it along with the scene")
                : new IOException($"{message}: {SafeText.Of(error.Message)}");
        }
    }

    private static byte[] ReadVerified(GeometryFile expected, string folder)
    {
        using FileStream file = Open(expected.File, folder);
        string name = SafeText.Quoted(expected.File);
        if (file.Length != expected.Bytes)
        {
            string problem = $"is {expected.Bytes}, but {name} has {file.Length} bytes";
            throw SceneException.At("geometry", "/geometry/bytes", problem);
        }
        byte[] data = PublishedFile.Read(file);
        string checksum = Convert.ToHexString(SHA256.HashData(data)).ToLowerInvariant();
        if (checksum != expected.Sha256)
        {
            throw SceneException.At("geometry", "/geometry/sha256", $"is not the checksum of {name}");
        }
        return data;
    }

    /// <summary>Ranges may not overlap, or a small file could list one a million times.</summary>
    private ReadOnlyMemory<byte> Claim(long offset, long length, string pointer)
    {
        _unclaimed -= length;
        if (_unclaimed < 0 || offset % 4 != 0 || offset + length > _data.Length)
        {
            throw SceneException.At("geometry", pointer, "does not fit the geometry file");
        }
        return _data.AsMemory((int)offset, (int)length);
    }

    private void ReadMesh(Mesh mesh, string pointer)
    {
        ReadOnlyMemory<byte> vertices = Claim(mesh.VertexOffset, mesh.VertexCount * VertexSize, pointer);
        ReadOnlyMemory<byte> indices = Claim(mesh.IndexOffset, mesh.IndexCount * sizeof(uint), pointer);
        if (mesh.IndexCount % 3 != 0)
        {
            throw SceneException.At("geometry", pointer, "has a triangle that lacks a corner");
        }
        foreach (float coordinate in MemoryMarshal.Cast<byte, float>(vertices.Span))
        {
            if (!float.IsFinite(coordinate))
            {
                throw SceneException.At("geometry", pointer, "has a vertex that is not finite");
            }
        }
        mesh.Attach(vertices, indices);
        if (mesh.Indices.ContainsAnyExceptInRange(0u, (uint)mesh.VertexCount - 1))
        {
            throw SceneException.At("geometry", pointer, "has an index past its vertices");
        }
    }
}
