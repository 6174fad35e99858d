#if UNITY_5_3_OR_NEWER
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Animtune
{
    /// <summary>The Transforms below a character's model, and the poses that pass between them and the library.</summary>
    sealed class CharacterBones
    {
        /// <summary>The game's own pose before a step, and the library's after it.</summary>
        public readonly Native.Local[] Locals;

        readonly Transform[] nodes, parentNodes;
        readonly int[] parents;
        readonly bool[] isJoint;
        readonly float[] weights;

        // The game's own pose, and what was last put over it.
        readonly Native.Local[] own, written;

        /// <summary>The model must be in its rest pose.</summary>
        public CharacterBones(Transform model, NativeAnimator animator)
        {
            nodes = model.Below().ToArray();
            if (nodes.Length == 0) throw new PresetException("there are no joints below " + model.name + "; set Model to the model's object");
            parentNodes = Array.ConvertAll(nodes, node => node.parent);
            parents = Array.ConvertAll(parentNodes, parent => Array.IndexOf(nodes, parent));
            Locals = Array.ConvertAll(nodes, LocalOf);
            own = (Native.Local[])Locals.Clone();
            written = (Native.Local[])Locals.Clone();
            isJoint = new bool[nodes.Length];
            weights = new float[nodes.Length];
            animator.Bind(Array.ConvertAll(nodes, node => node.name), parents, Locals);
            FindJoints(animator);
        }

        public void FindJoints(NativeAnimator animator)
        {
            for (int bone = 0; bone < nodes.Length; bone++) isJoint[bone] = animator.Poses(bone);
        }

        /// <summary>A bone that is as it was last written has not been set by the game since, so the game's last pose of it stands.</summary>
        public void Read()
        {
            for (int bone = 0; bone < nodes.Length; bone++)
            {
                if (!IsAttached(bone)) continue;
                Native.Local now = LocalOf(nodes[bone]), last = written[bone], before = own[bone];
                own[bone] = new Native.Local(
                    now.Position.Equals(last.Position) ? before.Position : now.Position,
                    now.Rotation.Equals(last.Rotation) ? before.Rotation : now.Rotation,
                    now.Scale.Equals(last.Scale) ? before.Scale : now.Scale);
            }
            own.CopyTo(Locals, 0);
        }

        public void Write(float weight, List<AnimtuneCharacter.BoneWeight> mask)
        {
            for (int bone = 0; bone < nodes.Length; bone++)
            {
                weights[bone] = parents[bone] < 0 ? 1 : weights[parents[bone]];
                for (int entry = 0; entry < mask.Count; entry++)
                    if (ReferenceEquals(mask[entry].bone, nodes[bone])) weights[bone] = mask[entry].weight;
                if (!isJoint[bone] || !IsAttached(bone)) continue;
                float share = weight * weights[bone];
                nodes[bone].localPosition = Vector3.Lerp(own[bone].Position, Locals[bone].Position, share);
                nodes[bone].localRotation = Quaternion.Slerp(own[bone].Rotation, Locals[bone].Rotation, share);
                nodes[bone].localScale = Vector3.Lerp(own[bone].Scale, Locals[bone].Scale, share);
                written[bone] = LocalOf(nodes[bone]);
            }
        }

        // One that the game has destroyed, or has taken off as it would a dropped gun, is left alone.
        bool IsAttached(int bone) => nodes[bone] != null && nodes[bone].parent == parentNodes[bone];

        static Native.Local LocalOf(Transform node) => new Native.Local(node.localPosition, node.localRotation, node.localScale);
    }
}
#endif
