using System;
using System.Linq;

namespace Animtune
{
    /// <summary>Points are in the world, in metres, and are moved onto the play plane.</summary>
    public struct AimInput
    {
        public Vec3 Target, Head;

        /// <summary>Where the character stands. It turns only for a target that is behind this as well as the head.</summary>
        public Vec3 Body;

        /// <summary>Along the plane, in metres a second, signed as Facing is.</summary>
        public float Speed;

        /// <summary>Whether a jump starts now.</summary>
        public bool Jump;

        public AimInput(Vec3 target, Vec3 head) : this()
        {
            Target = target;
            Head = Body = head;
        }
    }

    public sealed class AimOutput
    {
        /// <summary>The target's angle from straight up (0) to straight down (180), and the sweep's frame for it.</summary>
        public float Degrees, Frame;

        /// <summary>1 along the plane's forward axis, and -1 against it.</summary>
        public float Facing;

        /// <summary>Where a shot starts, and its unit direction, which passes through the target.</summary>
        public Vec3 Spawn, Direction;

        /// <summary>The body's turn about Y from +Z in degrees, and its jump's height in metres.</summary>
        public float Yaw, Height;

        /// <summary>How far through the moving clip, and through the last jump, the character is.</summary>
        public float Phase, JumpPhase;

        /// <summary>Of the idle, the moving and the jumping clip.</summary>
        public readonly float[] Weights = { 1, 0, 0 };

        /// <summary>Since the first step.</summary>
        public double Seconds;
    }

    /// <summary>From a target to a frame of the sweep, a facing, and a shot that cannot miss.</summary>
    public sealed class AimController : IController
    {
        const float TooNear = 1e-4f, Far = 100, StopSpeed = 0.05f;
        static readonly AimInput Usual = new AimInput(new Vec3(0, 1.6f, 10), new Vec3(0, 1.6f, 0));

        sealed class Settings
        {
            public readonly double ArcFrom, ArcTo, FirstFrame, LastFrame, Stride, JumpSeconds;
            public readonly float GunLength, PlaneOffset, PlaneYaw, FlipMargin, TurnHalfLife, FadeHalfLife, DeadZone, JumpHeight;
            public readonly bool IsReversed, IsCalibrated;
            public readonly double[] Angles, Frames;
            public readonly Vec3 Forward, Normal;

            public Settings(JsonValue json)
            {
                ArcFrom = json["arc_from"].Number;
                ArcTo = json["arc_to"].Number;
                FirstFrame = json["first_frame"].Number;
                LastFrame = json["last_frame"].Number;
                json.Require(ArcFrom < ArcTo && FirstFrame < LastFrame, "its arc or its range of frames is empty");
                Stride = json["stride"].Positive;
                JumpSeconds = json["jump_seconds"].Positive;
                GunLength = json["gun_length"].Float;
                PlaneOffset = json["plane_offset"].Float;
                PlaneYaw = json["plane_yaw"].Float;
                FlipMargin = json["flip_margin"].Float;
                TurnHalfLife = json["turn_half_life"].Float;
                FadeHalfLife = json["fade_half_life"].Float;
                DeadZone = json["dead_zone"].Float;
                JumpHeight = json["jump_height"].Float;
                IsReversed = json["reversed"].Flag;
                Angles = json["table"].Map(row => row["degrees"].Number);
                Frames = json["table"].Map(row => row["frame"].Number);
                IsCalibrated = json["mapping"].Text == "calibrated" && Angles.Length > 0;
                Forward = (Vec3)(Quat.FromDegrees(new Vec3D(0, PlaneYaw, 0)) * Vec3D.Axis(2));
                Normal = Vec3.Up.Cross(Forward);
            }
        }

        public readonly AimOutput Output = new AimOutput();
        readonly Ticker ticker = new Ticker();
        Settings settings;
        AimInput input = Usual;
        bool hasStarted, isMoving, isAirborne;

        // Turned goes from 0 when facing forward to 1 when facing back.
        float facing = 1, turned;
        double sinceJump = double.PositiveInfinity, cycles;

