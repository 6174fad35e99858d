using System;
using System.Linq;

namespace Animtune
{
    /// <summary>What an AirController's character stands on.</summary>
    public interface IGround
    {
        /// <summary>The height of the highest surface at or below a point, or null.</summary>
        float? HeightBelow(Vec3 point);
    }

    public struct AirInput
    {
        /// <summary>The push along the world's X and Z. Its Y is ignored, and more than 1 counts as 1.</summary>
        public Vec3 Stick;

        /// <summary>Whether a jump starts now. It needs the ground.</summary>
        public bool Jump;

        /// <summary>A change of velocity from outside, now.</summary>
        public Vec3 Impulse;

        /// <summary>Where to put the character's centre now, at rest.</summary>
        public Vec3? Place;
    }

    public sealed class AirOutput
    {
        /// <summary>Of the character's centre.</summary>
        public Vec3 Position, Velocity;

        /// <summary>The current that it rides, or -1, and how far it is from its centre line.</summary>
        public int Current = -1;
        public float DistanceFromCentre;
        public bool IsGrounded;
    }

    /// <summary>Air currents, with a simple character that walks, jumps, falls and rides them. For your own, use AirRider.</summary>
    public sealed class AirController : IController
    {
        const float Dt = Ticker.TickSeconds, GripHalfLife = 0.06f, StepDown = 0.05f;

        sealed class Body
        {
            public readonly float Gravity, WalkSpeed, JumpSpeed, AirControl;

            public Body(JsonValue json)
            {
                Gravity = json["gravity"].Float;
                WalkSpeed = json["walk_speed"].Float;
                JumpSpeed = json["jump_speed"].Float;
                AirControl = json["air_control"].Float;
            }
        }

        public readonly AirOutput Output = new AirOutput();
        public readonly AirRider Rider;

        /// <summary>With none, the ground is the plane y = 0.</summary>
        public IGround Ground;

        readonly Ticker ticker = new Ticker();
        Body body;
        Vec3? stick;

        // The centre at the last tick but one, and at the last.
        Vec3 before;
        AirPosition last;

        public AirController(Preset preset)
        {
            Rider = new AirRider(new AirField(preset));
            body = new Body(preset.Section("air"));
            Output.Position = before = (Vec3)preset.Section("air")["start"].Vector;
            last = new AirPosition(before);
        }

        public void Retune(Preset preset)
        {
            var field = new AirField(preset);
            body = new Body(preset.Section("air"));
            Rider.Retune(field);
            Refresh();
        }

        public AirOutput Step(AirInput input, float dt)
        {
            if (!(input.Stick.IsUsable && input.Impulse.IsUsable && (input.Place ?? Vec3.Zero).IsUsable && Ticker.Accepts(dt))) return Output;
            Vec3 end = Level(input.Stick), start = stick ?? end;
            stick = end;
            for (ticker.Begin(dt); ticker.Next();)
            {
                Vec3 push = start.Lerp(end, ticker.End);
                if (ticker.EndsOnTick) Tick(push.Dot(push) > 1 ? push / push.Length : push);
            }
            if (input.Place != null)
            {
                Rider.Reset();
                before = input.Place.Value;
                last = new AirPosition(before);
                Output.Velocity = Vec3.Zero;
                Output.IsGrounded = false;
            }
            if (input.Jump && Output.IsGrounded)
            {
                Rider.Reset();
                Output.Velocity.Y = body.JumpSpeed;
                Output.IsGrounded = false;
            }
            Rider.Push(input.Impulse);
            Output.Velocity += input.Impulse;
            Refresh();
            return Output;
        }

        static Vec3 Level(Vec3 vector) => new Vec3(vector.X, 0, vector.Z);

        void Tick(Vec3 push)
        {
            Vec3? caught = Rider.Decide(before, last.Rounded, push);
            AirPosition position = caught == null ? last : new AirPosition(caught.Value);
            Vec3? carried = Rider.Carry(ref position, Dt);
            if (carried == null)
            {
                MoveFreely(ref position, push);
            }
            else
            {
                Output.Velocity = carried.Value;
                Output.IsGrounded = false;
            }
            before = last.Rounded;
            last = position;
            Rider.PassTime(Dt);
        }

        void MoveFreely(ref AirPosition position, Vec3 push)
        {
            Vec3 level = Level(Output.Velocity), wanted = push * body.WalkSpeed, direction = push.NormalizedOr(Vec3.Zero);
            // In the air the stick only adds speed, up to a walk, so that a throw is not damped.
            Vec3 next = Output.IsGrounded
                ? wanted + (level - wanted) * Maths.Remaining(GripHalfLife, Dt)
                : level + direction * Maths.Clamp((float)(wanted.Length - level.Dot(direction)), 0, (float)(body.AirControl * Dt));
            next.Y = Output.Velocity.Y - (float)(body.Gravity * Dt);
            float height = position.Rounded.Y;
            position.MoveBy((Output.Velocity + next) * 0.5f * Dt);
            Vec3 moved = position.Rounded;
            // From the height that it had, so that it cannot fall through a floor in one tick.
            var above = new Vec3(moved.X, Math.Max(height, moved.Y), moved.Z);
            float? floor = Ground != null ? Ground.HeightBelow(above) : above.Y >= 0 ? 0 : (float?)null;
            float standing = (float)((floor ?? 0) + Rider.Field.RiderRadius);
            Output.IsGrounded = floor != null && next.Y <= 0 && moved.Y <= (float)(standing + (Output.IsGrounded ? StepDown : 0));
            if (Output.IsGrounded)
            {
                position.SetHeight(standing);
                next.Y = 0;
            }
            Output.Velocity = next;
        }

        void Refresh()
        {
            Output.Position = before.Lerp(last.Rounded, ticker.Share);
            Output.Current = Rider.Current;
            Output.DistanceFromCentre = Rider.DistanceFromCentre(last.Rounded);
        }

        public string[] InputNames => new[] { "stick_x", "stick_z", "jump" }.Concat(Vec3.Names("impulse")).Concat(Vec3.Names("place")).ToArray();

        public string[] OutputNames =>
            Vec3.Names("position").Concat(Vec3.Names("velocity")).Concat(new[] { "riding", "current", "distance_from_centre", "grounded" }).ToArray();

        public void StepCells(float[] cells, float dt)
        {
            bool isPlaced = !(float.IsNaN(cells[6]) && float.IsNaN(cells[7]) && float.IsNaN(cells[8]));
            Step(new AirInput
            {
                Stick = new Vec3(Maths.Cell(cells, 0), 0, Maths.Cell(cells, 1)),
                Jump = Maths.Cell(cells, 2) != 0,
                Impulse = Vec3.FromCells(cells, 3, Vec3.Zero),
                Place = isPlaced ? Vec3.FromCells(cells, 6, Vec3.Zero) : (Vec3?)null,
            }, dt);
        }

        public void WriteOutput(float[] values)
        {
            int at = 0;
            Output.Position.Write(values, ref at);
            Output.Velocity.Write(values, ref at);
            values[at++] = Maths.One(Output.Current >= 0);
            values[at++] = Output.Current;
            values[at++] = Output.DistanceFromCentre;
            values[at] = Maths.One(Output.IsGrounded);
        }
    }
}
