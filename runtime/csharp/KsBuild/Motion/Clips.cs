namespace KsBuild;

public sealed partial class Rig
{
    /// <summary>Returns the clip with a name, or null.</summary>
    public Clip? FindClip(string name)
    {
        foreach (Clip clip in Clips)
        {
            if (clip.Name == name)
            {
                return clip;
            }
        }
        return null;
    }

    /// <summary>Returns the index of the pivot of the entity with an ID, or null. It searches, so keep it.</summary>
    public int? PivotOf(uint entity)
    {
        for (int i = 0; i < Pivots.Length && entity != 0; i++)
        {
            if (Pivots[i].Entity == entity)
            {
                return i;
            }
        }
        return null;
    }
}

public sealed partial class Clip
{
    /// <summary>Returns the time within the clip that a clip which repeats has reached.</summary>
    public double Loop(double seconds) => Timeline.Wrap(seconds, Duration);
}

public sealed partial class Track
{
    internal int NumbersPerKey => Interpolation == Interpolation.Cubic ? 3 * Width : Width;

    private int Width => Property == TrackProperty.Rotation ? 4 : 3;

    /// <summary>Returns a pose with the track's property as it is at a time.</summary>
    public Pose Sample(Pose pose, double seconds) => Property == TrackProperty.Rotation
        ? pose with { Rotation = Blend(seconds).ToRotation() }
        : pose with { Position = Blend(seconds).ToVector3() };

    private Double4 Blend(double seconds)
    {
        int key = Timeline.LastAtOrBefore(Times.AsSpan(), seconds);
        double start = Times[key];
        bool isBetweenKeys = seconds > start && key + 1 < Times.Length;
        if (!isBetweenKeys || Interpolation == Interpolation.Step)
        {
            return ValueOf(key);
        }
        double span = Times[key + 1] - start;
        double s = (seconds - start) / span;
        double rest = 1 - s;
        Double4 from = ValueOf(key);
        Double4 to = ValueOf(key + 1);
        if (Interpolation == Interpolation.Cubic)
        {
            Double4 leaving = Element(3 * key + 2) * span;
            Double4 arriving = Element(3 * key + 3) * span;
            double share = s * s * (3 - 2 * s);
            return from * (1 - share) + leaving * (s * rest * rest) + to * share - arriving * (s * s * rest);
        }
        return Property == TrackProperty.Rotation ? from.Slerp(to, s) : from * rest + to * s;
    }

    private Double4 ValueOf(int key) => Element(Interpolation == Interpolation.Cubic ? 3 * key + 1 : key);

    /// <summary>Returns a value or a slope, by its position among all of them.</summary>
    private Double4 Element(int position)
    {
        ReadOnlySpan<float> parts = Values.AsSpan(Width * position, Width);
        return new Double4(parts[0], parts[1], parts[2], parts.Length == 4 ? parts[3] : 0);
    }
}
