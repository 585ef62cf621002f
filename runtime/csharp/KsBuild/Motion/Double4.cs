using System.Numerics;

namespace KsBuild;

/// <summary>A rotation, or a point with a W of 0, in the precision that the other loaders work in.</summary>
internal readonly record struct Double4(double X, double Y, double Z, double W)
{
    internal double Length => Math.Sqrt(Dot(this));

    public static Double4 operator +(Double4 a, Double4 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z, a.W + b.W);

    public static Double4 operator -(Double4 a, Double4 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z, a.W - b.W);

    public static Double4 operator *(Double4 a, double s) => new(a.X * s, a.Y * s, a.Z * s, a.W * s);

    internal static Double4 From(Vector3 point) => new(point.X, point.Y, point.Z, 0);

    internal double Dot(Double4 b) => X * b.X + Y * b.Y + Z * b.Z + W * b.W;

    internal Double4 Cross(Double4 b) => new(Y * b.Z - Z * b.Y, Z * b.X - X * b.Z, X * b.Y - Y * b.X, 0);

    internal Vector3 ToVector3() => new((float)X, (float)Y, (float)Z);

    /// <summary>Returns the rotation at length 1, or the identity for zero.</summary>
    internal Quaternion ToRotation()
    {
        double length = Length;
        if (length == 0)
        {
            return Quaternion.Identity;
        }
        Double4 unit = this * (1 / length);
        return new Quaternion((float)unit.X, (float)unit.Y, (float)unit.Z, (float)unit.W);
    }

    /// <summary>
    /// Returns the rotation at the fraction t of the shorter arc to another. It sums the series of
    /// sin(t a) / sin(a) in cos(a) - 1, as internal/geom/vec does: Math.Sin differs between machines.
    /// </summary>
    internal Double4 Slerp(Double4 to, double t)
    {
        double cos = Dot(to);
        double x = Math.Min(Math.Abs(cos), 1) - 1;
        return this * ArcWeight(1 - t, x) + to * (cos < 0 ? -ArcWeight(t, x) : ArcWeight(t, x));
    }

    private static double ArcWeight(double t, double x)
    {
        double weight = t;
        double term = t;
        for (double i = 1; Math.Abs(term) > 1e-10; i++) // each term is under half of the one before it
        {
            term *= (t * t - i * i) * x / (i * (2 * i + 1));
            weight += term;
        }
        return weight;
    }
}
