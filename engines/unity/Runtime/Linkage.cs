using System;
using System.Collections.Generic;
using System.Linq;

namespace Animtune
{
    /// <summary>From the values of a machine's axes to where its parts are, in the model at rest, in metres.</summary>
    internal sealed class Linkage
    {
        public static readonly string[] AxisNames = { "x", "y", "z" };

        /// <summary>Each part's axes, where its pivot is, and how it has turned from rest.</summary>
        public sealed class Trial
        {
            public readonly Vec3D[] Values, Pivots;
            public readonly Quat[] Turns;

            public Trial(Linkage linkage)
            {
                Values = Array.ConvertAll(linkage.Links, link => Vec3D.Zero.Clamp(link.Min, link.Max));
                Pivots = new Vec3D[Values.Length];
                Turns = new Quat[Values.Length];
                linkage.Place(linkage.ParentsFirst, this);
            }
        }

        /// <summary>One axis's share in a part's turn.</summary>
        public struct Turn
        {
            public int Part, Axis;
            public Vec3D PerDegree;
        }

        public sealed class Link
        {
            public readonly string Name;
            public readonly bool Slides, IsAimed;
            public readonly Vec3D Pivot, Min, Max, RotationMask, TranslationMask;
            public readonly Quat Frame;
            public readonly double TopSpeed;
            public readonly float HalfLife;

            /// <summary>Its axes that are not locked.</summary>
            public readonly int[] Moving;
            public int Parent;

            /// <summary>Its own turns, and what it inherits of those above it.</summary>
            public Turn[] OwnTurns, InheritedTurns;

            public Link(JsonValue json)
            {
                Name = json["name"].Text;
                Slides = json["kind"].Text == "translation";
                IsAimed = json["aimed"].Flag;
                Pivot = json["pivot"].Vector;
                Frame = Quat.FromDegrees(json["frame"].Vector);
                TopSpeed = json["top_speed"].Number;
                HalfLife = json["half_life"].Float;
                Moving = Enumerable.Range(0, 3).Where(axis => json[AxisNames[axis]]["kind"].Text != "locked").ToArray();
                Vec3D min = Vec3D.Zero, max = Vec3D.Zero;
                foreach (int axis in Moving)
                {
                    JsonValue own = json[AxisNames[axis]];
                    min[axis] = own["kind"].Text == "free" ? double.NegativeInfinity : own["min"].Number;
                    max[axis] = own["kind"].Text == "free" ? double.PositiveInfinity : own["max"].Number;
                }
                Min = min;
                Max = max;
                RotationMask = Mask(json["inherit_rotation"]);
                TranslationMask = Mask(json["inherit_translation"]);
            }

            static Vec3D Mask(JsonValue json) => new Vec3D(Maths.One(json["x"].Flag), Maths.One(json["y"].Flag), Maths.One(json["z"].Flag));

            public Vec3D Masked(Vec3D vector, Vec3D mask) => mask.Is(Vec3D.One) ? vector : Frame * (Frame.Inverse * vector * mask);

            /// <summary>Whether an axis turns without end, so that values a whole turn apart are the same.</summary>
            public bool Wraps(int axis) => !Slides && double.IsInfinity(Min[axis]);
        }

        public readonly Link[] Links;
        public readonly int[] ParentsFirst;

        public Linkage(JsonValue parts)
        {
            Links = parts.Map(part => new Link(part));
            for (int part = 0; part < Links.Length; part++) Links[part].Parent = Find(parts.Items[part]["parent"].Text);
            for (int part = 0; part < Links.Length; part++) parts.Items[part].Require(Upward(part).Count() <= Links.Length, "its links form a cycle");
            ParentsFirst = Enumerable.Range(0, Links.Length).OrderBy(part => Upward(part).Count()).ToArray();
            foreach (int part in ParentsFirst)
            {
                Link link = Links[part];
                // A part turns about its Y, then about the X that this leaves, then about Z.
                link.OwnTurns = new[] { 1, 0, 2 }.Where(axis => !link.Slides && link.Moving.Contains(axis))
                    .Select(axis => new Turn { Part = part, Axis = axis, PerDegree = link.Frame * Vec3D.Axis(axis) * Maths.RadiansPerDegree }).ToArray();
                IEnumerable<Turn> above = link.Parent < 0 ? new Turn[0] : Links[link.Parent].InheritedTurns.Concat(Links[link.Parent].OwnTurns);
                link.InheritedTurns = above.Select(turn => new Turn { Part = turn.Part, Axis = turn.Axis, PerDegree = link.Masked(turn.PerDegree, link.RotationMask) })
                    .Where(turn => turn.PerDegree.Length > 1e-12).ToArray();
            }
        }

        public int Find(string name) => name.Length == 0 ? -1 : Array.FindIndex(Links, link => link.Name == name);

        /// <summary>A part, its parent, and so on up. In a cycle it ends after more steps than there are parts.</summary>
        public IEnumerable<int> Upward(int part)
        {
            for (int count = 0; part >= 0 && count <= Links.Length; count++, part = Links[part].Parent) yield return part;
        }

        /// <summary>Places some parts, each of which must come after its parent.</summary>
        public void Place(int[] parts, Trial trial)
        {
            foreach (int part in parts)
            {
                Link link = Links[part];
                Vec3D pivot = link.Pivot;
                Quat turn = Quat.Identity;
                if (link.Parent >= 0)
                {
                    Vec3D swung = trial.Pivots[link.Parent] + trial.Turns[link.Parent] * (link.Pivot - Links[link.Parent].Pivot);
                    pivot += link.Masked(swung - link.Pivot, link.TranslationMask);
                    turn = link.RotationMask.Is(Vec3D.One) ? trial.Turns[link.Parent] : Turned(turn, link.InheritedTurns, trial);
                }
                trial.Pivots[part] = link.Slides ? pivot + turn * (link.Frame * trial.Values[part]) : pivot;
                trial.Turns[part] = Turned(turn, link.OwnTurns, trial);
            }
        }

        static Quat Turned(Quat outer, Turn[] turns, Trial trial)
        {
            foreach (Turn turn in turns) outer *= Quat.FromScaledAxis(turn.PerDegree * trial.Values[turn.Part][turn.Axis]);
            return outer;
        }
    }
}
