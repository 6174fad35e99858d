using System;
using System.Collections.Generic;
using System.Linq;

namespace Animtune
{
    internal sealed class BlendAxis
    {
        public readonly string Name, RateOf;
        public readonly float Min, Max, HalfLife, RiseHalfLife, FallHalfLife;
        public readonly double Span, Gain;

        public BlendAxis(JsonValue json)
        {
            Name = json["name"].Text;
            RateOf = json["rate_of"].Text;
            Min = json["min"].Float;
            Max = json["max"].Float;
            Span = json["max"].Number - json["min"].Number;
            json.Require(Span > 0, "its range is empty");
            HalfLife = json["half_life"].Float;
            RiseHalfLife = json["rise_half_life"].Float;
            FallHalfLife = json["fall_half_life"].Float;
            Gain = json["gain"].Number;
        }

        public bool IsInput => RateOf.Length == 0;
        public float Home => Clamp(0);
        public float Clamp(float value) => Maths.Clamp(value, Min, Max);
    }

    /// <summary>Where a blendspace's poses stand, and their weights at any place.</summary>
    internal sealed class BlendLayout
    {
        public const int MostAxes = 6;

        /// <summary>So many of the poses nearest to a place are tried first. They leave almost every far pose with no weight.</summary>
        const int NearPoses = 16;

        public readonly BlendAxis[] Axes;
        public readonly JsonValue[] Poses;

        /// <summary>For a derived pose, the earlier poses of base + (pose - reference). Null for an authored one.</summary>
        public readonly int[][] Sources;

        readonly float[][] points;

        /// <summary>One over the number of poses at each pose's place.</summary>
        readonly float[] shares;

        /// <summary>A grid's values on each axis, rising. Null for a scattered layout.</summary>
        readonly double[][] lines;

        /// <summary>The poses nearest to the place that is being weighed, the nearest first, and their squared distances.</summary>
        readonly int[] near = new int[NearPoses];
        readonly double[] nearDistances = new double[NearPoses];

        public BlendLayout(JsonValue json)
        {
            Axes = json["axes"].Map(axis => new BlendAxis(axis));
            Poses = json["poses"].Items;
            json.Require(Axes.Length > 0 && Axes.Length <= MostAxes && Poses.Length > 0, "it needs 1 to 6 axes, and a pose");
            foreach (JsonValue pose in Poses) pose.Require(pose["at"].Items.Length == Axes.Length, "it needs a value for each axis");
            points = Array.ConvertAll(Poses, pose => pose["at"].Map(value => value.Float));
            shares = Array.ConvertAll(points, point => 1f / points.Count(other => other.SequenceEqual(point)));
            Sources = new int[Poses.Length][];
            if (json["kind"].Text != "grid") return;
            lines = Axes.Select((own, axis) => points.Select(point => (double)point[axis] + 0.0).Distinct().OrderBy(value => value).ToArray()).ToArray();
            FindSources();
        }

        public int Axis(string name) => Array.FindIndex(Axes, axis => axis.Name == name);

        /// <summary>The first of so many poses that is nearest to a place, with each axis measured in its own range.</summary>
        public int Nearest(int count, float[] place)
        {
            Func<int, float> distance = pose =>
            {
                float sum = 0;
                for (int axis = 0; axis < Axes.Length; axis++)
                {
                    float gap = (float)((float)(points[pose][axis] - place[axis]) / (float)Axes[axis].Span);
                    sum = (float)(sum + (float)(gap * gap));
                }
                return (float)Math.Sqrt(sum);
            };
            return Enumerable.Range(0, count).OrderBy(distance).First();
        }

        /// <summary>Fills one weight for each pose. They sum to 1.</summary>
        public void Weigh(float[] place, float[] weights)
        {
            Array.Copy(shares, weights, shares.Length);
            if (lines != null)
            {
                for (int axis = 0; axis < Axes.Length; axis++)
                {
                    var span = new Between(lines[axis], place[axis]);
                    float low = (float)lines[axis][span.Below], high = (float)lines[axis][span.Above];
                    float share = high > low ? (float)((float)(place[axis] - low) / (float)(high - low)) : 0;
                    for (int pose = 0; pose < points.Length; pose++)
                        weights[pose] *= points[pose][axis] == low ? (float)(1 - share) : points[pose][axis] == high ? share : 0;
                }
                return;
            }
            FindNear(place);
            float total = 0;
            for (int pose = 0; pose < points.Length; pose++) total += weights[pose] *= Band(points[pose], place);
            for (int pose = 0; pose < points.Length; pose++) weights[pose] /= total;
        }

