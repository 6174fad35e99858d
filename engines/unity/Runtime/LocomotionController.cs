using System;
using System.Linq;

namespace Animtune
{
    public sealed class LocomotionOutput
    {
        /// <summary>How fast to play the moving clip, in the preset's rate unit, and as a multiplier.</summary>
        public float AnimSpeed, PlaybackRate;

        /// <summary>How far through their cycles the moving clips and the idle clip are, in [0, 1).</summary>
        public float Phase, IdlePhase;

        /// <summary>How fast Phase grows.</summary>
        public float CyclesPerSecond;

        /// <summary>One for each of the controller's Clips. They sum to 1.</summary>
        public float[] Weights = { };

        /// <summary>For a gait set: the time to show of each of those clips, in seconds.</summary>
        public float[] Times = { };

        /// <summary>For a gait set: how far to raise the character, in metres, so that its feet do not sink.</summary>
        public float Lift;

        /// <summary>For a gait set: whether each of the controller's Feet landed in this step, and how often it has.</summary>
        public bool[] Landed = { };
        public int[] Footfalls = { };
    }

    /// <summary>From a velocity to an animation speed, a phase and clip weights.</summary>
    public sealed class LocomotionController : IController
    {
        public readonly LocomotionOutput Output = new LocomotionOutput();
        internal LocomotionSettings Settings;
        readonly Ticker ticker = new Ticker();
        bool hasStarted;
        double speed, cycles, idleCycles, gaitCycles;
        int segment = -1;
        float smoothedSpeed;

        /// <summary>For each foot, the cycle in which it last landed.</summary>
        double?[] landedIn = { };

        public LocomotionController(Preset preset)
        {
            Retune(preset);
        }

        /// <summary>The idle clip first, then each moving clip.</summary>
        public string[] Clips => Settings.Clips;
        public string[] Feet => Settings.Feet;

        /// <summary>
        /// The input for a velocity in metres a second. The scale is the character's size against the one that was tuned:
        /// at twice the size, each step covers twice the ground.
        /// </summary>
        public float SpeedFor(float metresPerSecond, float scale = 1) => (float)(metresPerSecond / Math.Abs(scale) / Settings.MetresPerSecond);

        public void Retune(Preset preset)
        {
            LocomotionSettings old = Settings, next = new LocomotionSettings(preset.Section("locomotion"));
            Output.Weights = Array.ConvertAll(next.Clips, name =>
                old != null && old.Clips.Contains(name) ? Output.Weights[Array.IndexOf(old.Clips, name)] : 0);
            if (old != null && !old.HasGaits && next.HasGaits) TakeOverFromLine(old, next);
            if (old != null && old.HasGaits && !next.HasGaits) TakeOverFromGaits(old, next);
            Settings = next;
            Array.Resize(ref Output.Times, next.HasGaits ? next.Clips.Length : 0);
            Array.Resize(ref Output.Landed, next.Feet.Length);
            Array.Resize(ref Output.Footfalls, next.Feet.Length);
            Array.Resize(ref landedIn, next.Feet.Length);
            segment = next.Choose(segment, Math.Abs(speed));
            // The weight of a clip that is gone goes to the one that now plays.
            Fade(1, 0);
            Refresh();
        }

        // The speed is kept, and a clip that both play goes on from the same time.
        void TakeOverFromLine(LocomotionSettings line, LocomotionSettings set)
        {
            int clip = line.ClipOf(segment), gait = Array.IndexOf(set.Clips, line.Clips[clip]) - 1;
            smoothedSpeed = Size(speed);
            gaitCycles = gait >= 0 ? set.Gaits[gait].CyclesAt(Output.Phase * line.Seconds[clip]) : Output.Phase;
        }

        void TakeOverFromGaits(LocomotionSettings set, LocomotionSettings line)
        {
            segment = line.Choose(-1, Math.Abs(speed));
            int clip = line.ClipOf(segment), shown = Array.IndexOf(set.Clips, line.Clips[clip]);
            cycles = shown >= 0 ? Maths.Fract(Output.Times[shown] / line.Seconds[clip]) : Output.Phase;
        }

        /// <summary>The velocity is in the preset's speed unit, and its sign is ignored.</summary>
        public LocomotionOutput Step(float velocity, float dt)
        {
            if (!Maths.IsFinite(velocity) || !Ticker.Accepts(dt)) return Output;
            double start = hasStarted ? speed : velocity;
            speed = velocity;
            ticker.Begin(dt);
            if (Settings.HasGaits) StepGaits(start, dt);
            else StepLine(start, dt);
            hasStarted = true;
            Refresh();
            return Output;
        }

        void StepLine(double start, float dt)
        {
            if (!hasStarted || dt == 0)
            {
                segment = Settings.Choose(segment, Math.Abs(speed));
                Fade(hasStarted ? Settings.FadeHalfLife : 0, 0);
            }
            for (double before = Math.Abs(start); ticker.Next();)
            {
                double after = Math.Abs(start + (speed - start) * ticker.End);
                double playback = Settings.Rate(segment, Maths.Midpoint(before, after)) / Settings.NormalRate;
                cycles = Maths.Fract(cycles + ticker.Seconds * playback / Settings.Seconds[Settings.ClipOf(segment)]);
                idleCycles = Maths.Fract(idleCycles + ticker.Seconds / Settings.Seconds[0]);
                Fade(Settings.FadeHalfLife, ticker.Seconds);
                if (ticker.EndsOnTick) segment = Settings.Choose(segment, after);
                before = after;
            }
        }

