using System.Numerics;

namespace KsBuild;

/// <summary>Finds a place among the times of a clip, or the distances along a route.</summary>
internal static class Timeline
{
    /// <summary>Returns what is left of x after whole periods, from 0 up to the period.</summary>
    internal static double Wrap(double x, double period)
    {
        if (period == 0)
        {
            return 0;
        }
        double rest = x % period;
        return rest < 0 ? rest + period : rest;
    }

    /// <summary>Returns the position of the last of some rising marks that is at or before x, or else 0.</summary>
    internal static int LastAtOrBefore<T>(ReadOnlySpan<T> marks, double x) where T : struct, IFloatingPoint<T>
    {
        int low = 0;
        int high = marks.Length;
        while (high - low > 1)
        {
            int middle = (low + high) >>> 1;
            if (double.CreateTruncating(marks[middle]) <= x)
            {
                low = middle;
            }
            else
            {
                high = middle;
            }
        }
        return low;
    }
}
