using System;
using System.Collections.Generic;
using System.Linq;

namespace Animtune
{
    /// <summary>
    /// How an engine's one-dimensional blend tree plays a locomotion section. Such a tree keeps its clips in step, and
    /// takes their weighted mean length for one cycle. So the idle clip stays outside, on the layer below.
    /// </summary>
    public sealed class BlendTreePlan
    {
        /// <summary>The glTF export names one cycle of a gait, cut to start at the set's phase 0, with this ending.</summary>
        public const string StrideSuffix = ".stride";

        public sealed class Child
        {
            /// <summary>Its index among the controller's Clips.</summary>
            public int Clip;

            /// <summary>In metres a second, and always above the last child's.</summary>
            public float Threshold;

            /// <summary>The share of the clip at which the phase is 0.</summary>
            public float CycleOffset;

            /// <summary>Whether the clip is one whole cycle. Otherwise the tree needs its stride clip.</summary>
            public bool IsOneCycle;
        }

        public readonly Child[] Children;

        /// <summary>After Follow: the tree's parameter, its state's speed, and the weight of its layer.</summary>
        public float Blend, StateSpeed, Moving;

        readonly LocomotionController controller;

        // A line may move with its idle clip, which is then a child like the others.
        readonly bool movesWithIdle;

        /// <summary>After a retune, pass the plan of the tree that is playing, whose thresholds are kept.</summary>
        public BlendTreePlan(LocomotionController controller, BlendTreePlan built = null)
        {
            this.controller = controller;
            LocomotionSettings settings = controller.Settings;
            IEnumerable<Child> gaits = settings.Gaits.Select((gait, index) => new Child
            {
                Clip = index + 1,
                Threshold = (float)(gait.Speed * settings.MetresPerSecond),
                CycleOffset = (float)Maths.Fract(gait.Offset / gait.LoopSeconds),
                IsOneCycle = gait.CyclesInLoop == 1 && Math.Abs(gait.LoopSeconds / settings.Seconds[index + 1] - 1) < 0.01,
            });
            IEnumerable<Child> ofLine = settings.Segments.GroupBy(segment => segment.Clip).Select(own => new Child
            {
                Clip = own.Key,
                Threshold = (float)(Maths.Midpoint(own.First().From, own.First().To) * settings.MetresPerSecond),
                IsOneCycle = true,
            });
            Children = gaits.Concat(ofLine).ToArray();
            for (int index = 1; index < Children.Length; index++)
                Children[index].Threshold = Math.Max(Children[index].Threshold, Children[index - 1].Threshold * 1.001f + 0.001f);
            for (int index = 0; index < Children.Length && Children.Length == built?.Children.Length; index++)
                Children[index].Threshold = built.Children[index].Threshold;
            movesWithIdle = Children.Any(child => child.Clip == 0);
            Blend = Children[0].Threshold;
        }

        /// <summary>Importers may turn the suffix's dot into an underscore.</summary>
        public static bool IsStride(string clip) => clip.Replace('_', '.').EndsWith(StrideSuffix, StringComparison.Ordinal);

        /// <summary>Follows the controller's last step. The seconds are the lengths of the tree's clips, by child.</summary>
        public void Follow(float[] seconds)
        {
            LocomotionOutput output = controller.Output;
            float total = 0, sum = 0;
            foreach (Child child in Children)
            {
                total += output.Weights[child.Clip];
                sum += output.Weights[child.Clip] * child.Threshold;
            }
            if (total > 1e-6f) Blend = sum / total;
            Moving = movesWithIdle ? Maths.One(output.PlaybackRate > 0) : total;
            int above = 0;
            while (above + 1 < Children.Length && Children[above].Threshold < Blend) above++;
            int below = Math.Max(above - 1, 0);
            float share = above == below ? 0 : (Blend - Children[below].Threshold) / (Children[above].Threshold - Children[below].Threshold);
            StateSpeed = output.CyclesPerSecond * (seconds[below] + (seconds[above] - seconds[below]) * Maths.Clamp(share, 0, 1));
        }
    }
}
