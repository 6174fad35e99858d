using System;
using System.Linq;

namespace Animtune
{
    /// <summary>From a blendspace controller's numbers to a pose.</summary>
    public sealed class BlendspaceRig
    {
        /// <summary>A transition clip fades in over this share of its start, and into the boost pose over this share of its end.</summary>
        const float TransitionFade = 0.25f;

        /// <summary>Some joints' differences from a clip, or from rest.</summary>
        sealed class Offsets
        {
            public readonly BakedClip Clip;
            readonly Skeleton skeleton;
            readonly int[] joints;
            readonly JointPose[] offsets;

            public Offsets(JsonValue json, Binder binder)
            {
                skeleton = binder.Skeleton;
                Clip = json.Has("clip") ? binder.Clip(json["clip"].Text) : null;
                joints = json["joints"].Map(own => binder.Joint(own["joint"].Text));
                offsets = json["joints"].Map(own => new JointPose(own["translation"].Vector, own["rotation"].Rotation, Vec3D.One));
            }

            public double Seconds => Clip == null ? 0 : Clip.Seconds;

            public JointPose[] Sample(double time, JointPose[] pose)
            {
                if (Clip == null) skeleton.Rest.CopyTo(pose, 0);
                else Clip.Sample(time, pose);
                for (int index = 0; index < joints.Length; index++)
                {
                    if (joints[index] < 0) continue;
                    pose[joints[index]].Translation += offsets[index].Translation;
                    pose[joints[index]].Rotation *= offsets[index].Rotation;
                }
                return pose;
            }
        }

        sealed class Fidget
        {
            public BakedClip Clip;

            /// <summary>The rest pose, the keys over it, and the rest pose again.</summary>
            public JointPose[][] Keys;
            public JointPose[] Reference;
            public double Seconds;
            public bool IsConstant;
        }

        readonly Skeleton skeleton;

        // For each pose: what makes it, if it is authored or else derived, and whether a clip moves it.
        readonly Offsets[] authored;
        readonly int[][] sources;
        readonly bool[] moves;
        readonly JointPose[][] poses;

        readonly JointPose[] home, scratch;
        readonly Offsets boost;
        readonly BakedClip transition;
        readonly Fidget[] fidgets;
        readonly PinnedLeg[] legs;
        readonly int board;

        public BlendspaceRig(Preset preset, Binder binder)
        {
            JsonValue json = preset.Section("blendspace");
            var layout = new BlendLayout(json);
            skeleton = binder.Skeleton;
            scratch = skeleton.NewPose();
            sources = layout.Sources;
            authored = layout.Poses.Select((pose, index) => sources[index] == null ? new Offsets(pose, binder) : null).ToArray();
            poses = Array.ConvertAll(authored, pose => skeleton.NewPose());
            moves = new bool[poses.Length];
            for (int index = 0; index < poses.Length; index++)
            {
                moves[index] = authored[index] != null ? authored[index].Clip != null : sources[index].Any(source => moves[source]);
                Make(index, 0);
            }
            home = (JointPose[])poses[layout.Nearest(poses.Length, Array.ConvertAll(layout.Axes, axis => axis.Home))].Clone();
            boost = new Offsets(json["boost"], binder);
            transition = binder.Clip(json["boost"]["transition_clip"].Text);
            fidgets = json["fidgets"]["list"].Map(own => BindFidget(own, binder));
            board = binder.Joint(json["board_joint"].Text);
            legs = json["legs"].Items.Where(leg => json["pin_feet"].Flag)
                .Select(leg => new PinnedLeg { Hip = binder.Joint(leg["hip"].Text), Knee = binder.Joint(leg["knee"].Text), Ankle = binder.Joint(leg["ankle"].Text) })
                .Where(leg => leg.Hip >= 0 && leg.Knee >= 0 && leg.Ankle >= 0).ToArray();
            foreach (PinnedLeg leg in legs) leg.BoardFromFoot = skeleton.Matrix(home, board).Inverse() * skeleton.Matrix(home, leg.Ankle);
        }

