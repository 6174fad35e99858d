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

#if UNITY_EDITOR
        PresetFile file;

        protected virtual void OnEnable()
        {
            string path = preset == null ? "" : UnityEditor.AssetDatabase.GetAssetPath(preset);
            if (path.Length == 0) return;
            file = file ?? new PresetFile(path);
            InvokeRepeating(nameof(Reload), 0.25f, 0.25f);
        }

        protected virtual void OnDisable() => CancelInvoke(nameof(Reload));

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
