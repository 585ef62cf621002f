using System.Numerics;
using System.Runtime.InteropServices;

namespace KsBuild;

public sealed partial class Mesh
{
    private ReadOnlyMemory<byte> _vertices;
    private ReadOnlyMemory<byte> _indices;

    /// <summary>The vertices, as a view of the geometry file's bytes.</summary>
    public ReadOnlySpan<Vector3> Vertices => MemoryMarshal.Cast<byte, Vector3>(_vertices.Span);

    /// <summary>Three positions in <see cref="Vertices"/> for each triangle, likewise.</summary>
    public ReadOnlySpan<uint> Indices => MemoryMarshal.Cast<byte, uint>(_indices.Span);

    internal void Attach(ReadOnlyMemory<byte> vertices, ReadOnlyMemory<byte> indices)
    {
        _vertices = vertices;
        _indices = indices;
    }
}

public sealed partial class Heightfield
{
    private ReadOnlyMemory<byte> _samples;

    /// <summary>
    /// The heights, row by row, as a view of the geometry file's bytes.
    /// 0 is the bottom of the shape, and 65535 its top.
    /// </summary>
    public ReadOnlySpan<ushort> Samples => MemoryMarshal.Cast<byte, ushort>(_samples.Span);

    /// <summary>The number of triangles, which is two for each cell.</summary>
    public long TriangleCount => 2 * (Columns - 1) * (Rows - 1);

    /// <summary>Returns the sample at a column and a row, in the space of a shape with a size.</summary>
    public Vector3 Point(Vector3 size, int column, int row)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual((uint)column, (uint)Columns, nameof(column));
        ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual((uint)row, (uint)Rows, nameof(row));
        ushort height = Samples[row * (int)Columns + column];
        return new Vector3(
            Along(size.X, column, Columns - 1), Along(size.Y, height, ushort.MaxValue), Along(size.Z, row, Rows - 1));

        static float Along(float length, double step, double steps) => (float)((step / steps - 0.5) * length);
    }

    /// <summary>Returns a triangle's corners, counter-clockwise from above, as Point places them.</summary>
    public (Vector3 A, Vector3 B, Vector3 C) Triangle(Vector3 size, int index)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(index);
        var (row, column) = Math.DivRem(index / 2, (int)Columns - 1);
        Vector3 near = Point(size, column, row);
        Vector3 far = Point(size, column + 1, row + 1);
        return index % 2 == 0 ? (near, Point(size, column, row + 1), far) : (near, far, Point(size, column + 1, row));
    }

    internal void Attach(ReadOnlyMemory<byte> samples) => _samples = samples;
}