        public AimController(Preset preset)
        {
            Retune(preset);
        }

        /// <summary>The play plane's forward axis.</summary>
        public Vec3 Forward => settings.Forward;

        public void Retune(Preset preset)
        {
            settings = new Settings(preset.Section("aim"));
            Refresh();
        }

        /// <summary>Where a pointer's ray meets the play plane, or a far point that way. Null if it points straight away.</summary>
        public Vec3? TargetFromRay(Vec3 origin, Vec3 direction)
        {
            direction = direction.NormalizedOr(Vec3.Zero);
            Vec3 foot = OntoPlane(origin), along = direction - settings.Normal * direction.Dot(settings.Normal);
            float travel = (foot - origin).Dot(settings.Normal) / direction.Dot(settings.Normal);
            if (travel >= 0 && travel <= 100 * Far) return foot + along * travel;
            return along.Length > 0 ? foot + along.NormalizedOr(Vec3.Zero) * Far : (Vec3?)null;
        }

        /// <summary>The target for a stick. Null inside the dead zone, where the last target should be kept.</summary>
        public Vec3? TargetFromStick(Vec3 head, float forward, float up)
        {
            Vec3 push = Forward * forward + Vec3.Up * up;
            return push.Length > settings.DeadZone ? OntoPlane(head) + push.NormalizedOr(Vec3.Zero) * Far : (Vec3?)null;
        }

        public float FrameAt(float degrees)
        {
            double angle = Maths.Clamp(degrees, settings.ArcFrom, settings.ArcTo), first = settings.FirstFrame, last = settings.LastFrame;
            if (settings.IsCalibrated) return (float)Maths.Clamp(new Between(settings.Angles, angle).Of(settings.Frames), first, last);
            double share = (angle - settings.ArcFrom) / (settings.ArcTo - settings.ArcFrom);
            return (float)(first + (last - first) * (settings.IsReversed ? 1 - share : share));
        }

        public AimOutput Step(AimInput end, float dt)
        {
            if (!(end.Target.IsUsable && end.Head.IsUsable && end.Body.IsUsable && Maths.IsUsable(end.Speed) && Ticker.Accepts(dt))) return Output;
            AimInput start = hasStarted ? input : end;
            input = end;
            if (!hasStarted || dt == 0)
            {
                Tick(end, hasStarted ? settings.FlipMargin : 0);
                Ease(0, !hasStarted);
            }
            hasStarted = true;
            float speed = start.Speed;
            for (ticker.Begin(dt); ticker.Next();)
            {
                var now = new AimInput(start.Target.Lerp(end.Target, ticker.End), start.Head.Lerp(end.Head, ticker.End))
                {
                    Body = start.Body.Lerp(end.Body, ticker.End),
                    Speed = start.Speed + (float)((float)(end.Speed - start.Speed) * ticker.End),
                };
                cycles = Maths.Fract(cycles + (float)((float)Maths.Midpoint(speed, now.Speed) * facing * ticker.Seconds) / settings.Stride);
                sinceJump += ticker.Seconds;
                Output.Seconds += ticker.Seconds;
                Ease(ticker.Seconds, false);
                if (ticker.EndsOnTick) Tick(now, settings.FlipMargin);
                speed = now.Speed;
            }
            if (end.Jump && !isAirborne)
            {
                sinceJump = 0;
                isAirborne = true;
            }
            Refresh();
            return Output;
        }

        Vec3 OntoPlane(Vec3 point) => settings.Normal * settings.PlaneOffset + Forward * point.Dot(Forward) + Vec3.Up * point.Y;

        /// <summary>A vector in the plane: along it in X, and up in Y.</summary>
        Vec3 InPlane(Vec3 vector) => new Vec3(vector.Dot(Forward), vector.Y, 0);

        float ChooseFacing(AimInput now, float marginDegrees)
        {
            Vec3 sight = InPlane(now.Target - now.Head);
            bool isBehindHead = -facing * sight.X > Math.Max(sight.Length * Math.Sin(marginDegrees * Maths.RadiansPerDegree), TooNear);
            return isBehindHead && facing * (now.Target - now.Body).Dot(Forward) < 0 ? -facing : facing;
        }

