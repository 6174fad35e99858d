using System;

namespace Animtune
{
    /// <summary>What a rider tells a game's own character controller.</summary>
    public struct AirFlow
    {
        /// <summary>The velocity to move by in this frame, in place of the character's own. Null leaves that alone.</summary>
        public Vec3? Velocity;

        /// <summary>Whether gravity applies in this frame.</summary>
        public bool Gravity;
    }

    /// <summary>A position that stays true over many small moves: far out, what rounding takes off one is added to the next.</summary>
    internal struct AirPosition
    {
        /// <summary>In metres. Nearer the origin, rounding changes a tick's move at 1 m/s by under 0.1%.</summary>
        const float Far = 128;

        public Vec3 Rounded;
        Vec3 remainder;

        public AirPosition(Vec3 at)
        {
            Rounded = at;
            remainder = Vec3.Zero;
        }

        public void MoveBy(Vec3 step)
        {
            Add(ref Rounded.X, ref remainder.X, step.X);
            Add(ref Rounded.Y, ref remainder.Y, step.Y);
            Add(ref Rounded.Z, ref remainder.Z, step.Z);
        }

        public void SetHeight(float height)
        {
            Rounded.Y = height;
            remainder.Y = 0;
        }

        public Vec3 OffsetFrom(Vec3 start) => Rounded - start + remainder;

        static void Add(ref float value, ref float rest, float step)
        {
            double exact = (double)value + rest + step;
            value = (float)exact;
            rest = Math.Abs(value) >= Far ? (float)(exact - value) : 0;
        }
    }

    /// <summary>One character's dealings with the currents: being caught, carried and let go.</summary>
    public sealed class AirRider
    {
        /// <summary>A rider that is held this far outside its current, by a wall for one, has fallen out.</summary>
        const float Lost = 0.5f;
        const int MostSegments = 4096;

        /// <summary>A current that has just let go, and may not catch again until the rider is clear of it.</summary>
        struct Bar
        {
            public bool IsSet, IsByStick, IsNear;
            public int Current;
        }

        readonly Bar[] bars = new Bar[4];
        AirField.Segment segment;
        double secondsRiding;
        Vec3 force;

        // Where the game last said the character was, and the velocity from a spout that it is still to be told.
        Vec3? lastPosition, thrown;

        public AirRider(AirField field)
        {
            Field = field;
        }

        public AirField Field { get; private set; }

        /// <summary>The current that it rides, or -1.</summary>
        public int Current => segment == null ? -1 : segment.Current;

        /// <summary>How many times it has reached a current's end.</summary>
        public int Spouts { get; private set; }

        bool IsForced => force.Length > Field.ForceThreshold;

        public void Retune(AirField field)
        {
            if (field.HasCurrentsOf(Field))
            {
                segment = segment == null ? null : field.Segments[segment.Index];
            }
            else
            {
                segment = null;
                Array.Clear(bars, 0, bars.Length);
            }
            Field = field;
        }

        /// <summary>Forgets the ride. Call it on a teleport, and on a jump from the ground.</summary>
        public void Reset()
        {
            segment = null;
            force = Vec3.Zero;
            lastPosition = thrown = null;
            Array.Clear(bars, 0, bars.Length);
        }

        /// <summary>
        /// Call it before moving the character. The position is its centre, only the stick's length counts, and the impulse
        /// is any change of velocity from outside since the last call.
        /// </summary>
        public AirFlow Step(Vec3 position, Vec3 stick, Vec3 impulse, float dt)
        {
            if (!(position.IsUsable && stick.IsUsable && impulse.IsUsable && Ticker.Accepts(dt))) return new AirFlow { Gravity = segment == null };
            Push(impulse);
            var at = new AirPosition(Decide(lastPosition ?? position, position, stick) ?? position);
            Vec3? velocity = null, wasThrown = thrown;
            lastPosition = position;
            dt = (float)Ticker.Lasting(dt);
            int pieces = Math.Max((int)Math.Ceiling(dt * Ticker.PerSecond), 1);
            for (int piece = 0; piece < pieces; piece++)
            {
                Vec3? carried = Carry(ref at, dt / pieces);
                if (carried == null && velocity != null) at.MoveBy(velocity.Value * dt / pieces);
                velocity = carried ?? velocity;
            }
            thrown = segment == null ? velocity : null;
            PassTime(dt);
            if (velocity == null) return new AirFlow { Velocity = wasThrown, Gravity = true };
            return new AirFlow { Velocity = dt > 0 ? at.OffsetFrom(position) / dt : velocity };
        }

