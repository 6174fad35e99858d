using System;
using System.Collections.Generic;

namespace Animtune
{
    /// <summary>A corner of a current's path.</summary>
    public struct AirNode
    {
        public Vec3 Position;
        public float Radius, Speed;
    }

    /// <summary>A current's drawn points as the straight segments that a rider follows.</summary>
    internal static class AirPath
    {
        const float SamePoint = 1e-3f, ShortestPiece = 1f / 1024;

        public static AirNode[] Of(JsonValue current, float tolerance)
        {
            bool isClosed = current["closed"].Flag;
            var drawn = new List<AirNode>();
            foreach (JsonValue point in current["points"].Items)
                Add(drawn, new AirNode { Position = (Vec3)point["position"].Vector, Radius = point["radius"].Float, Speed = (float)point["speed"].Positive }, SamePoint);
            if (isClosed && drawn.Count > 0) Add(drawn, drawn[0], SamePoint);
            if (current["shape"].Text != "smooth" || drawn.Count < 3) return drawn.ToArray();

            int last = drawn.Count - 1;
            List<Vec3> at = drawn.ConvertAll(node => node.Position);
            at.Add(isClosed ? at[1] : at[last] * 2 - at[last - 1]);
            at.Insert(0, isClosed ? at[last - 1] : at[0] * 2 - at[1]);
            var path = new List<AirNode> { drawn[0] };
            for (int index = 0; index < last; index++)
            {
                var span = new Span { From = drawn[index], To = drawn[index + 1] };
                float gap = Gap(at[index + 1], at[index + 2]);
                span.Leaving = Tangent(at[index], at[index + 1], at[index + 2]) * gap;
                span.Arriving = Tangent(at[index + 1], at[index + 2], at[index + 3]) * gap;
                span.Flatten(0, 1, tolerance, path);
            }
            return path.ToArray();
        }

        /// <summary>The share of the way from a to b that is closest to a point.</summary>
        public static float Closest(Vec3 a, Vec3 b, Vec3 point)
        {
            float share = (float)((point - a).Dot(b - a) / (a - b).Dot(a - b));
            return share > 0 ? Math.Min(share, 1) : 0;
        }

        public static float Mix(float from, float to, float share) => (float)(from + (float)((float)(to - from) * share));

        static void Add(List<AirNode> path, AirNode node, float leastGap)
        {
            if (path.Count == 0 || node.Position.Distance(path[path.Count - 1].Position) >= leastGap) path.Add(node);
        }

        static float Gap(Vec3 a, Vec3 b) => (float)Math.Sqrt(a.Distance(b));

        // The centripetal Catmull-Rom spline's, at b.
        static Vec3 Tangent(Vec3 a, Vec3 b, Vec3 c)
        {
            float first = Gap(a, b), second = Gap(b, c);
            return ((b - a) / first * second + (c - b) / second * first) / (float)(first + second);
        }

        struct Span
        {
            public AirNode From, To;
            public Vec3 Leaving, Arriving;

            Vec3 At(float u)
            {
                float u2 = (float)(u * u), u3 = (float)(u2 * u);
                return From.Position + (To.Position - From.Position) * (float)((float)(3 * u2) - 2 * u3)
                    + Leaving * (float)((float)(u3 - 2 * u2) + u) + Arriving * (float)(u3 - u2);
            }

            public void Flatten(float from, float to, float tolerance, List<AirNode> path)
            {
                Vec3 a = At(from), b = At(to);
                for (int step = 1; step < 8 && to - from > ShortestPiece; step++)
                {
                    Vec3 point = At(from + (to - from) * step / 8);
                    if (point.Distance(a.Lerp(b, Closest(a, b, point))) <= (float)(0.9f * tolerance)) continue;
                    Flatten(from, (from + to) / 2, tolerance, path);
                    Flatten((from + to) / 2, to, tolerance, path);
                    return;
                }
                var between = new AirNode { Position = b, Radius = Mix(From.Radius, To.Radius, to), Speed = Mix(From.Speed, To.Speed, to) };
                Add(path, to < 1 ? between : To, 0.1f * SamePoint);
            }
        }
    }
}
