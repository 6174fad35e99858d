#if UNITY_5_3_OR_NEWER
using System;
using UnityEngine;

namespace Animtune
{
    /// <summary>Plays a board's motions and named tweens. Each sets a Transform in its parent's space, so a parent places it.</summary>
    [AddComponentMenu("animtune/Easing")]
    public sealed class AnimtuneEasing : AnimtuneBehaviour
    {
        [Serializable]
        public sealed class MotionSlot
        {
            public string name;
            public Transform node;
        }

        // A glTF camera looks along its -Z, and Unity's along its +Z.
        static readonly Quaternion AboutFace = new Quaternion(0, 1, 0, 0);

        [Tooltip("Children of the board. Any may be empty.")]
        public Transform cursor, highlight, piece, boardCamera;

        [Tooltip("What each named motion moves.")]
        public MotionSlot[] motions = { };

        [Tooltip("The pointer's tile, in the board's space.")]
        public Vector3 cursorTarget;
        public bool isHighlighted;

        public EasingController Controller { get; private set; }

        /// <summary>Makes a piece the one that hops.</summary>
        public void Select(Transform picked)
        {
            piece = picked;
            Controller.Hop.Place(picked.localPosition.ToPreset(), (float)picked.localRotation.ToPreset().ToDegrees().Y);
        }

        public void MoveTo(Vector3 tile) => Controller.Hop.MoveTo(tile.ToPreset());
        public void Play(string motion) => Controller.Motion(motion)?.Play();
        public void Reverse(string motion) => Controller.Motion(motion)?.Reverse();

        protected override void Load(Preset loaded)
        {
            if (Controller != null)
            {
                Controller.Retune(loaded);
                return;
            }
            Controller = new EasingController(loaded);
            if (piece != null) Select(piece);
        }

        void OnValidate()
        {
            if (preset == null || Application.isPlaying) return;
            Try(() => motions = Array.ConvertAll(new EasingController(new Preset(preset.text)).Motions,
                motion => Array.Find(motions, slot => slot.name == motion.Name) ?? new MotionSlot { name = motion.Name }));
        }

        void Update()
        {
            EasingOutput output = Controller.Step(new EasingInput { CursorTarget = cursorTarget.ToPreset(), IsHighlighted = isHighlighted }, Time.deltaTime);
            Move(cursor, output.Cursor);
            Move(highlight, output.Highlight);
            Move(piece, output.Hop);
            Move(boardCamera, output.Camera);
            if (boardCamera != null) boardCamera.localRotation *= AboutFace;
            foreach (MotionSlot slot in motions)
            {
                MotionTween motion = Controller.Motion(slot.name);
                if (motion != null) Move(slot.node, motion.State);
            }
        }

        static void Move(Transform node, MotionState state)
        {
            if (node != null) node.WritePose(state.Pose);
        }
    }
}
#endif
