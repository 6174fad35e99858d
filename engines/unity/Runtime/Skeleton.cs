using System;
using System.Linq;

namespace Animtune
{
    /// <summary>A joint's place in its parent's space: scaled, then turned, then moved.</summary>
    public struct JointPose
    {
        public Vec3D Translation, Scale;
        public Quat Rotation;

        public JointPose(Vec3D translation, Quat rotation, Vec3D scale)
        {
            Translation = translation;
            Rotation = rotation;
            Scale = scale;
        }

        public Affine Matrix => new Affine(Translation, Rotation, Scale);

        public JointPose Mix(JointPose other, double share) => share <= 0 ? this : share >= 1 ? other
            : new JointPose(Translation.Lerp(other.Translation, share), Rotation.Slerp(other.Rotation, share), Scale.Lerp(other.Scale, share));

        /// <summary>This plus (pose - reference).</summary>
        public JointPose Plus(JointPose pose, JointPose reference)
        {
            Vec3D growth = pose.Scale / reference.Scale;
            return new JointPose(Translation + pose.Translation - reference.Translation,
                (Rotation * reference.Rotation.Inverse * pose.Rotation).Normalized(), growth.IsFinite ? Scale * growth : Scale);
        }
    }

    /// <summary>Named joints, each after its parent. A pose is an array with one JointPose for each.</summary>
    public sealed class Skeleton
    {
        public readonly string[] Names;

        /// <summary>A root's is -1.</summary>
        public readonly int[] Parents;
        public readonly JointPose[] Rest;

        public Skeleton(string[] names, int[] parents, JointPose[] rest)
        {
            if (parents.Length != names.Length || rest.Length != names.Length || parents.Where((parent, joint) => parent >= joint).Any())
                throw new ArgumentException("each joint needs a name, a rest pose, and a parent that comes before it");
            Names = names;
            Parents = parents;
            Rest = rest;
        }

        public JointPose[] NewPose() => (JointPose[])Rest.Clone();

        /// <summary>A joint's matrix to model space. For -1 it is the identity.</summary>
        public Affine Matrix(JointPose[] pose, int joint)
        {
            Affine matrix = Affine.Identity;
            for (; joint >= 0; joint = Parents[joint]) matrix = pose[joint].Matrix * matrix;
            return matrix;
        }

        /// <summary>The product of the rotations from the root down to a joint.</summary>
        public Quat Rotation(JointPose[] pose, int joint)
        {
            Quat rotation = Quat.Identity;
            for (; joint >= 0; joint = Parents[joint]) rotation = pose[joint].Rotation * rotation;
            return rotation.Normalized();
        }

        internal static void Blend(JointPose[] pose, JointPose[] toward, double share)
        {
            for (int joint = 0; joint < pose.Length; joint++) pose[joint] = pose[joint].Mix(toward[joint], share);
        }
    }

    /// <summary>A clip as poses at even times.</summary>
    public sealed class BakedClip
    {
        public readonly double Seconds;
        readonly JointPose[][] frames;

        /// <summary>Asks for the pose at each frame from 0 to the clip's length, and keeps those arrays.</summary>
        public BakedClip(double seconds, double framesPerSecond, Func<double, JointPose[]> poseAt)
        {
            int spans = Math.Max((int)Math.Ceiling(seconds * framesPerSecond - 0.01), 1);
            Seconds = seconds;
            frames = Enumerable.Range(0, spans + 1).Select(frame => poseAt(seconds * frame / spans)).ToArray();
        }

        /// <summary>The time is clamped to the clip.</summary>
        public void Sample(double time, JointPose[] pose) => SampleEven(frames, Seconds > 0 ? time / Seconds : 0, false, pose);

        public void SampleLooped(double time, JointPose[] pose) => Sample(Maths.Looped(time, Seconds), pose);

        /// <summary>A share of the way through two or more poses, at an even pace or eased from each to the next.</summary>
        internal static void SampleEven(JointPose[][] keys, double share, bool eases, JointPose[] pose)
        {
            double place = share > 0 ? Math.Min(share, 1) * (keys.Length - 1) : 0;
            int before = Math.Min((int)place, keys.Length - 2);
            keys[before].CopyTo(pose, 0);
            Skeleton.Blend(pose, keys[before + 1], eases ? Maths.Smoothstep((float)(place - before)) : place - before);
        }
    }
}
