using System.Numerics;

namespace KsBuild;

/// <summary>A curve that has been put in the world and measured. Any number of threads may use it.</summary>
public sealed class Route
{
    private readonly Double4[] _points; // a closed route ends with its first point again
    private readonly double[] _distances; // of each point from the first
    private readonly bool _closed;

    /// <summary>Places a curve at a pose, which is that of its entity.</summary>
    public Route(Curve curve, Pose at)
    {
        ArgumentNullException.ThrowIfNull(curve);
        _closed = curve.Closed;
        _points = new Double4[curve.Points.Length + (_closed ? 1 : 0)];
        for (int i = 0; i < _points.Length; i++)
        {
            _points[i] = at.Apply(Double4.From(curve.Points[i % curve.Points.Length]));
        }
        _distances = new double[_points.Length];
        for (int i = 1; i < _points.Length; i++)
        {
            _distances[i] = _distances[i - 1] + (_points[i] - _points[i - 1]).Length;
        }
    }

    /// <summary>The length in metres, with the stretch that closes the route.</summary>
    public double Length => _distances[^1];

    /// <summary>
    /// Returns the point at a distance along the route, and the route's direction there.
    /// A closed route goes round again, and an open one stops at its ends.
    /// </summary>
    public (Vector3 Point, Vector3 Direction) At(double distance)
    {
        distance = Math.Clamp(_closed ? Timeline.Wrap(distance, Length) : distance, 0, Length);
        int stretch = Timeline.LastAtOrBefore<double>(_distances.AsSpan(..^1), distance);
        Double4 step = _points[stretch + 1] - _points[stretch];
        Double4 heading = step.Length == 0 ? default : step * (1 / step.Length);
        Double4 point = _points[stretch] + heading * (distance - _distances[stretch]);
        return (point.ToVector3(), heading.ToVector3());
    }
}
