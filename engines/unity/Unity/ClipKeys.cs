#if UNITY_EDITOR
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Animtune
{
    /// <summary>animtune counts a clip's time from its first key. Unity's glTF importers keep that key's own time.</summary>
    static class ClipKeys
    {
        public static float FirstTime(AnimationClip clip)
        {
            AnimationCurve[] curves = AnimationUtility.GetCurveBindings(clip).Select(binding => AnimationUtility.GetEditorCurve(clip, binding)).ToArray();
            return Mathf.Max(curves.Where(curve => curve.length > 0).Select(curve => curve[0].time).DefaultIfEmpty(0).Min(), 0);
        }

        /// <summary>The clip if its first key is at 0, and otherwise a copy whose first key is.</summary>
        public static AnimationClip FromZero(AnimationClip clip)
        {
            float first = FirstTime(clip);
            if (first == 0) return clip;
            AnimationClip copy = Object.Instantiate(clip);
            copy.name = clip.name;
            foreach (EditorCurveBinding binding in AnimationUtility.GetCurveBindings(clip))
            {
                Keyframe[] keys = AnimationUtility.GetEditorCurve(clip, binding).keys;
                for (int key = 0; key < keys.Length; key++) keys[key].time -= first;
                AnimationUtility.SetEditorCurve(copy, binding, new AnimationCurve(keys));
            }
            AnimationClipSettings settings = AnimationUtility.GetAnimationClipSettings(copy);
            settings.stopTime = clip.length - first;
            AnimationUtility.SetAnimationClipSettings(copy, settings);
            return copy;
        }
    }
}
#endif
