using System;
using System.Collections.Generic;
using System.Linq;

namespace Animtune
{
    /// <summary>A preset's currents, as segments in a tree of boxes. Any number of riders can share one.</summary>
    public sealed class AirField
    {
        internal sealed class Segment
        {
            public int Index, Current;
            public AirNode Start, End;
            public Vec3 Direction;
            public Segment Next;

            /// <summary>ToSpout is from its start, and infinite in a loop. Widest is its current's largest radius.</summary>
            public float Length, ToSpout, Widest;

            public float Along(Vec3 point) => (point - Start.Position).Dot(Direction);
            public Vec3 Across(Vec3 point) => point - Start.Position - Direction * Along(point);
            public float Speed(float along) => AirPath.Mix(Start.Speed, End.Speed, Maths.Clamp((float)(along / Length), 0, 1));
        }

        internal struct Box
        {
            public Vec3 Min, Max;

            public Box(Vec3 a, Vec3 b, float margin)
            {
                Min = new Vec3(Math.Min(a.X, b.X) - margin, Math.Min(a.Y, b.Y) - margin, Math.Min(a.Z, b.Z) - margin);
                Max = new Vec3(Math.Max(a.X, b.X) + margin, Math.Max(a.Y, b.Y) + margin, Math.Max(a.Z, b.Z) + margin);
            }

            public Box With(Box other) => new Box { Min = new Box(Min, other.Min, 0).Min, Max = new Box(Max, other.Max, 0).Max };

            public bool Meets(Box other) =>
                Min.X <= other.Max.X && Min.Y <= other.Max.Y && Min.Z <= other.Max.Z && other.Min.X <= Max.X && other.Min.Y <= Max.Y && other.Min.Z <= Max.Z;
        }

        // The tree is in depth-first order, so a search is one pass that jumps over what it misses.
        sealed class Branch
        {
            public Box Bounds;
            public int After;
            public Segment Leaf;
        }

        /// <summary>Each current's name, and the corners of its path, for drawing.</summary>
        public readonly string[] Names;
        public readonly AirNode[][] Paths;
        public readonly float RiderRadius;

        internal readonly float SettleHalfLife, SpoutLength, StickThreshold, ForceThreshold, ForceHalfLife;
        internal readonly double GraceSeconds;
        internal readonly List<Segment> Segments = new List<Segment>();
        readonly List<Branch> tree = new List<Branch>();

        /// <summary>Each current's last segment, unless it is a loop.</summary>
        readonly Segment[] spouts;

        public AirField(Preset preset)
        {
            JsonValue json = preset.Section("air");
            RiderRadius = json["rider_radius"].Float;
            SettleHalfLife = (float)json["settle_half_life"].Positive;
            SpoutLength = json["spout_length"].Float;
            StickThreshold = json["stick_threshold"].Float;
            ForceThreshold = json["force_threshold"].Float;
            ForceHalfLife = json["force_half_life"].Float;
            GraceSeconds = json["grace_seconds"].Number;
            Names = json["currents"].Map(current => current["name"].Text);
            Paths = json["currents"].Map(current => AirPath.Of(current, (float)json["tolerance"].Positive));
            spouts = new Segment[Paths.Length];
            for (int current = 0; current < Paths.Length; current++)
                if (Paths[current].Length > 1) AddSegments(current, json["currents"].Items[current]["closed"].Flag);
            if (Segments.Count > 0) Grow(Segments.ToArray());
        }

        void AddSegments(int current, bool isClosed)
        {
            AirNode[] path = Paths[current];
            var own = new Segment[path.Length - 1];
            float widest = path.Max(node => node.Radius), toSpout = isClosed ? float.PositiveInfinity : 0;
            for (int index = own.Length - 1; index >= 0; index--)
            {
                Vec3 reach = path[index + 1].Position - path[index].Position;
                toSpout = (float)(toSpout + reach.Length);
                own[index] = new Segment
                {
                    Index = Segments.Count + index,
                    Current = current,
                    Start = path[index],
                    End = path[index + 1],
                    Direction = reach.NormalizedOr(Vec3.Zero),
                    Length = reach.Length,
                    Next = index + 1 < own.Length ? own[index + 1] : null,
                    ToSpout = toSpout,
                    Widest = widest,
                };
            }
            if (isClosed) own[own.Length - 1].Next = own[0];
            else spouts[current] = own[own.Length - 1];
            Segments.AddRange(own);
        }

        void Grow(Segment[] segments)
        {
            var branch = new Branch { Leaf = segments.Length == 1 ? segments[0] : null };
            branch.Bounds = segments.Select(own => new Box(own.Start.Position, own.End.Position, Math.Max(own.Start.Radius, own.End.Radius) + RiderRadius))
                .Aggregate((a, b) => a.With(b));
            tree.Add(branch);
            if (segments.Length > 1)
            {
                Vec3 size = branch.Bounds.Max - branch.Bounds.Min;
                int axis = size.X >= size.Y && size.X >= size.Z ? 0 : size.Y >= size.Z ? 1 : 2;
                Segment[] sorted = segments.OrderBy(own => ((Vec3D)(own.Start.Position + own.End.Position))[axis]).ToArray();
                Grow(sorted.Take(sorted.Length / 2).ToArray());
                Grow(sorted.Skip(sorted.Length / 2).ToArray());
            }
            branch.After = tree.Count;
        }

        /// <summary>The next segment near a box, or null. Start the cursor at 0.</summary>
        internal Segment NextNear(Box box, ref int cursor)
        {
            while (cursor < tree.Count)
            {
                Branch branch = tree[cursor];
                bool meets = branch.Bounds.Meets(box);
                cursor = meets ? cursor + 1 : branch.After;
                if (meets && branch.Leaf != null) return branch.Leaf;
            }
            return null;
        }

        /// <summary>Whether a rider comes within reach of a segment on its way, and where it is nearest. There is no air beyond a spout.</summary>
        internal bool Touches(Segment segment, Vec3 from, Vec3 to, out Vec3 position, out float distance)
        {
            Vec3 start = segment.Start.Position, end = segment.End.Position, normal = (to - from).Cross(end - start);
            float onLine = (float)((start - from).Cross(end - start).Dot(normal) / normal.Dot(normal));
            float share = AirPath.Closest(start, end, from.Lerp(to, Maths.IsFinite(onLine) ? Maths.Clamp(onLine, 0, 1) : 1));
            Vec3 onSegment = start.Lerp(end, share);
            position = from.Lerp(to, AirPath.Closest(from, to, onSegment));
            distance = position.Distance(onSegment);
            bool isPastSpout = segment.Next == null && segment.Along(from) > segment.Length && segment.Along(to) > segment.Length;
            return distance <= (float)(AirPath.Mix(segment.Start.Radius, segment.End.Radius, share) + RiderRadius) && !isPastSpout;
        }

        /// <summary>Whether a point is in line with a current's spout, from where a rider would fall back into it.</summary>
        internal bool IsOverSpout(int current, Vec3 point)
        {
            Segment last = spouts[current];
            return last != null && last.Along(point) >= last.Length && last.Across(point).Length <= last.Widest + RiderRadius;
        }

        internal bool HasCurrentsOf(AirField other) =>
            Paths.Length == other.Paths.Length && Paths.Zip(other.Paths, (a, b) => a.SequenceEqual(b)).All(same => same);
    }
}
