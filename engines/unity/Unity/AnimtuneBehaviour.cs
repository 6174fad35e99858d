#if UNITY_5_3_OR_NEWER
using System;
using UnityEngine;

namespace Animtune
{
    /// <summary>A component that plays a preset. In Unity's editor it follows the file, so an export shows while the game runs.</summary>
    public abstract class AnimtuneBehaviour : MonoBehaviour
    {
        [Tooltip("The .json that animtune exported.")]
        public TextAsset preset;

        /// <summary>Compiles the preset, or retunes what is playing.</summary>
        protected abstract void Load(Preset loaded);

        protected virtual void Awake()
        {
            if (preset == null) Debug.LogError("animtune: choose a preset for " + name, this);
            enabled &= preset != null && Try(() => Load(new Preset(preset.text)));
        }

        protected bool Try(Action action)
        {
            try
            {
                action();
                return true;
            }
            catch (PresetException error)
            {
                Debug.LogError("animtune: " + preset.name + ": " + error.Message, this);
                return false;
            }
        }

        protected virtual void OnEnable()
        {
#if UNITY_EDITOR
            FollowFile();
#endif
        }

        protected virtual void OnDisable()
        {
#if UNITY_EDITOR
            StopFollowingFile();
#endif
        }

#if UNITY_EDITOR
        // While you tune, Unity's window has lost the focus, and its game would stop. The setting is put back afterward.
        static int followers;
        static bool ranInBackground;

        PresetFile file;
        bool isFollowing;

        void FollowFile()
        {
            string path = preset == null ? "" : UnityEditor.AssetDatabase.GetAssetPath(preset);
            if (path.Length == 0 || isFollowing) return;
            file = file ?? new PresetFile(path);
            isFollowing = true;
            if (followers++ == 0) ranInBackground = Application.runInBackground;
            Application.runInBackground = true;
            InvokeRepeating(nameof(Reload), 0.25f, 0.25f);
        }

        void StopFollowingFile()
        {
            if (!isFollowing) return;
            isFollowing = false;
            if (--followers == 0) Application.runInBackground = ranInBackground;
            CancelInvoke(nameof(Reload));
        }

        // Unity's messages do not reach a base class's private methods.
        protected void Reload() => Try(() =>
        {
            Preset changed = file.Poll();
            if (changed != null) Load(changed);
        });
#endif
    }
}
#endif
