using System.Linq;

namespace Animtune
{
    /// <summary>From an aim controller's numbers to a pose. Its Yaw and Height are left to whoever places the character.</summary>
    public sealed class AimRig
    {
        const double PoseFrames = 360;

        sealed class Layer
        {
            /// <summary>The sweep's layer has no clip, and only an additive one has a reference.</summary>
            public BakedClip Clip;
            public JointPose[] Reference;
            public double[] Mask;
            public bool IsInModelSpace;
        }

        /// <summary>The joint that aim is taken from, or -1.</summary>
        public readonly int Head;

        readonly Skeleton skeleton;
        readonly BakedClip idle, move, jump, sweep;
        readonly JointPose[][] sweepPoses;
        readonly double framesPerSecond;
        readonly Layer[] layers;
        readonly JointPose[] scratch;

        public AimRig(Preset preset, Binder binder)
        {
            JsonValue json = preset.Section("aim");
            skeleton = binder.Skeleton;
            scratch = skeleton.NewPose();
            idle = binder.Clip(json["idle_clip"].Text);
            move = binder.Clip(json["move_clip"].Text);
            jump = binder.Clip(json["jump_clip"].Text);
            Head = binder.Joint(json["head_joint"].Text);
            framesPerSecond = json["clip_fps"].Positive;
            if (json["kind"].Text == "clip") sweep = binder.Clip(json["clip"].Text);
            else if (json["poses"].Items.Length > 1) sweepPoses = json["poses"].Map(binder.Pose);
            layers = json["layers"].Map(own => Bind(own, binder)).Where(layer => layer != null).ToArray();
        }

        Layer Bind(JsonValue json, Binder binder)
        {
            var layer = new Layer
            {
                Clip = binder.Clip(json["clip"].Text),
                Reference = json["mode"].Text == "additive" ? binder.Pose(json["reference"]) : null,
                Mask = new double[scratch.Length],
                IsInModelSpace = json["model_space"].Flag,
            };
            foreach (JsonValue entry in json["mask"].Items)
            {
                int joint = binder.Joint(entry["joint"].Text);
                if (joint >= 0) layer.Mask[joint] = Maths.Clamp(entry["weight"].Number * json["weight"].Number, 0, 1);
            }
            return layer.Clip != null || (json["clip"].Text.Length == 0 && (sweep != null || sweepPoses != null)) ? layer : null;
        }

        /// <summary>Sets a pose to the preset's idle, moving and jumping clips. The idle stands in for one that is missing.</summary>
        public void ApplyBase(AimOutput output, JointPose[] pose)
        {
            double total = 0;
            for (int index = 0; index < output.Weights.Length; index++)
            {
                if (output.Weights[index] <= 0) continue;
                if (index == 1 && move != null) move.Sample(output.Phase * move.Seconds, scratch);
                else if (index == 2 && jump != null) jump.Sample(output.JumpPhase * jump.Seconds, scratch);
                else if (idle != null) idle.SampleLooped(output.Seconds, scratch);
                else skeleton.Rest.CopyTo(scratch, 0);
                total += output.Weights[index];
                Skeleton.Blend(pose, scratch, output.Weights[index] / total);
            }
        }

        /// <summary>Lays the sweep and the other layers over a pose.</summary>
        public void ApplyLayers(AimOutput output, JointPose[] pose)
        {
            foreach (Layer layer in layers)
            {
                if (layer.Clip != null) layer.Clip.SampleLooped(output.Seconds, scratch);
                else if (sweep != null) sweep.Sample(output.Frame / framesPerSecond, scratch);
                else BakedClip.SampleEven(sweepPoses, output.Frame / PoseFrames, false, scratch);
                Lay(layer, pose);
            }
        }

        // Children go first, so that each sees its parents as they were. In model space a joint holds its model rotation for the moment.
        void Lay(Layer layer, JointPose[] pose)
        {
            for (int joint = pose.Length - 1; joint >= 0; joint--)
            {
                if (layer.Mask[joint] <= 0) continue;
                JointPose goal = layer.Reference == null ? scratch[joint] : pose[joint].Plus(scratch[joint], layer.Reference[joint]);
                JointPose mixed = pose[joint].Mix(goal, layer.Mask[joint]);
                if (layer.IsInModelSpace)
                {
                    Quat own = skeleton.Rotation(pose, joint), laid = skeleton.Rotation(scratch, joint);
                    mixed.Rotation = own.Slerp(layer.Reference == null ? laid : laid * skeleton.Rotation(layer.Reference, joint).Inverse * own, layer.Mask[joint]);
                }
                pose[joint] = mixed;
            }
            for (int joint = 0; joint < pose.Length && layer.IsInModelSpace; joint++)
                if (layer.Mask[joint] > 0) pose[joint].Rotation = (skeleton.Rotation(pose, skeleton.Parents[joint]).Inverse * pose[joint].Rotation).Normalized();
        }
    }
}
