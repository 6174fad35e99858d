using System;
using System.Linq;

namespace Animtune
{
    /// <summary>A tile is a point on the board, from its centre. Its Y is ignored.</summary>
    public struct EasingInput
    {
        /// <summary>The pointer's tile, and whether it is highlighted.</summary>
        public Vec3 CursorTarget;
        public bool IsHighlighted;

        /// <summary>The tile of a piece that is picked now, which becomes the one that hops, and its turn from +Z in degrees.</summary>
        public Vec3? Select;
        public float SelectYaw;

        /// <summary>The tile that the piece sets off for now.</summary>
        public Vec3? MoveTo;
    }

    public sealed class EasingOutput
    {
        /// <summary>The piece faces +Z, and the camera looks along its -Z.</summary>
        public MotionState Cursor, Highlight, Hop, Camera;

        /// <summary>The named motions, in the preset's order.</summary>
        public MotionState[] Motions;

        /// <summary>Whose turn it is, 0 or 1. It passes as the piece lands.</summary>
        public int Side;
    }

    /// <summary>A board game's motions, and named tweens.</summary>
    public sealed class EasingController : IController
    {
        sealed class Settings
        {
            public readonly float FollowSpeed, ScaleSpeed, HighlightedScale;
            public readonly bool IsClassic, Swings;
            public readonly double Delay, Distance, Height;
            public readonly Timing Swing;

            public Settings(JsonValue cursor, JsonValue camera)
            {
                FollowSpeed = (float)cursor["follow_speed"].Positive;
                ScaleSpeed = (float)cursor["scale_speed"].Positive;
                HighlightedScale = cursor["highlighted_scale"].Float;
                IsClassic = cursor["classic"].Flag;
                Swings = camera["swings"].Flag;
                Delay = camera["delay"].Number;
                Distance = camera["distance"].Number;
                Height = camera["height"].Number;
                Swing = new Timing(camera["swing"], camera["seconds"]);
            }
        }

        public readonly EasingOutput Output = new EasingOutput();
        Settings settings;
        Highlight highlight;
        Vec3 cursor, cursorTarget;
        float cursorScale = 1;

        // Degrees about Y, in X. At 0 the camera is at +Z.
        Glide cameraYaw = Glide.AtRest(Vec3D.Zero);

        public EasingController(Preset preset)
        {
            Retune(preset);
        }

        public Hop Hop { get; private set; }

        /// <summary>The named motions, which Step advances. Retune makes new ones.</summary>
        public MotionTween[] Motions { get; private set; } = { };

        /// <summary>A named motion, or null.</summary>
        public MotionTween Motion(string name)
        {
            foreach (MotionTween motion in Motions)
                if (motion.Name == name) return motion;
            return null;
        }

        public void Retune(Preset preset)
        {
            JsonValue json = preset.Section("easing");
            var nextSettings = new Settings(json["cursor"], json["camera"]);
            var nextHighlight = new Highlight(preset, highlight);
            var nextHop = new Hop(preset, Hop);
            Motions = json["motions"].Map(motion => new MotionTween(preset, motion["name"].Text, Motion(motion["name"].Text)));
            settings = nextSettings;
            highlight = nextHighlight;
            Hop = nextHop;
            Output.Motions = new MotionState[Motions.Length];
            Refresh();
        }

        public EasingOutput Step(EasingInput input, float dt)
        {
            if (!(input.CursorTarget.IsUsable && (input.Select ?? Vec3.Zero).IsUsable && (input.MoveTo ?? Vec3.Zero).IsUsable
                && Maths.IsUsable(input.SelectYaw) && Ticker.Accepts(dt))) return Output;
            MoveCursor(new Vec3(input.CursorTarget.X, 0, input.CursorTarget.Z), input.IsHighlighted ? settings.HighlightedScale : 1, (float)Ticker.Lasting(dt));
            highlight.Step(input.IsHighlighted, dt);
            AdvanceMove(Ticker.Lasting(dt));
            foreach (MotionTween motion in Motions) motion.Step(dt);
            if (input.Select != null) Hop.Place(input.Select.Value, input.SelectYaw);
            if (input.MoveTo != null) Hop.MoveTo(input.MoveTo.Value);
            // A hop of no length lands at once.
            AdvanceMove(0);
            Refresh();
            return Output;
        }

