#if UNITY_5_3_OR_NEWER
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Animtune
{
    /// <summary>A component that poses a model's Transforms. The model must be saved in its rest pose.</summary>
    public abstract class AnimtuneRigBehaviour : AnimtuneBehaviour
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

        [Tooltip("The clips that the preset names, without root motion.")]
        public AnimationClip[] clips = { };

        [Tooltip("Joints that were not found by name appear here. Drag each one's Transform in.")]
        public List<JointSlot> unmatchedJoints = new List<JointSlot>();

        protected Transform[] Joints;
        protected JointPose[] Posed;
        protected Skeleton Skeleton;

        protected Transform Model => model != null ? model : transform;

        /// <summary>Makes the rig for a preset.</summary>
        protected abstract void Bind(Preset loaded, Binder binder);

        protected override void Load(Preset loaded)
        {
            if (Skeleton == null) ReadSkeleton();
            Binder binder = NewBinder(Bake);
            Bind(loaded, binder);
            if (binder.MissingJoints.Count > 0)
                Debug.LogWarning("animtune: fill in Unmatched Joints for " + string.Join(", ", binder.MissingJoints) + ". Each must be below the model's object.", this);
            if (binder.MissingClips.Count > 0) Debug.LogWarning("animtune: add to Clips: " + string.Join(", ", binder.MissingClips), this);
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
        }

        protected JointPose[] Read(JointPose[] pose)
        {
            for (int joint = 0; joint < Joints.Length; joint++)
                if (Joints[joint] != null) pose[joint] = Joints[joint].ReadPose();
            return pose;
        }

        protected void Write(JointPose[] pose)
        {
            for (int joint = 0; joint < Joints.Length; joint++)
                if (Joints[joint] != null) Joints[joint].WritePose(pose[joint]);
        }

        static IEnumerable<Transform> Below(Transform node) => node.Cast<Transform>().SelectMany(child => new[] { child }.Concat(Below(child)));

        void ReadSkeleton()
        {
            Joints = Below(Model).ToArray();
            Skeleton = new Skeleton(Array.ConvertAll(Joints, joint => joint.name),
                Array.ConvertAll(Joints, joint => Array.IndexOf(Joints, joint.parent)), Read(new JointPose[Joints.Length]));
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
            int found = Binder.Match(Array.ConvertAll(clips, clip => clip != null ? clip.name : ""), clipName);
            if (found < 0) return null;
            // Outside the editor, Unity samples a clip only on an object that has an Animator.
            if (!clips[found].legacy && Model.GetComponent<Animator>() == null) Model.gameObject.AddComponent<Animator>();
            JointPose root = Model.ReadPose();
            Write(Skeleton.Rest);
            var baked = new BakedClip(clips[found].length, BakedFramesPerSecond, time =>
            {
                // At its very end, a looping clip would wrap to its start.
                clips[found].SampleAnimation(Model.gameObject, Math.Min((float)time, clips[found].length * 0.999999f));
                return Read(Skeleton.NewPose());
            });
            Write(Skeleton.Rest);
            Model.WritePose(root);
            return baked;
        }
    }
}
#endif
