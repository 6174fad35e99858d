using System;
using System.Linq;

namespace Animtune
{
    public sealed class BlendspaceOutput
    {
        /// <summary>Where the character stands on each of the preset's axes, after smoothing.</summary>
        public float[] Axes = { };

        /// <summary>One for each of the controller's Poses. They sum to 1, whatever the boost.</summary>
        public float[] Weights = { };

        /// <summary>How far the boost pose has taken over. It is BoostProgress, eased.</summary>
        public float Boost, BoostProgress;

        /// <summary>One weight for each of the preset's fidgets, and how long the present one-shot has played.</summary>
        public float[] Fidgets = { };
        public float FidgetTime;

        /// <summary>How far through their shared cycle the poses' clips are, in [0, 1).</summary>
        public float Phase;

        /// <summary>Since the first step.</summary>
        public double Seconds;
    }

    /// <summary>From inputs to pose weights, a boost and fidgets.</summary>
    public sealed class BlendspaceController : IController
    {
        sealed class Settings
        {
            public readonly BlendLayout Layout;
            public readonly FidgetSettings Fidgets;

            /// <summary>Each pose's clip length, or zero.</summary>
            public readonly float[] ClipSeconds;
            public readonly bool HasClips;

            /// <summary>For each axis, the one whose rate drives it. An index is -1 for none.</summary>
            public readonly int[] RateOf;
            public readonly int BoostAxis, TurnAxis;
            public readonly double Threshold, Hysteresis;
            public readonly float BoostSeconds, TurnLimit;

            public Settings(JsonValue json)
            {
                Layout = new BlendLayout(json);
                Fidgets = new FidgetSettings(json["fidgets"]);
                ClipSeconds = Array.ConvertAll(Layout.Poses, pose => pose["clip"].Text.Length == 0 ? 0 : pose["clip_seconds"].Float);
                for (int pose = 0; pose < ClipSeconds.Length; pose++)
                    if (Layout.Sources[pose] != null)
                        ClipSeconds[pose] = Layout.Sources[pose].Select(source => ClipSeconds[source]).FirstOrDefault(seconds => seconds > 0);
                HasClips = ClipSeconds.Any(seconds => seconds > 0);
                RateOf = Array.ConvertAll(Layout.Axes, axis => Layout.Axis(axis.RateOf));
                BoostAxis = Layout.Axis(json["boost"]["axis"].Text);
                Threshold = json["boost"]["threshold"].Number;
                Hysteresis = json["boost"]["hysteresis"].Number;
                BoostSeconds = json["boost"]["seconds"].Float;
                TurnAxis = Layout.Axis(json["fidgets"]["turn_axis"].Text);
                TurnLimit = json["fidgets"]["turn_limit"].Float;
            }
        }

        public readonly BlendspaceOutput Output = new BlendspaceOutput();
        readonly Ticker ticker = new Ticker();
        readonly FidgetScheduler scheduler = new FidgetScheduler();
        readonly float[] end = new float[BlendLayout.MostAxes], before = new float[BlendLayout.MostAxes], after = new float[BlendLayout.MostAxes];
        Settings settings;

        // By axis: the last input, the value at the last tick, and what a rate axis heads for.
        float[] input, ticked, goals;
        bool hasStarted, isBoosting;
        float cyclesPerSecond;
        double cycles;

        public BlendspaceController(Preset preset)
        {
            Retune(preset);
        }

        /// <summary>The authored poses, then the derived ones.</summary>
        public string[] Poses { get; private set; }

        BlendAxis[] Axes => settings.Layout.Axes;

        public void Retune(Preset preset)
        {
            Settings old = settings, next = new Settings(preset.Section("blendspace"));
            Poses = Array.ConvertAll(next.Layout.Poses, pose => pose["name"].Text);
            settings = next;
            // An axis keeps its state by its name.
            Func<float[], float[]> carry = place => Array.ConvertAll(Axes, axis =>
                old != null && old.Layout.Axis(axis.Name) >= 0 ? axis.Clamp(place[old.Layout.Axis(axis.Name)]) : axis.Home);
            Output.Axes = carry(Output.Axes);
            input = carry(input);
            ticked = carry(ticked);
            goals = carry(goals);
            scheduler.Retune(next.Fidgets);
            Output.Weights = new float[Poses.Length];
            Output.Fidgets = new float[next.Fidgets.List.Length];
            Refresh();
        }

        /// <summary>There is one value for each of InputNames. Those that are missing are zero.</summary>
        public BlendspaceOutput Step(float[] values, float dt)
        {
            for (int axis = 0, slot = 0; axis < Axes.Length; axis++)
                end[axis] = !Axes[axis].IsInput ? Axes[axis].Home : slot < values.Length ? values[slot++] : 0;
            return StepToEnd(dt);
        }

