using System;
using System.Linq;

namespace Animtune
{
    public enum MotionProperty { Position, Rotation, Scale }

    /// <summary>Where a motion has its object.</summary>
    public struct MotionState
    {
        /// <summary>The degrees are about Y, then X, then Z, and count on past 360.</summary>
        public Vec3 Position, Degrees, Scale;

        /// <summary>From 0 as it starts to 1 once it is at rest.</summary>
        public float Progress;

        internal MotionState(Vec3D position, Vec3D degrees, Vec3D scale, double progress)
        {
            Position = (Vec3)position;
            Degrees = (Vec3)degrees;
            Scale = (Vec3)scale;
            Progress = (float)progress;
        }

        /// <summary>The same, for a node.</summary>
        public JointPose Pose => new JointPose(Position, Quat.FromDegrees(Degrees), Scale);

        internal void Write(float[] values, ref int at)
        {
            Position.Write(values, ref at);
            Degrees.Write(values, ref at);
            Scale.Write(values, ref at);
            values[at++] = Progress;
        }
    }

    /// <summary>One playing copy of a named motion. Make one for each door.</summary>
    public sealed class MotionTween
    {
        sealed class Lane
        {
            public MotionProperty Property;
            public Vec3D Start, End;
            public double Delay;
            public Timing Timing;
            public Glide Glide;

            /// <summary>Whether it is bound for its end or its start. Null where the game has sent it elsewhere.</summary>
            public bool? IsForward = false;
        }

        public readonly string Name;
        readonly Lane[] lanes;
        readonly double wholeSeconds;

        // Since it last set off.
        double seconds;

        /// <summary>A motion at its start, or in the state of an old one.</summary>
        public MotionTween(Preset preset, string name, MotionTween old = null)
        {
            JsonValue motions = preset.Section("easing")["motions"], json = motions.Items.FirstOrDefault(motion => motion["name"].Text == name);
            motions.Require(json != null, "there is no motion \"" + name + "\"");
            Name = name;
            lanes = json["channels"].Map(own => new Lane
            {
                Property = own["kind"].Text == "scale" ? MotionProperty.Scale : own["kind"].Text == "rotation" ? MotionProperty.Rotation : MotionProperty.Position,
                Start = own["from"].Vector,
                End = own["to"].Vector,
                Delay = own["delay"].Number,
                Timing = new Timing(own["curve"], own["seconds"]),
                Glide = Glide.AtRest(own["from"].Vector),
            });
            wholeSeconds = lanes.Select(lane => lane.Delay + lane.Timing.Seconds).DefaultIfEmpty(0).Max();
            if (old != null) Resume(old);
        }

        // What was at an end, or bound for one, goes with that end.
        void Resume(MotionTween old)
        {
            seconds = old.seconds;
            for (int index = 0; index < Math.Min(lanes.Length, old.lanes.Length); index++)
            {
                Lane lane = lanes[index], was = old.lanes[index];
                if (lane.Property != was.Property) continue;
                lane.Glide = was.Glide;
                lane.IsForward = was.IsForward;
                lane.Glide.From = was.Glide.From.Is(was.Start) ? lane.Start : was.Glide.From.Is(was.End) ? lane.End : was.Glide.From;
                if (was.IsForward != null) lane.Glide.To = was.IsForward.Value ? lane.End : lane.Start;
            }
        }

        public bool IsPlaying
        {
            get
            {
                foreach (Lane lane in lanes)
                    if (!lane.Glide.IsDone) return true;
                return false;
            }
        }

        /// <summary>Plays it to its end: from its start if it is at rest, and otherwise from where it is.</summary>
        public void Play()
        {
            bool isAtRest = !IsPlaying;
            foreach (Lane lane in lanes)
            {
                if (isAtRest) lane.Glide = Glide.AtRest(lane.Start);
                Send(lane, lane.End, true);
            }
        }

        /// <summary>Plays it back to its start, from where it is. Its channels go back in the opposite order.</summary>
        public void Reverse()
        {
            foreach (Lane lane in lanes) Send(lane, lane.Start, false);
        }

        /// <summary>Sends a property to a goal by its last channel of that kind. Returns whether there is one.</summary>
        public bool Retarget(MotionProperty property, Vec3 goal)
        {
            int last = lanes.Length - 1;
            while (last >= 0 && lanes[last].Property != property) last--;
            if (last < 0 || !goal.IsUsable) return false;
            Vec3D own = goal;
            for (int index = 0; index < last; index++)
                if (lanes[index].Property == property) own = property == MotionProperty.Scale ? own / lanes[index].Glide.To : own - lanes[index].Glide.To;
            for (int axis = 0; axis < 3; axis++)
                if (!Maths.IsFinite(own[axis])) own[axis] = 1;
            Send(lanes[last], own, null);
            return true;
        }

        void Send(Lane lane, Vec3D goal, bool? isForward)
        {
            lane.IsForward = isForward;
            if (goal.Is(lane.Glide.To)) return;
            seconds = 0;
            lane.Glide.Retarget(lane.Timing, goal, lane.Timing, isForward == false ? wholeSeconds - (lane.Delay + lane.Timing.Seconds) : lane.Delay);
        }

        public MotionState Step(float dt)
        {
            seconds += Ticker.Lasting(dt);
            foreach (Lane lane in lanes) lane.Glide.Advance(lane.Timing, Ticker.Lasting(dt));
            return State;
        }

        public MotionState State
        {
            get
            {
                Vec3D position = Vec3D.Zero, degrees = Vec3D.Zero, scale = Vec3D.One;
                double left = 0;
                foreach (Lane lane in lanes)
                {
                    Vec3D value = lane.Glide.Value(lane.Timing);
                    left = Math.Max(left, lane.Timing.Seconds - lane.Glide.Clock);
                    if (lane.Property == MotionProperty.Position) position += value;
                    else if (lane.Property == MotionProperty.Rotation) degrees += value;
                    else
                        // A scale that overshoots does not turn its object inside out, unless one of its own ends does.
                        for (int axis = 0; axis < 3; axis++)
                            scale[axis] *= Math.Min(lane.Glide.From[axis], lane.Glide.To[axis]) >= 0 ? Math.Max(value[axis], 0) : value[axis];
                }
                return new MotionState(position, degrees, scale.Clamp(Vec3D.One * -1e30, Vec3D.One * 1e30), left > 0 ? seconds / (seconds + left) : 1);
            }
        }
    }
}