        void Tick(AimInput now, float marginDegrees)
        {
            facing = ChooseFacing(now, marginDegrees);
            isMoving = Math.Abs(now.Speed) >= StopSpeed;
            isAirborne = sinceJump < settings.JumpSeconds;
        }

        void Ease(float dt, bool snaps)
        {
            float[] weights = Output.Weights;
            int active = isAirborne ? 2 : isMoving ? 1 : 0;
            turned = Maths.Decay(turned, Maths.One(facing < 0), snaps ? 0 : settings.TurnHalfLife, dt);
            for (int clip = 0; clip < 3; clip++)
                weights[clip] = Maths.Decay(weights[clip], Maths.One(clip == active), snaps ? 0 : settings.FadeHalfLife, dt);
            // A fade must end, so that a settled character shows exactly its clip.
            if (weights[active] > 1 - 1e-5f)
                for (int clip = 0; clip < 3; clip++) weights[clip] = Maths.One(clip == active);
            if (Math.Abs(turned - Maths.Round(turned)) < 1e-6f) turned = (float)Maths.Round(turned);
        }

        // The aim follows the input at once, and does not wait for the next tick.
        void Refresh()
        {
            Vec3 sight = InPlane(input.Target - input.Head);
            Output.Facing = ChooseFacing(input, settings.FlipMargin);
            Vec3 aim = (sight.Length > TooNear ? sight : InPlane(Output.Direction)).NormalizedOr(new Vec3(Output.Facing, 0, 0));
            Output.Degrees = (float)((float)Math.Atan2(Math.Abs(Math.Max(aim.X * Output.Facing, 0)), aim.Y) * (float)Maths.DegreesPerRadian);
            Output.Frame = FrameAt(Output.Degrees);
            Output.Direction = Forward * aim.X + Vec3.Up * aim.Y;
            // A shot must not start beyond a near target.
            Output.Spawn = OntoPlane(input.Head) + Output.Direction * Math.Max(Math.Min(settings.GunLength, sight.Length - 10 * TooNear), 0);
            Output.Yaw = settings.PlaneYaw - 180 * turned;
            Output.Phase = Maths.PhaseOf(cycles);
            Output.JumpPhase = (float)Math.Min(sinceJump / settings.JumpSeconds, 1);
            Output.Height = settings.JumpHeight * 4 * Output.JumpPhase * (1 - Output.JumpPhase);
        }

        public string[] InputNames =>
            Vec3.Names("target").Concat(Vec3.Names("head")).Concat(new[] { "speed", "jump" }).Concat(Vec3.Names("body")).ToArray();

        public string[] OutputNames => new[] { "degrees", "frame", "facing" }.Concat(Vec3.Names("spawn")).Concat(Vec3.Names("direction"))
            .Concat(new[] { "yaw", "height", "phase", "jump_phase", "weight.idle", "weight.move", "weight.jump" }).ToArray();

        public void StepCells(float[] cells, float dt)
        {
            var given = new AimInput(Vec3.FromCells(cells, 0, Usual.Target), Vec3.FromCells(cells, 3, Usual.Head));
            given.Speed = Maths.Cell(cells, 6);
            given.Jump = Maths.Cell(cells, 7) != 0;
            given.Body = Vec3.FromCells(cells, 8, given.Head);
            Step(given, dt);
        }

        public void WriteOutput(float[] values)
        {
            int at = 0;
            values[at++] = Output.Degrees;
            values[at++] = Output.Frame;
            values[at++] = Output.Facing;
            Output.Spawn.Write(values, ref at);
            Output.Direction.Write(values, ref at);
            values[at++] = Output.Yaw;
            values[at++] = Output.Height;
            values[at++] = Output.Phase;
            values[at++] = Output.JumpPhase;
            foreach (float weight in Output.Weights) values[at++] = weight;
        }
    }
}
