using System;

namespace Animtune
{
    internal static class Maths
    {
        /// <summary>No number in a preset, and no usable input, is larger.</summary>
        public const float Huge = 1e9f;
        public const double Ln2 = 0.6931471805599453;
        public const double RadiansPerDegree = Math.PI / 180, DegreesPerRadian = 180 / Math.PI;

        public static bool IsFinite(double value) => !double.IsNaN(value) && !double.IsInfinity(value);
        public static bool IsUsable(float value) => Math.Abs(value) <= Huge;
        public static double Clamp(double value, double min, double max) => Math.Min(Math.Max(value, min), max);
        public static float Clamp(float value, float min, float max) => Math.Min(Math.Max(value, min), max);
        public static double Fract(double value) => value - Math.Truncate(value);
        public static double Round(double value) => Math.Round(value, MidpointRounding.AwayFromZero);
        public static double Midpoint(double a, double b) => (a + b) / 2;
        public static float One(bool isOn) => isOn ? 1 : 0;

        /// <summary>A cell of a take, or its default where it is empty.</summary>
        public static float Cell(float[] cells, int index, float usual = 0) => float.IsNaN(cells[index]) ? usual : cells[index];

        /// <summary>Time within a loop, from 0 up to its length.</summary>
        public static double Looped(double seconds, double length) => length > 0 ? seconds - Math.Floor(seconds / length) * length : 0;

        /// <summary>A running count of cycles as a phase in [0, 1).</summary>
        public static float PhaseOf(double cycles)
        {
            float phase = (float)Looped(cycles, 1);
            return phase < 1 ? phase : 0;
        }

        /// <summary>The turn from one angle to another the short way round, in degrees.</summary>
        public static double ShortWay(double from, double to) => to - from - Round((to - from) / 360) * 360;

        /// <summary>The share of a gap that is left after dt. A half-life of zero leaves nothing.</summary>
        public static float Remaining(float halfLife, float dt) => halfLife > 0 ? (float)Math.Pow(2, (float)(-dt / halfLife)) : 0;

        public static float Decay(float value, float goal, float halfLife, float dt) =>
            (float)(goal + (float)((float)(value - goal) * Remaining(halfLife, dt)));

        /// <summary>As Decay, for a goal that goes in a straight line during dt.</summary>
        public static float DecayAlong(float value, float from, float to, float halfLife, float dt)
        {
            // The share of the goal's move that the value still lags by: (1 - e^-x) / x.
            double x = dt * Ln2 / halfLife;
            float lag = halfLife <= 0 ? 0 : (float)(x < 1e-5 ? 1 - x / 2 : (1 - Math.Exp(-x)) / x);
            float settled = (float)(to + (float)((float)(value - from) * Remaining(halfLife, dt)));
            return (float)(settled - (float)((float)(to - from) * lag));
        }

        public static float Smoothstep(float u)
        {
            u = Clamp(u, 0, 1);
            return 3 * (u * u) - 2 * (u * u * u);
        }

        /// <summary>How many of some rising values are at or below a value.</summary>
        public static int CountUpTo(double[] rising, double value)
        {
            int low = 0, high = rising.Length;
            while (low < high)
            {
                int middle = (low + high) / 2;
                if (rising[middle] <= value) low = middle + 1;
                else high = middle;
            }
            return low;
        }
    }

    /// <summary>The two rows of a table about a value. Outside the table both are its nearer end.</summary>
    internal struct Between
    {
        public readonly int Below, Above;
        public readonly double Share;

        public Between(double[] rising, double value)
        {
            int next = Maths.CountUpTo(rising, value);
            Below = Math.Max(next - 1, 0);
            Above = Math.Min(next, rising.Length - 1);
            Share = rising[Above] > rising[Below] ? (value - rising[Below]) / (rising[Above] - rising[Below]) : 0;
        }

        public double Of(double[] column) => column[Below] + (column[Above] - column[Below]) * Share;
    }
}
