using System;

namespace Animtune
{
    /// <summary>How a value goes from 0 to 1 as time does. The thirty standard eases are Robert Penner's.</summary>
    public sealed class EaseCurve
    {
        enum Form { Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce, Linear, CubicBezier, Spring, Keys, ClassicExpo, ClassicHop }

        readonly Form form;
        readonly bool easesIn, easesOut;
        readonly double exponent, overshoot, amplitude, period, damping, cycles, x1, y1, x2, y2;
        readonly double[] times, values, slopesIn, slopesOut;

        public EaseCurve(JsonValue json)
        {
            string kind = json["kind"].Text;
            easesIn = kind.StartsWith("in_", StringComparison.Ordinal);
            easesOut = kind.Contains("out_");
            json["kind"].Require(Enum.TryParse(kind.Replace("in_", "").Replace("out_", "").Replace("_", ""), true, out form), "there is no such curve");
            // Penner widens these two, so that half an ease overshoots as far, and swings about as fast, as a whole one.
            overshoot = json["overshoot"].Number * (easesIn && easesOut ? 1.525 : 1);
            period = json["period"].Positive * (easesIn && easesOut ? 1.5 : 1);
            exponent = json["exponent"].Positive;
            amplitude = json["amplitude"].Positive;
            damping = json["damping"].Number;
            cycles = json["cycles"].Number;
            x1 = json["bezier"]["x1"].Number;
            y1 = json["bezier"]["y1"].Number;
            x2 = json["bezier"]["x2"].Number;
            y2 = json["bezier"]["y2"].Number;
            times = json["keys"].Map(key => key["t"].Number);
            values = json["keys"].Map(key => key["value"].Number);
            slopesIn = json["keys"].Map(key => key["in_slope"].Number);
            slopesOut = json["keys"].Map(key => key["out_slope"].Number);
            json.Require(form != Form.Keys || (times.Length > 1 && times[0] == 0 && times[times.Length - 1] == 1), "its keys must go from 0 to 1");
        }

        public double At(double t)
        {
            if (!(t > 0)) return 0;
            if (form == Form.ClassicExpo) return 1 - Math.Pow(2, -8 * Math.Min(t, 1));
            if (t >= 1) return 1;
            if (easesIn && easesOut) return t < 0.5 ? 0.5 * In(2 * t) : 1 - 0.5 * In(2 - 2 * t);
            return easesOut ? 1 - In(1 - t) : In(t);
        }

        /// <summary>Up by the curve, and down by its mirror.</summary>
        internal double Arch(double t) => At(1 - Math.Abs(2 * t - 1));

        /// <summary>An arch above zero, and then one below.</summary>
        internal double Wave(double t) => t < 0.5 ? Arch(2 * t) : -Arch(2 * t - 1);

        double In(double t)
        {
            switch (form)
            {
                case Form.Sine: return 1 - Math.Cos(Math.PI / 2 * t);
                case Form.Quad: return t * t;
                case Form.Cubic: return t * t * t;
                case Form.Quart: return t * t * t * t;
                case Form.Quint: return t * t * t * t * t;
                case Form.Expo: return (Math.Pow(2, exponent * t) - 1) / (Math.Pow(2, exponent) - 1);
                case Form.Circ: return 1 - Math.Sqrt(1 - t * t);
                case Form.Back: return t * t * (t + overshoot * (t - 1));
                // What has not died away at the far end is taken out evenly.
                case Form.Elastic: return Swing(1 - t) - (1 - t) * Swing(1);
                // Four arcs of one fall, each half as long as the last, in elevenths of the time.
                case Form.Bounce: return Math.Max(Math.Max(Arc(t, 0, 4), Arc(t, 6, 2)), Math.Max(Arc(t, 9, 1), Arc(t, 10.5, 0.5)));
                case Form.CubicBezier: return Bezier(t);
                case Form.Spring: return 1 - SpringGap(t) + SpringGap(1) * t * t * (3 - 2 * t);
                case Form.Keys: return Keyed(t);
                case Form.ClassicHop: return Math.Pow(t, 1.5);
                default: return t;
            }
        }

        double Swing(double left) => amplitude * Math.Pow(2, -exponent * left) * Math.Sin(2 * Math.PI * left / period + Math.Asin(1 / amplitude));

        static double Arc(double t, double top, double half) => Math.Max((half * half - Math.Pow(11 * (1 - t) - top, 2)) / 16, 0);

        static double Along(double first, double second, double u) => 3 * u * (1 - u) * ((1 - u) * first + u * second) + u * u * u;

        double Bezier(double t)
        {
            double low = 0, high = 1;
            for (int round = 0; round < 40; round++)
            {
                double middle = 0.5 * (low + high);
                if (Along(x1, x2, middle) < t) low = middle;
                else high = middle;
            }
            return Along(y1, y2, 0.5 * (low + high));
        }

        double SpringGap(double t)
        {
            double angle = 2 * Math.PI * cycles * t, root = Math.Sqrt(Math.Abs(1 - damping * damping)), slow = damping - root, fast = damping + root;
            if (root < 1e-4) return Math.Exp(-angle) * (1 + angle);
            if (damping < 1) return Math.Exp(-damping * angle) * (Math.Cos(root * angle) + damping / root * Math.Sin(root * angle));
            return (fast * Math.Exp(-slow * angle) - slow * Math.Exp(-fast * angle)) / (2 * root);
        }

        double Keyed(double t)
        {
            var keys = new Between(times, t);
            double u = keys.Share, span = times[keys.Above] - times[keys.Below], rise = values[keys.Above] - values[keys.Below];
            double bend = (1 - u) * (slopesOut[keys.Below] * span - rise) - u * (slopesIn[keys.Above] * span - rise);
            return values[keys.Below] + u * (rise + (1 - u) * bend);
        }
    }
}
