#if UNITY_5_3_OR_NEWER
using System;
using UnityEngine;

namespace Animtune
{
    /// <summary>Poses a character by a blendspace, with its boost, its fidgets and its pinned feet.</summary>
    [AddComponentMenu("animtune/Blendspace")]
    public sealed class AnimtuneBlendspace : AnimtuneRigBehaviour
    {
        [Tooltip("One value for each axis that an input drives, in the preset's order.")]
        public float[] inputs = { };

        BlendspaceRig rig;
        string[] inputNames = { };

        public BlendspaceController Controller { get; private set; }

        /// <summary>Sets an axis by its name. Returns whether there is one.</summary>
        public bool Set(string axis, float value)
        {
            int slot = Array.IndexOf(inputNames, axis);
            if (slot >= 0 && slot < inputs.Length) inputs[slot] = value;
            return slot >= 0;
        }

        protected override void Bind(Preset loaded, Binder binder) => rig = new BlendspaceRig(loaded, binder);

        protected override void Load(Preset loaded)
        {
            if (Controller == null) Controller = new BlendspaceController(loaded);
            else Controller.Retune(loaded);
            inputNames = Controller.InputNames;
            Array.Resize(ref inputs, inputNames.Length);
            base.Load(loaded);
        }

        void LateUpdate()
        {
            rig.Apply(Controller.Step(inputs, Time.deltaTime), Posed);
            WriteDriven(Posed);
        }
    }
}
#endif
