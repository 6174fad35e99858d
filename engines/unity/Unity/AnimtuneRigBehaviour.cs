#if UNITY_5_3_OR_NEWER
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Animtune
{
    /// <summary>A component that poses a model's Transforms. The model must be saved in its rest pose.</summary>
    public abstract class AnimtuneRigBehaviour : AnimtuneClipBehaviour
    {
        const double BakedFramesPerSecond = 60;

        [Serializable]
        public sealed class JointSlot
        {
            public string name;
            public Transform joint;
        }

        [Tooltip("The object above all of the model's own nodes. With none, it is this object.")]
        public Transform model;

        [Tooltip("Joints that were not found by name appear here. Drag each one's Transform in.")]
        public List<JointSlot> unmatchedJoints = new List<JointSlot>();

        protected Transform[] Joints;
        protected JointPose[] Posed;
        protected Skeleton Skeleton;

        // For each joint: where it hung at first, and whether the preset names it or a clip moves it.
        Transform[] parents;
        bool[] isDriven;

        protected Transform Model => model != null ? model : transform;

        /// <summary>Makes the rig for a preset.</summary>
        protected abstract void Bind(Preset loaded, Binder binder);

        protected override void Load(Preset loaded)
        {
            if (Skeleton == null) ReadSkeleton();
            Binder binder = NewBinder(Bake);
            Bind(loaded, binder);
            foreach (int joint in binder.FoundJoints) isDriven[joint] = true;
            if (binder.MissingJoints.Count > 0)
                Debug.LogWarning("animtune: fill in Unmatched Joints for " + string.Join(", ", binder.MissingJoints) + ". Each must be below the model's object.", this);
            if (binder.MissingClips.Count > 0) Debug.LogWarning("animtune: add to Clips, or fill in Unmatched Clips for: " + string.Join(", ", binder.MissingClips), this);
        }

        protected virtual void OnValidate()
        {
            if (preset == null || Application.isPlaying) return;
            ReadSkeleton();
            Binder binder = NewBinder(clip => null);
            bool isBound = Try(() => Bind(new Preset(preset.text), binder));
            Skeleton = null;
            if (!isBound) return;
            unmatchedJoints.RemoveAll(slot => slot.joint == null && !binder.MissingJoints.Contains(slot.name));
            foreach (string missing in binder.MissingJoints)
                if (unmatchedJoints.All(slot => slot.name != missing)) unmatchedJoints.Add(new JointSlot { name = missing });
            OfferSlots(binder.MissingClips.Where(clipName => Named(clipName) == null).ToArray());
        }

        protected JointPose[] Read(JointPose[] pose)
        {
            for (int joint = 0; joint < Joints.Length; joint++)
                if (IsAttached(joint)) pose[joint] = Joints[joint].ReadPose();
            return pose;
        }

        protected void Write(JointPose[] pose)
        {
            for (int joint = 0; joint < Joints.Length; joint++)
                if (IsAttached(joint)) Joints[joint].WritePose(pose[joint]);
        }

        /// <summary>Leaves alone what the game has hung from the model, such as a camera.</summary>
        internal void WriteDriven(JointPose[] pose)
        {
            for (int joint = 0; joint < Joints.Length; joint++)
                if (isDriven[joint] && IsAttached(joint)) Joints[joint].WritePose(pose[joint]);
        }

        /// <summary>False once the game has destroyed a joint, or has taken it off as it would a dropped gun.</summary>
        internal bool IsAttached(int joint) => Joints[joint] != null && Joints[joint].parent == parents[joint];

        void ReadSkeleton()
        {
            Joints = Model.Below().ToArray();
            parents = Array.ConvertAll(Joints, joint => joint.parent);
            isDriven = new bool[Joints.Length];
            Skeleton = new Skeleton(Array.ConvertAll(Joints, joint => joint.name),
                Array.ConvertAll(parents, parent => Array.IndexOf(Joints, parent)), Read(new JointPose[Joints.Length]));
            Posed = Skeleton.NewPose();
        }

        Binder NewBinder(Func<string, BakedClip> findClip)
        {
            var binder = new Binder(Skeleton, findClip);
            foreach (JointSlot slot in unmatchedJoints.Where(slot => slot.joint != null)) binder.Chosen[slot.name] = Array.IndexOf(Joints, slot.joint);
            return binder;
        }

        BakedClip Bake(string clipName)
        {
            AnimationClip clip = InSlot(clipName) ?? Named(clipName);
            if (clip == null) return null;
            JointPose modelBefore = Model.ReadPose();
            JointPose[] before = Read(Skeleton.NewPose());
            // A clip's paths count from the root of its import, which may be below the model's object.
            Transform root = new[] { Model }.Concat(Model.Below()).FirstOrDefault(node => DrivesJointsFrom(node, clip));
            if (root == null)
                Debug.LogWarning("animtune: the clip for " + clipName + " moves nothing below " + Model.name + ", so it is the rest pose. "
                    + "Model must be the imported object or one above it, and an FBX needs Preserve Hierarchy.", this);
            Write(Skeleton.Rest);
            float start = StartOf(clip);
            var baked = new BakedClip(clip.length - start, BakedFramesPerSecond, time =>
            {
                // At its very end, a looping clip would wrap to its start.
                if (root != null) clip.SampleAnimation(root.gameObject, Math.Min(start + (float)time, clip.length * 0.999999f));
                return Read(Skeleton.NewPose());
            });
            Write(before);
            Model.WritePose(modelBefore);
            return baked;
        }

        // Puts each joint where no clip would, and notes those that the clip then sets.
        bool DrivesJointsFrom(Transform root, AnimationClip clip)
        {
            if (root.childCount == 0) return false;
            // Outside the editor, Unity samples a clip only on an object that has an Animator.
            Animator added = !clip.legacy && root.GetComponent<Animator>() == null ? root.gameObject.AddComponent<Animator>() : null;
            var odd = new JointPose(Vec3D.One * 1.234, Quat.FromDegrees(Vec3D.One * 12.34), Vec3D.One * 1.234);
            Write(Array.ConvertAll(Joints, joint => odd));
            JointPose[] marked = Read(Skeleton.NewPose());
            clip.SampleAnimation(root.gameObject, 0);
            JointPose[] sampled = Read(Skeleton.NewPose());
            int[] moved = Enumerable.Range(0, Joints.Length).Where(joint => !sampled[joint].Equals(marked[joint])).ToArray();
            if (moved.All(joint => Joints[joint] == root))
            {
                if (added != null) DestroyImmediate(added);
                return false;
            }
            foreach (int joint in moved) isDriven[joint] = true;
            return true;
        }
    }
}
#endif
