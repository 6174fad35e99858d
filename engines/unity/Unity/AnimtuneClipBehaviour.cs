#if UNITY_5_3_OR_NEWER
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Animtune
{
    /// <summary>A component that plays the user's own clips, by the names that they have in the preset.</summary>
    public abstract class AnimtuneClipBehaviour : AnimtuneBehaviour
    {
        [Serializable]
        public sealed class ClipSlot
        {
            public string name;
            public AnimationClip clip;
        }

        [Serializable]
        sealed class FirstKey
        {
            public AnimationClip clip = null;
            public float time = 0;
        }

        [Tooltip("The clips that the preset names, without root motion. For a gait, its .stride clip is preferred.")]
        public AnimationClip[] clips = { };

        [Tooltip("Clips that were not found by name appear here, as an FBX's do, which are named after their take. Drag each one in.")]
        public List<ClipSlot> unmatchedClips = new List<ClipSlot>();

        // Only the editor can read a clip's keys, so these are saved for the built game.
        [SerializeField, HideInInspector]
        List<FirstKey> firstKeys = new List<FirstKey>();

        internal AnimationClip InSlot(string clipName) => unmatchedClips.FirstOrDefault(slot => slot.name == clipName && slot.clip != null)?.clip;

        internal AnimationClip Named(string clipName) => ByName(clipName, clip => clip.name);

        /// <summary>The time in a clip that is 0 in the preset.</summary>
        internal float StartOf(AnimationClip clip)
        {
#if UNITY_EDITOR
            return ClipKeys.FirstTime(clip);
#else
            return firstKeys.Where(first => first.clip == clip).Select(first => first.time).FirstOrDefault();
#endif
        }

        /// <summary>Gives each of these names a slot. One that is a clip's file's name is filled in.</summary>
        internal void OfferSlots(ICollection<string> unmatched)
        {
            unmatchedClips.RemoveAll(slot => slot.clip == null && !unmatched.Contains(slot.name));
            foreach (string clipName in unmatched)
                if (unmatchedClips.All(slot => slot.name != clipName)) unmatchedClips.Add(new ClipSlot { name = clipName });
#if UNITY_EDITOR
            foreach (ClipSlot slot in unmatchedClips.Where(slot => slot.clip == null))
                slot.clip = ByName(slot.name, clip => System.IO.Path.GetFileNameWithoutExtension(UnityEditor.AssetDatabase.GetAssetPath(clip)));
            firstKeys.Clear();
            foreach (AnimationClip clip in clips.Concat(unmatchedClips.Select(slot => slot.clip)).Where(clip => clip != null))
                firstKeys.Add(new FirstKey { clip = clip, time = StartOf(clip) });
#endif
        }

        AnimationClip ByName(string clipName, Func<AnimationClip, string> nameOf)
        {
            int found = Binder.Match(Array.ConvertAll(clips, clip => clip != null ? nameOf(clip) : ""), clipName);
            return found < 0 ? null : clips[found];
        }
    }
}
#endif