        BlendspaceOutput StepToEnd(float dt)
        {
            if (!Ticker.Accepts(dt)) return Output;
            foreach (float value in end)
                if (!Maths.IsFinite(value)) return Output;
            if (!hasStarted) Start();
            if (dt == 0) Flow(end, end, 0);
            input.CopyTo(before, 0);
            for (ticker.Begin(dt); ticker.Next();)
            {
                for (int axis = 0; axis < Axes.Length; axis++)
                    after[axis] = (float)(input[axis] * (float)(1 - ticker.End)) + (float)(end[axis] * ticker.End);
                Flow(before, after, ticker.Seconds);
                if (ticker.EndsOnTick) Tick();
                after.CopyTo(before, 0);
            }
            Array.Copy(end, input, input.Length);
            Refresh();
            return Output;
        }

        // The first input is where the character already is.
        void Start()
        {
            hasStarted = true;
            Array.Copy(end, input, input.Length);
            for (int axis = 0; axis < Axes.Length; axis++)
                if (Axes[axis].IsInput) Output.Axes[axis] = Axes[axis].Clamp(end[axis]);
            Output.Axes.CopyTo(ticked, 0);
            ChooseStates();
            Output.BoostProgress = Maths.One(isBoosting);
        }

        void Flow(float[] from, float[] to, float dt)
        {
            for (int index = 0; index < Axes.Length; index++)
            {
                BlendAxis axis = Axes[index];
                float value = Output.Axes[index], goal = goals[index];
                Output.Axes[index] = axis.Clamp(axis.IsInput
                    ? Maths.DecayAlong(value, axis.Clamp(from[index]), axis.Clamp(to[index]), axis.HalfLife, dt)
                    : Maths.Decay(value, goal, goal * (goal - value) > 0 ? axis.RiseHalfLife : axis.FallHalfLife, dt));
            }
            float step = settings.BoostSeconds > 0 ? (float)(dt / settings.BoostSeconds) : 1;
            Output.BoostProgress = Maths.Clamp(Output.BoostProgress + (isBoosting ? step : -step), 0, 1);
            cycles = Maths.Fract(cycles + (float)(cyclesPerSecond * dt));
            Output.Seconds += dt;
            scheduler.Advance(dt);
        }

        void Tick()
        {
            for (int axis = 0; axis < Axes.Length; axis++)
            {
                int source = settings.RateOf[axis];
                if (source >= 0) goals[axis] = Axes[axis].Clamp((float)(Axes[axis].Gain * Ticker.PerSecond) * (float)(Output.Axes[source] - ticked[source]));
            }
            Output.Axes.CopyTo(ticked, 0);
            ChooseStates();
            scheduler.Tick(settings.TurnAxis < 0 || Math.Abs(Output.Axes[settings.TurnAxis]) <= settings.TurnLimit, isBoosting);
        }

        // Sets the boost, and the clips' pace: one cycle takes their weighted mean length.
        void ChooseStates()
        {
            isBoosting = settings.BoostAxis >= 0 && Output.Axes[settings.BoostAxis] >= (float)(settings.Threshold - (isBoosting ? settings.Hysteresis : 0));
            if (!settings.HasClips) return;
            settings.Layout.Weigh(Output.Axes, Output.Weights);
            float weight = 0, seconds = 0;
            for (int pose = 0; pose < Poses.Length; pose++)
            {
                if (settings.ClipSeconds[pose] > 0) weight += Output.Weights[pose];
                seconds += Output.Weights[pose] * settings.ClipSeconds[pose];
            }
            cyclesPerSecond = seconds > 1e-9f ? weight / seconds : 0;
        }

        void Refresh()
        {
            settings.Layout.Weigh(Output.Axes, Output.Weights);
            Output.Boost = Maths.Smoothstep(Output.BoostProgress);
            scheduler.Write(Output.Boost, Output.Fidgets);
            Output.FidgetTime = scheduler.Time;
            Output.Phase = Maths.PhaseOf(cycles);
        }

        public string[] InputNames => Axes.Where(axis => axis.IsInput).Select(axis => axis.Name).ToArray();

        public string[] OutputNames => Axes.Select(axis => (axis.IsInput ? "smoothed." : "") + axis.Name).Concat(new[] { "boost" })
            .Concat(Poses.Select(pose => "weight." + pose)).Concat(settings.Fidgets.List.Select(fidget => "fidget." + fidget.Name))
            .Concat(new[] { "fidget_time", "phase" }).ToArray();

        public void StepCells(float[] cells, float dt)
        {
            for (int axis = 0, slot = 0; axis < Axes.Length; axis++)
                end[axis] = Axes[axis].IsInput ? Maths.Cell(cells, slot++, Axes[axis].Home) : Axes[axis].Home;
            StepToEnd(dt);
        }

        public void WriteOutput(float[] values)
        {
            int at = 0;
            foreach (float axis in Output.Axes) values[at++] = axis;
            values[at++] = Output.Boost;
            foreach (float weight in Output.Weights) values[at++] = weight;
            foreach (float weight in Output.Fidgets) values[at++] = weight;
            values[at++] = Output.FidgetTime;
            values[at] = Output.Phase;
        }
    }
}
