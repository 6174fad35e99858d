#if UNITY_5_3_OR_NEWER
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Animtune
{
    /// <summary>Between a preset's axes and Unity's, in which X is negated.</summary>
    public static class UnityAxes
    {
        public static Vector3 ToUnity(this Vec3 vector) => new Vector3(-vector.X, vector.Y, vector.Z);
        public static Vec3 ToPreset(this Vector3 vector) => new Vec3(-vector.x, vector.y, vector.z);

        public static Quaternion ToUnity(this Quat rotation) =>
            new Quaternion((float)rotation.V.X, (float)-rotation.V.Y, (float)-rotation.V.Z, (float)rotation.W);

        public static Quat ToPreset(this Quaternion rotation) => new Quat(new Vec3D(rotation.x, -rotation.y, -rotation.z), rotation.w);

        /// <summary>All that hangs from a node, each after its parent.</summary>
        internal static IEnumerable<Transform> Below(this Transform node) => node.Cast<Transform>().SelectMany(child => new[] { child }.Concat(child.Below()));

        public static JointPose ReadPose(this Transform node) =>
            new JointPose(node.localPosition.ToPreset(), node.localRotation.ToPreset(), new Vec3D(node.localScale.x, node.localScale.y, node.localScale.z));

        public static void WritePose(this Transform node, JointPose pose)
        {
            node.localPosition = ((Vec3)pose.Translation).ToUnity();
            node.localRotation = pose.Rotation.ToUnity();
            node.localScale = new Vector3((float)pose.Scale.X, (float)pose.Scale.Y, (float)pose.Scale.Z);
        }
    }
}
#endif
