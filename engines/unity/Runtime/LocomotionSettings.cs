using System;
using System.Collections.Generic;
using System.Linq;

namespace Animtune
{
    /// <summary>A locomotion section, ready to play: a line of segments, or a set of gaits with its table.</summary>
    internal sealed class LocomotionSettings
    {
        public sealed class Segment
        {
            public double From, To, Slope, Intercept;
            public int Clip;

            /// <summary>Where it gives way to the next segment, and by how much that must be passed.</summary>
            public double Border, Margin;

            public double At(double speed) => Slope * speed + Intercept;
        }

        public sealed class Gait
        {
            public double Speed, CycleSeconds, LoopStart, LoopSeconds, Offset;
            public double[] Footfalls;

            public double CyclesInLoop => Math.Max(Maths.Round(LoopSeconds / CycleSeconds), 1);

            public double TimeAfter(double cycles) => LoopStart + (Offset + Maths.Fract(cycles / CyclesInLoop) * LoopSeconds) % LoopSeconds;

            /// <summary>The first count of cycles after which the clip is at a time.</summary>
            public double CyclesAt(double time)
            {
                double loops = (time - LoopStart - Offset) / LoopSeconds;
                return (loops - Math.Floor(loops)) * CyclesInLoop;
            }
        }

        public readonly bool HasGaits;
        public readonly double MetresPerSecond, NormalRate, StopSpeed;
        public readonly float FadeHalfLife;

        /// <summary>The idle clip, then each moving clip once, and their lengths.</summary>
        public readonly string[] Clips;
        public readonly double[] Seconds;
        public readonly Segment[] Segments = { };
        public readonly Gait[] Gaits = { };
        public readonly string[] Feet = { };

        /// <summary>A gait set's table by column. There is a column of weights for each clip.</summary>
        public readonly double[] Speeds, Lifts;
        public readonly double[][] Weights;
        readonly double[] rates;
        readonly double minRate, maxRate;
        readonly bool clamps;

        public LocomotionSettings(JsonValue json)
        {
            string speedUnit = json["speed_unit"].Text, rateUnit = json["rate_unit"].Text;
            HasGaits = json["kind"].Text == "gaits";
            MetresPerSecond = speedUnit == "m/s" ? 1 : speedUnit == "cm/s" ? 0.01 : json["metres_per_unit"].Positive;
            NormalRate = rateUnit == "multiplier" ? 1 : rateUnit == "percent" ? 100 : json["clip_fps"].Positive;
            StopSpeed = json["stop_speed"].Number;
            FadeHalfLife = json["fade_half_life"].Float;
            clamps = json["outside"].Text == "clamp";
            var clips = new List<string> { Or(json["idle_clip"].Text, "idle") };
            if (HasGaits)
            {
                JsonValue table = json["table"];
                Feet = json["feet"].Map(foot => foot.Text);
                Gaits = json["gaits"].Map(ReadGait);
                json.Require(Gaits.Length > 0 && table.Items.Length > 0, "the set has no gaits, or no table");
                clips.AddRange(json["gaits"].Map(gait => gait["clip"].Text));
                foreach (JsonValue row in table.Items) row.Require(row["weights"].Items.Length == clips.Count, "it needs a weight for each clip");
                Speeds = table.Map(row => row["speed"].Number);
                Lifts = table.Map(row => row["lift"].Number);
                Weights = clips.Select((name, clip) => table.Map(row => row["weights"].Items[clip].Number)).ToArray();
                rates = table.Map(row => row["playback_rate"].Number);
                minRate = json["min_playback_rate"].Number;
                maxRate = json["max_playback_rate"].Number;
            }
            else
            {
                Segments = ReadSegments(json, clips);
            }
            Clips = clips.ToArray();
            Seconds = Array.ConvertAll(Clips, name => json["clips"].Items
                .Where(clip => clip["name"].Text == name).Select(clip => clip["duration"].Number)
                .Where(seconds => seconds > 1e-6).DefaultIfEmpty(1).First());
        }

        static string Or(string name, string fallback) => name.Length == 0 ? fallback : name;

