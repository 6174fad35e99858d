using System;

namespace Animtune
{
    /// <summary>
    /// Cuts frames of any length at the same fixed instants, so that thresholds and timers trip alike at any frame rate.
    /// Call Begin, and then Next for each slice of the step.
    /// </summary>
    internal sealed class Ticker
    {
        public const double PerSecond = 240;
        public const float TickSeconds = 1f / 240;

        /// <summary>The present slice: its length, its end as a share of the step, and whether that is a tick.</summary>
        public float Seconds, End;
        public bool EndsOnTick;

        // It starts half full: otherwise round times land on ticks, and rounding picks the side.
        double filled = 0.5, start, span;
        int ticks, index;

        /// <summary>How far it is from the last tick to the next.</summary>
        public float Share => (float)filled;

        public static bool Accepts(float dt) => Maths.IsFinite(dt) && dt >= 0;

        /// <summary>How long a step lasts. A huge one is cut short, so that it cannot stall the game.</summary>
        public static double Lasting(float dt) => Accepts(dt) ? Math.Min(dt, 10) : 0;

        public void Begin(float dt)
        {
            span = Lasting(dt) * PerSecond;
            start = filled;
            ticks = (int)(start + span);
            filled = start + span - ticks;
            index = -1;
        }

        public bool Next()
        {
            while (++index <= ticks)
            {
                double from = Math.Max(index - start, 0), to = Math.Min(index + 1 - start, span);
                if (to <= from) continue;
                Seconds = (float)((to - from) / PerSecond);
                End = (float)(to / span);
                EndsOnTick = index < ticks;
                return true;
            }
            return false;
        }
    }
}