        internal float DistanceFromCentre(Vec3 position) => segment == null ? 0 : segment.Across(position).Length;

        internal void Push(Vec3 impulse)
        {
            force += impulse;
            if (!IsForced) return;
            segment = null;
            thrown = null;
        }

        internal void PassTime(float dt)
        {
            force *= Maths.Remaining(Field.ForceHalfLife, dt);
            secondsRiding += dt;
        }

        void LetGo(bool isByStick)
        {
            for (int bar = bars.Length - 1; bar > 0; bar--) bars[bar] = bars[bar - 1];
            bars[0] = new Bar { IsSet = true, IsByStick = isByStick, Current = segment.Current };
            segment = null;
        }

        /// <summary>Lets go or catches, for a rider that has just come from one place to another. Gives the place of a catch.</summary>
        internal Vec3? Decide(Vec3 from, Vec3 to, Vec3 stick)
        {
            bool isSteering = stick.Length > Field.StickThreshold;
            if (segment != null)
            {
                // Half a tick of slack keeps a round grace time from landing on a tick.
                bool leaves = isSteering && secondsRiding + 0.5 / Ticker.PerSecond >= Field.GraceSeconds;
                if (leaves || DistanceFromCentre(to) > segment.Widest + Field.RiderRadius + Lost) LetGo(leaves);
                return null;
            }
            for (int bar = 0; bar < bars.Length; bar++) bars[bar].IsSet &= isSteering || !bars[bar].IsByStick;
            Vec3? caught = Catch(from, to);
            if (caught != null) secondsRiding = 0;
            return caught;
        }

        // Takes the nearest current that is not barred, and lifts the bars of those that the rider is clear of.
        Vec3? Catch(Vec3 from, Vec3 to)
        {
            for (int bar = 0; bar < bars.Length; bar++) bars[bar].IsNear = bars[bar].IsSet && Field.IsOverSpout(bars[bar].Current, to);
            var swept = new AirField.Box(from, to, 0);
            AirField.Segment nearest = null, near;
            Vec3 place = to, position;
            float least = float.PositiveInfinity, distance;
            for (int cursor = 0; (near = Field.NextNear(swept, ref cursor)) != null;)
            {
                if (!Field.Touches(near, from, to, out position, out distance)) continue;
                int bar = 0;
                while (bar < bars.Length && !(bars[bar].IsSet && bars[bar].Current == near.Current)) bar++;
                if (bar < bars.Length)
                {
                    bars[bar].IsNear = true;
                }
                else if (nearest == null || distance < least || (distance == least && near.Index < nearest.Index))
                {
                    nearest = near;
                    least = distance;
                    place = position;
                }
            }
            for (int bar = 0; bar < bars.Length; bar++) bars[bar].IsSet = bars[bar].IsNear;
            if (nearest == null || IsForced) return null;
            segment = nearest;
            return place;
        }

        /// <summary>Moves a position along the current for a tick or less, and gives the velocity at the end, if it was riding.</summary>
        internal Vec3? Carry(ref AirPosition position, float dt)
        {
            Vec3? velocity = null;
            for (int count = 0; count < MostSegments && segment != null; count++)
            {
                float along = segment.Along(position.Rounded), speed = segment.Speed(along);
                float seconds = Maths.Clamp((float)((float)(segment.Length - along) / speed), 0, dt);
                Vec3 flow = segment.Direction * speed;
                Vec3 pull = (float)(segment.ToSpout - along) > Field.SpoutLength ? segment.Across(position.Rounded) : Vec3.Zero;
                position.MoveBy(flow * seconds - pull * (float)(1 - Maths.Remaining(Field.SettleHalfLife, seconds)));
                dt = (float)(dt - seconds);
                if (dt <= 0) return flow - pull * (float)Maths.Ln2 / Field.SettleHalfLife;
                velocity = flow;
                if (segment.Next != null)
                {
                    segment = segment.Next;
                    continue;
                }
                // Where it ends inside another current, that one takes over at once.
                Spouts++;
                LetGo(false);
                if (Catch(position.Rounded, position.Rounded) == null) position.MoveBy(flow * dt);
            }
            return velocity;
        }
    }
}
