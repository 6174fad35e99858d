#if UNITY_5_3_OR_NEWER
using System;
using UnityEngine;

namespace Animtune
{
    /// <summary>Drives the blend tree that Tools > animtune > Build Locomotion Blend Tree makes.</summary>
    [AddComponentMenu("animtune/Locomotion")]
    public sealed class AnimtuneLocomotion : AnimtuneBehaviour
    {
        public const string BlendParameter = "AnimtuneBlend", SpeedParameter = "AnimtuneSpeed", MoveLayer = "Animtune Move";
        static readonly int BlendId = Animator.StringToHash(BlendParameter), SpeedId = Animator.StringToHash(SpeedParameter);

        [Tooltip("With none, it is the first on this object or below it.")]
        public Animator animator;

        [Tooltip("The idle and moving clips that the preset names, without root motion. A gait's .stride clip is preferred.")]
        public AnimationClip[] clips = { };

        [Tooltip("Whether the speed is read from how this object moves over the ground.")]
        public bool measuresSpeed = true;

        [Tooltip("In metres a second. Set it from your own script if it is not measured.")]
        public float speed;

        [Tooltip("The model's scale at which it is as large as it was in animtune.")]
        public float tunedScale = 1;

        /// <summary>Called with a foot's name as it lands, for a gait set.</summary>
        public event Action<string> Footfall;

        BlendTreePlan plan;
        float[] seconds;
        int layer;
        Vector3 lastPosition;
        float lift;

        public LocomotionController Controller { get; private set; }

        public Animator FindAnimator() => animator != null ? animator : GetComponentInChildren<Animator>();

        /// <summary>The user's clip for one of the controller's, or null.</summary>
        public AnimationClip FindClip(string clipName)
        {
            string[] names = Array.ConvertAll(clips, clip => clip != null ? clip.name : "");
            int found = Binder.Match(names, clipName + BlendTreePlan.StrideSuffix);
            if (found < 0) found = Binder.Match(names, clipName);
            return found < 0 ? null : clips[found];
        }

        protected override void Load(Preset loaded)
        {
            animator = FindAnimator();
            layer = animator == null ? -1 : animator.GetLayerIndex(MoveLayer);
            if (layer < 0) throw new PresetException("there is no blend tree yet; choose Tools > animtune > Build Locomotion Blend Tree");
            if (Controller == null) Controller = new LocomotionController(loaded);
            else Controller.Retune(loaded);
            // The tree keeps the thresholds that it was built with.
            plan = new BlendTreePlan(Controller, plan);
            seconds = Array.ConvertAll(plan.Children, child =>
            {
                AnimationClip clip = FindClip(Controller.Clips[child.Clip]);
                return clip != null ? clip.length : 1;
            });
            lastPosition = transform.position;
        }

        // The Animator may not be ready in Awake.
        protected override void Awake() { }

        void Start() => base.Awake();

        void Update()
        {
            Vector3 position = transform.position, moved = position - lastPosition;
            lastPosition = position;
            if (measuresSpeed && Time.deltaTime > 0) speed = new Vector3(moved.x, 0, moved.z).magnitude / Time.deltaTime;
            float scale = animator.transform.lossyScale.y / tunedScale;
            LocomotionOutput output = Controller.Step(Controller.SpeedFor(speed, scale), Time.deltaTime);
            plan.Follow(seconds);
            animator.SetFloat(BlendId, plan.Blend);
            animator.SetFloat(SpeedId, plan.StateSpeed);
            animator.SetLayerWeight(layer, plan.Moving);
            if (animator.transform != transform)
            {
                animator.transform.position += Vector3.up * (output.Lift * scale - lift);
                lift = output.Lift * scale;
            }
            for (int foot = 0; foot < output.Landed.Length; foot++)
                if (output.Landed[foot]) Footfall?.Invoke(Controller.Feet[foot]);
        }
    }
}
#endif