        void MoveCursor(Vec3 target, float scale, float dt)
        {
            if (settings.IsClassic || dt == 0)
            {
                cursor = cursor.Lerp(target, Math.Min(dt * settings.FollowSpeed, 1));
                cursorScale += (scale - cursorScale) * Math.Min(dt * settings.ScaleSpeed, 1);
            }
            else
            {
                float halfLife = (float)Maths.Ln2 / settings.FollowSpeed;
                cursor.X = Maths.DecayAlong(cursor.X, cursorTarget.X, target.X, halfLife, dt);
                cursor.Z = Maths.DecayAlong(cursor.Z, cursorTarget.Z, target.Z, halfLife, dt);
                cursorScale = Maths.Decay(cursorScale, scale, (float)Maths.Ln2 / settings.ScaleSpeed, dt);
            }
            cursorTarget = target;
        }

        // The camera's time counts from the very instant of the landing, and it always goes the same way round.
        void AdvanceMove(double dt)
        {
            double? landed = Hop.Advance(dt);
            double since = Math.Min(landed ?? 0, dt);
            cameraYaw.Advance(settings.Swing, dt - since);
            if (landed == null) return;
            Output.Side = 1 - Output.Side;
            if (settings.Swings && cameraYaw.To.X / 180 % 2 != Output.Side)
                cameraYaw.Retarget(settings.Swing, cameraYaw.To + new Vec3D(180, 0, 0), settings.Swing, settings.Delay);
            cameraYaw.Advance(settings.Swing, since);
        }

        void Refresh()
        {
            double yaw = cameraYaw.Value(settings.Swing).X, radians = yaw * Maths.RadiansPerDegree;
            Output.Camera = new MotionState(
                new Vec3D(settings.Distance * Math.Sin(radians), settings.Height, settings.Distance * Math.Cos(radians)),
                new Vec3D(-Math.Atan2(settings.Height, settings.Distance) * Maths.DegreesPerRadian, yaw, 0), Vec3D.One, cameraYaw.Progress(settings.Swing));
            Output.Cursor = new MotionState(cursor, Vec3D.Zero, Vec3D.One * cursorScale, 1);
            Output.Highlight = highlight.State;
            Output.Hop = Hop.State;
            for (int index = 0; index < Motions.Length; index++) Output.Motions[index] = Motions[index].State;
        }

        public string[] InputNames => new[] { "cursor_target_x", "cursor_target_z", "highlighted", "move_x", "move_z", "select_x", "select_z", "select_yaw" }
            .Concat(Motions.Select(motion => "play." + motion.Name)).ToArray();

        public string[] OutputNames => new[] { "cursor", "highlight", "hop", "camera" }.Concat(Motions.Select(motion => motion.Name))
            .SelectMany(name => new[] { ".position", ".rotation", ".scale" }.SelectMany(part => Vec3.Names(name + part)).Concat(new[] { name + ".progress" }))
            .Concat(new[] { "side" }).ToArray();

        static Vec3? Tile(float[] cells, int first) =>
            float.IsNaN(cells[first]) && float.IsNaN(cells[first + 1]) ? (Vec3?)null : new Vec3(Maths.Cell(cells, first), 0, Maths.Cell(cells, first + 1));

        public void StepCells(float[] cells, float dt)
        {
            Step(new EasingInput
            {
                CursorTarget = Tile(cells, 0) ?? Vec3.Zero,
                IsHighlighted = Maths.Cell(cells, 2) != 0,
                MoveTo = Tile(cells, 3),
                Select = Tile(cells, 5),
                SelectYaw = Maths.Cell(cells, 7),
            }, dt);
            for (int index = 0; index < Motions.Length; index++)
            {
                if (cells[8 + index] > 0) Motions[index].Play();
                if (cells[8 + index] < 0) Motions[index].Reverse();
            }
            Refresh();
        }

        public void WriteOutput(float[] values)
        {
            int at = 0;
            Output.Cursor.Write(values, ref at);
            Output.Highlight.Write(values, ref at);
            Output.Hop.Write(values, ref at);
            Output.Camera.Write(values, ref at);
            foreach (MotionState motion in Output.Motions) motion.Write(values, ref at);
            values[at] = Output.Side;
        }
    }
}