        Gait ReadGait(JsonValue json)
        {
            json.Require(json["footfalls"].Items.Length == Feet.Length, "it needs a footfall for each foot");
            return new Gait
            {
                Speed = json["speed"].Number,
                CycleSeconds = json["cycle_seconds"].Positive,
                LoopStart = json["loop_start"].Number,
                LoopSeconds = json["loop_seconds"].Positive,
                Offset = json["offset"].Number,
                Footfalls = json["footfalls"].Map(phase => phase.Number),
            };
        }

        static Segment[] ReadSegments(JsonValue json, List<string> clips)
        {
            Segment[] segments = json["segments"].Map(own =>
            {
                string clip = Or(own["clip"].Text, Or(json["clip"].Text, "move"));
                if (!clips.Contains(clip)) clips.Add(clip);
                return new Segment
                {
                    From = own["from"].Number,
                    To = own["to"].Number,
                    Slope = own["slope"].Number,
                    Intercept = own["intercept"].Number,
                    Clip = clips.IndexOf(clip),
                };
            });
            json["segments"].Require(segments.Length > 0, "there is no line");
            for (int index = 1; index < segments.Length; index++)
            {
                Segment lower = segments[index - 1], upper = segments[index];
                lower.Border = Maths.Midpoint(lower.To, upper.From);
                double below = lower.At(lower.Border), above = upper.At(lower.Border);
                bool jumps = lower.Clip != upper.Clip || Math.Abs(below - above) > 1e-4 * Math.Max(Math.Abs(below), Math.Abs(above));
                lower.Margin = jumps ? json["hysteresis"].Number / 2 : 0;
            }
            return segments;
        }

        /// <summary>The segment for a speed, for a character that was in one. Idling is -1.</summary>
        public int Choose(int present, double speed)
        {
            if ((float)speed < (float)StopSpeed || speed == 0) return -1;
            int last = Math.Max(Segments.Length - 1, 0), index = Math.Min(Math.Max(present, 0), last);
            if (present < 0)
            {
                while (index < last && (float)Segments[index].Border <= (float)speed) index++;
                return index;
            }
            while (index < last && speed >= Segments[index].Border + Segments[index].Margin) index++;
            while (index > 0 && speed < Segments[index - 1].Border - Segments[index - 1].Margin) index--;
            return index;
        }

        public int ClipOf(int segment) => segment >= 0 && segment < Segments.Length ? Segments[segment].Clip : 0;

        /// <summary>A line's animation speed, in the preset's unit.</summary>
        public double Rate(int segment, double speed)
        {
            if (segment < 0) return 0;
            speed = clamps ? Maths.Clamp(speed, Segments[0].From, Segments[Segments.Length - 1].To) : Math.Min(speed, Maths.Huge);
            return Math.Max(Segments[segment].At(speed), 0);
        }

        /// <summary>A gait set's playback rate.</summary>
        public double GaitRate(double speed) =>
            speed < StopSpeed || speed == 0 ? 0 : Maths.Clamp(new Between(Speeds, speed).Of(rates), minRate, maxRate);

        /// <summary>The blend's own cycle at a place in the table, in seconds.</summary>
        public double CycleSeconds(Between rows) => Mean(rows, -1);

        /// <summary>The phase at which a foot lands there.</summary>
        public double Footfall(Between rows, int foot) => Gaits[0].Footfalls[foot] + Mean(rows, foot);

        double Mean(Between rows, int foot)
        {
            double sum = 0, total = 0;
            for (int gait = 0; gait < Gaits.Length; gait++)
            {
                double weight = rows.Of(Weights[gait + 1]);
                sum += weight * Own(Gaits[gait], foot);
                total += weight;
            }
            return total > 1e-9 ? sum / total : Own(Gaits[0], foot);
        }

        double Own(Gait gait, int foot) =>
            foot < 0 ? gait.CycleSeconds : Maths.ShortWay(360 * Gaits[0].Footfalls[foot], 360 * gait.Footfalls[foot]) / 360;
    }
}