        static float Size(double velocity) => Math.Min((float)Math.Abs(velocity), Maths.Huge);

        // A set follows a smoothed speed, so that a jump in the input is no jump in the pose.
        void StepGaits(double start, float dt)
        {
            if (!hasStarted || Settings.FadeHalfLife == 0) smoothedSpeed = Size(dt == 0 ? speed : start);
            Array.Clear(Output.Landed, 0, Output.Landed.Length);
            for (float before = Size(start); ticker.Next();)
            {
                float after = Size(start + (speed - start) * ticker.End);
                float next = Math.Max(Maths.DecayAlong(smoothedSpeed, before, after, Settings.FadeHalfLife, ticker.Seconds), 0);
                double middle = (float)Maths.Midpoint(smoothedSpeed, next);
                var rows = new Between(Settings.Speeds, middle);
                gaitCycles += ticker.Seconds * Settings.GaitRate(middle) / Settings.CycleSeconds(rows);
                idleCycles = Maths.Fract(idleCycles + ticker.Seconds / Settings.Seconds[0]);
                for (int foot = 0; foot < landedIn.Length; foot++)
                {
                    double cycle = Math.Floor(gaitCycles - Settings.Footfall(rows, foot));
                    if (cycle > landedIn[foot])
                    {
                        Output.Landed[foot] = true;
                        Output.Footfalls[foot]++;
                    }
                    landedIn[foot] = Math.Max(landedIn[foot] ?? cycle, cycle);
                }
                smoothedSpeed = next;
                before = after;
            }
        }

        void Fade(float halfLife, float dt)
        {
            int active = Settings.ClipOf(segment);
            float others = 0;
            for (int clip = 0; clip < Output.Weights.Length; clip++)
            {
                if (clip == active) continue;
                float faded = Maths.Decay(Output.Weights[clip], 0, halfLife, dt);
                Output.Weights[clip] = faded < 1e-6f ? 0 : faded;
                others += Output.Weights[clip];
            }
            Output.Weights[active] = Math.Max(1 - others, 0);
        }

        // The rate follows the input at once, and does not wait for the next tick.
        void Refresh()
        {
            double rate, cycleSeconds;
            if (Settings.HasGaits)
            {
                var rows = new Between(Settings.Speeds, smoothedSpeed);
                for (int clip = 0; clip < Clips.Length; clip++)
                {
                    Output.Weights[clip] = (float)rows.Of(Settings.Weights[clip]);
                    Output.Times[clip] = (float)(clip == 0 ? idleCycles * Settings.Seconds[0] : Settings.Gaits[clip - 1].TimeAfter(gaitCycles));
                }
                Output.Lift = (float)rows.Of(Settings.Lifts);
                rate = Settings.GaitRate(smoothedSpeed) * Settings.NormalRate;
                cycleSeconds = Settings.CycleSeconds(rows);
            }
            else
            {
                int now = Settings.Choose(segment, Math.Abs(speed));
                Output.Lift = 0;
                rate = Settings.Rate(now, Math.Abs(speed));
                cycleSeconds = Settings.Seconds[Settings.ClipOf(now)];
            }
            Output.AnimSpeed = (float)rate;
            Output.PlaybackRate = (float)(rate / Settings.NormalRate);
            Output.CyclesPerSecond = (float)(rate / Settings.NormalRate / cycleSeconds);
            Output.Phase = Maths.PhaseOf(Settings.HasGaits ? gaitCycles : cycles);
            Output.IdlePhase = Maths.PhaseOf(idleCycles);
        }

        public string[] InputNames => new[] { "speed" };

        public string[] OutputNames
        {
            get
            {
                var names = new[] { "anim_speed", "phase" }.Concat(Clips.Select(clip => "weight." + clip)).Concat(new[] { "playback_rate", "idle_phase" });
                var ofGaits = Clips.Select(clip => "time." + clip).Concat(Feet.Select(foot => "footfalls." + foot)).Concat(new[] { "lift" });
                return (Settings.HasGaits ? names.Concat(ofGaits) : names).ToArray();
            }
        }

        public void StepCells(float[] cells, float dt) => Step(Maths.Cell(cells, 0), dt);

        public void WriteOutput(float[] values)
        {
            int at = 0;
            values[at++] = Output.AnimSpeed;
            values[at++] = Output.Phase;
            foreach (float weight in Output.Weights) values[at++] = weight;
            values[at++] = Output.PlaybackRate;
            values[at++] = Output.IdlePhase;
            foreach (float time in Output.Times) values[at++] = time;
            foreach (int count in Output.Footfalls) values[at++] = count;
            if (Settings.HasGaits) values[at] = Output.Lift;
        }
    }
}