        void FindNear(float[] place)
        {
            for (int rank = 0; rank < NearPoses; rank++) nearDistances[rank] = double.PositiveInfinity;
            for (int pose = 0; pose < points.Length; pose++)
            {
                double own = 0;
                for (int axis = 0; axis < Axes.Length; axis++)
                {
                    double gap = ((double)points[pose][axis] - place[axis]) / Axes[axis].Span;
                    own += gap * gap;
                }
                int rank = NearPoses - 1;
                if (own >= nearDistances[rank]) continue;
                for (; rank > 0 && own < nearDistances[rank - 1]; rank--)
                {
                    near[rank] = near[rank - 1];
                    nearDistances[rank] = nearDistances[rank - 1];
                }
                near[rank] = pose;
                nearDistances[rank] = own;
            }
        }

        /// <summary>Rune Skovbo Johansen's influence: the least, over the other poses, of how far a place still is from reaching one.</summary>
        float Band(float[] point, float[] place)
        {
            double least = 1;
            for (int tried = 0; tried < NearPoses + points.Length && least > 0; tried++)
            {
                float[] other = points[tried < NearPoses ? near[tried] : tried - NearPoses];
                double along = 0, whole = 0;
                for (int axis = 0; axis < Axes.Length; axis++)
                {
                    double reach = ((double)other[axis] - point[axis]) / Axes[axis].Span;
                    along += ((double)place[axis] - point[axis]) / Axes[axis].Span * reach;
                    whole += reach * reach;
                }
                if (whole > 0) least = Math.Min(least, 1 - along / whole);
            }
            return (float)Math.Max(least, 0);
        }

        // A derived pose completes a rectangle of the grid whose other corners were known in an earlier round, the one
        // toward zero for choice. One that is in no such rectangle repeats the nearest authored pose.
        void FindSources()
        {
            int authored = Poses.TakeWhile(pose => !pose["derived"].Flag).Count();
            Poses[0].Require(authored > 0, "an authored pose must come first");
            int[][] nodes = Array.ConvertAll(points, point => point.Select((value, axis) => Maths.CountUpTo(lines[axis], value) - 1).ToArray());
            var known = new Dictionary<string, int>();
            for (int pose = authored - 1; pose >= 0; pose--) known[string.Join(",", nodes[pose])] = pose;
            for (List<int> empty = Enumerable.Range(authored, Poses.Length - authored).ToList(); empty.Count > 0;)
            {
                foreach (int pose in empty) Sources[pose] = Rectangles(nodes[pose], known).FirstOrDefault();
                if (empty.All(pose => Sources[pose] == null))
                    foreach (int pose in empty) Sources[pose] = Enumerable.Repeat(Nearest(authored, points[pose]), 3).ToArray();
                foreach (int pose in empty.Where(pose => Sources[pose] != null))
                {
                    Poses[pose].Require(Sources[pose].Max() < pose, "the derived poses are out of order; export the preset again");
                    known[string.Join(",", nodes[pose])] = pose;
                }
                empty.RemoveAll(pose => Sources[pose] != null);
            }
        }

        IEnumerable<int[]> Rectangles(int[] node, Dictionary<string, int> known)
        {
            // A rate axis comes last, so that its pose is what gets added.
            int[] order = Enumerable.Range(0, Axes.Length).OrderBy(axis => !Axes[axis].IsInput).ToArray();
            int[][] others = node.Select((own, axis) =>
                new[] { Array.IndexOf(lines[axis], lines[axis].OrderBy(value => Math.Abs(value)).First()), own - 1, own + 1 }).ToArray();
            int[,] choices = { { 0, 0 }, { 0, 1 }, { 0, 2 }, { 1, 0 }, { 2, 0 }, { 1, 1 }, { 1, 2 }, { 2, 1 }, { 2, 2 } };
            for (int choice = 0; choice < choices.GetLength(0); choice++)
                for (int i = 0; i < order.Length; i++)
                    for (int j = i + 1; j < order.Length; j++)
                    {
                        int first = order[i], second = order[j], a = others[first][choices[choice, 0]], b = others[second][choices[choice, 1]];
                        string[] corners = Array.ConvertAll(
                            new[] { With(node, second, b), With(node, first, a), With(With(node, second, b), first, a) }, corner => string.Join(",", corner));
                        if (corners.All(known.ContainsKey)) yield return Array.ConvertAll(corners, corner => known[corner]);
                    }
        }

        static int[] With(int[] node, int axis, int value) => node.Select((own, index) => index == axis ? value : own).ToArray();
    }
}