        Fidget BindFidget(JsonValue json, Binder binder)
        {
            JointPose[][] rest = { skeleton.Rest }, keys = json["keys"].Map(key => new Offsets(key, binder).Sample(0, skeleton.NewPose()));
            BakedClip clip = binder.Clip(json["clip"].Text);
            return new Fidget
            {
                Clip = clip,
                Keys = rest.Concat(keys).Concat(rest).ToArray(),
                Reference = clip == null ? skeleton.Rest : binder.Pose(json["reference"]),
                Seconds = json["seconds"].Positive,
                IsConstant = json["constant"].Flag,
            };
        }

        /// <summary>Blends the poses, goes into boost, adds the fidgets and pins the feet.</summary>
        public void Apply(BlendspaceOutput output, JointPose[] pose)
        {
            for (int index = 0; index < poses.Length; index++)
                if (moves[index]) Make(index, output.Phase);
            for (int joint = 0; joint < pose.Length; joint++) pose[joint] = Mean(output.Weights, joint);
            ApplyBoost(output, pose);
            for (int index = 0; index < Math.Min(fidgets.Length, output.Fidgets.Length); index++)
                if (output.Fidgets[index] > 0) Add(fidgets[index], output, output.Fidgets[index], pose);
            Affine modelFromBoard = skeleton.Matrix(pose, board);
            foreach (PinnedLeg leg in legs) leg.Plant(skeleton, pose, modelFromBoard);
        }

        void Make(int index, float phase)
        {
            int[] from = sources[index];
            if (from == null) authored[index].Sample(phase * authored[index].Seconds, poses[index]);
            else
                for (int joint = 0; joint < scratch.Length; joint++) poses[index][joint] = poses[from[0]][joint].Plus(poses[from[1]][joint], poses[from[2]][joint]);
        }

        // Each rotation is taken on the side of the home pose's.
        JointPose Mean(float[] weights, int joint)
        {
            var sum = new JointPose();
            double total = 0;
            for (int index = 0; index < Math.Min(poses.Length, weights.Length); index++)
            {
                if (weights[index] <= 0) continue;
                JointPose own = poses[index][joint];
                total += weights[index];
                sum.Translation += own.Translation * weights[index];
                sum.Rotation = sum.Rotation.Plus(own.Rotation, own.Rotation.Dot(home[joint].Rotation) < 0 ? -weights[index] : weights[index]);
                sum.Scale += own.Scale * weights[index];
            }
            return total > 0 ? new JointPose(sum.Translation / total, sum.Rotation.Normalized(), sum.Scale / total) : home[joint];
        }

        void ApplyBoost(BlendspaceOutput output, JointPose[] pose)
        {
            float share = output.Boost;
            if (transition != null && output.BoostProgress > 0)
            {
                transition.Sample(output.BoostProgress * transition.Seconds, scratch);
                Skeleton.Blend(pose, scratch, Maths.Smoothstep(output.BoostProgress / TransitionFade));
                share = 1 - Maths.Smoothstep((1 - output.BoostProgress) / TransitionFade);
            }
            if (share > 0) Skeleton.Blend(pose, boost.Sample(Maths.Looped(output.Seconds, boost.Seconds), scratch), share);
        }

        void Add(Fidget fidget, BlendspaceOutput output, float weight, JointPose[] pose)
        {
            double share = (fidget.IsConstant ? Maths.Looped(output.Seconds, fidget.Seconds) : output.FidgetTime) / fidget.Seconds;
            if (fidget.Clip != null) fidget.Clip.Sample(share * fidget.Clip.Seconds, scratch);
            else BakedClip.SampleEven(fidget.Keys, share, true, scratch);
            for (int joint = 0; joint < pose.Length; joint++)
                pose[joint] = pose[joint].Plus(scratch[joint].Mix(fidget.Reference[joint], 1 - weight), fidget.Reference[joint]);
        }
    }
}
