using System;

namespace Animtune
{
    internal sealed class Timing
    {
        public readonly EaseCurve Ease;
        public readonly double Seconds;

        public Timing(JsonValue curve, JsonValue seconds)
        {
            Ease = new EaseCurve(curve);
            Seconds = seconds.Number;
        }
    }

    /// <summary>A value on its way from one place to another, which can be sent elsewhere without a jump.</summary>
    internal struct Glide
    {
        // A curve that starts faster than SteepestStart keeps the rest as a kick: to cancel it all would send the value backward.
        const double Instant = 1e-6, Blink = 1e-5, SteepestStart = 6;

        public Vec3D From, To;

        /// <summary>Seconds since it began: negative while it waits, and infinite once it has arrived.</summary>
        public double Clock;

        // What the curve's first velocity lacked of the one that the value had. It fades out.
        Vec3D carry;

        public static Glide AtRest(Vec3D value) => new Glide { From = value, To = value, Clock = double.PositiveInfinity };

        public bool IsDone => double.IsInfinity(Clock);

        public double Progress(Timing timing) => Clock >= timing.Seconds - Instant ? 1 : Clock > 0 ? Clock / timing.Seconds : 0;

        public Vec3D Value(Timing timing) => ValueAt(timing.Ease, Progress(timing));

        public Vec3D ValueAt(EaseCurve ease, double t)
        {
            double share = ease.At(t);
            return t >= 1 && share == 1 ? To : From + (To - From) * share + carry * t * ((1 - t) * (1 - t) * (1 - t));
        }

        /// <summary>Gives how long ago it arrived, if that was within this step.</summary>
        public double? Advance(Timing timing, double dt)
        {
            Clock += dt;
            if (IsDone || Progress(timing) < 1) return null;
            double since = Math.Max(Clock - timing.Seconds, 0);
            Clock = double.PositiveInfinity;
            return since;
        }

        /// <summary>If it is moving, it goes at once and keeps its velocity; otherwise after the delay.</summary>
        public void Retarget(Timing present, Vec3D goal, Timing next, double delay)
        {
            double t = Progress(present), earlier = Math.Max(t - Blink, 0);
            Vec3D value = Value(present);
            if (t > 0 && t < 1)
            {
                Vec3D velocity = (value - ValueAt(present.Ease, earlier)) / (t - earlier) * (next.Seconds / present.Seconds);
                double kick = Maths.Clamp(next.Ease.At(Blink) / Blink, -SteepestStart, SteepestStart);
                double most = 2 * SteepestStart * Math.Max(From.Distance(To), goal.Distance(value));
                this = new Glide { From = value, To = goal, carry = (velocity - (goal - value) * kick).NoLongerThan(most) };
            }
            else
            {
                // It may be called back before it has set off.
                this = Clock <= 0 && value.Is(goal) ? AtRest(goal) : new Glide { From = value, To = goal, Clock = -delay };
            }
        }
    }
}
