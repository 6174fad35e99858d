#if UNITY_5_3_OR_NEWER
using System;
using System.Linq;
using UnityEngine;

namespace Animtune
{
    /// <summary>Drives the blend tree that Tools > animtune > Build Locomotion Blend Tree makes.</summary>
    [AddComponentMenu("animtune/Locomotion")]
    public sealed class AnimtuneLocomotion : AnimtuneClipBehaviour
    {
        public const string BlendParameter = "AnimtuneBlend", SpeedParameter = "AnimtuneSpeed", MoveLayer = "Animtune Move";
        static readonly int BlendId = Animator.StringToHash(BlendParameter), SpeedId = Animator.StringToHash(SpeedParameter);
        internal const string MoveState = "Move";
        static readonly int MoveId = Animator.StringToHash(MoveState);

        /// <summary>In cycles: an Animator that is further than this from the controller's phase is put back in step.</summary>
        const float MostDrift = 0.05f;

        [Tooltip("With none, it is the first on this object or below it.")]
        public Animator animator;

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
        SpeedMeter meter;
        float lift;

        public LocomotionController Controller { get; private set; }

        public Animator FindAnimator() => animator != null ? animator : GetComponentInChildren<Animator>();

        /// <summary>The user's clip for one of the controller's, or null.</summary>
        public AnimationClip FindClip(string clipName) => InSlot(clipName) ?? NamedGait(clipName);

        AnimationClip NamedGait(string clipName) => Named(clipName + BlendTreePlan.StrideSuffix) ?? Named(clipName);

        void OnValidate()
        {
            if (preset == null || Application.isPlaying) return;
            Try(() =>
            {
                string[] names = new LocomotionController(new Preset(preset.text)).Clips;
                OfferSlots(names.Where(clipName => clipName.Length > 0 && NamedGait(clipName) == null).ToArray());
            });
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
            seconds = Array.ConvertAll(plan.Children, child => SecondsInTree(FindClip(Controller.Clips[child.Clip])));
        }

        // For a clip whose first key is after 0, the menu puts a copy in the tree that starts at that key.
        float SecondsInTree(AnimationClip clip)
        {
            if (clip == null) return 1;
            return animator.runtimeAnimatorController.animationClips.Contains(clip) ? clip.length : clip.length - StartOf(clip);
        }

        protected override void OnEnable()
        {
            base.OnEnable();
            meter = new SpeedMeter(transform);
            StartCoroutine(PhysicsTicks.Each(this, meter.AfterTick));
        }

        protected override void OnDisable()
        {
            base.OnDisable();
            StopAllCoroutines();
        }

        // The Animator may not be ready in Awake.
        protected override void Awake() { }

        void Start()
        {
            base.Awake();
            // It may have been put in its place since it was switched on.
            meter.Restart();
        }

        // By now the game has moved it.
        void LateUpdate() => meter.AfterFrame();

        void Update()
        {
            if (measuresSpeed) speed = meter.Speed;
            float scale = animator.transform.lossyScale.y / tunedScale;
            float lastPhase = Controller.Output.Phase;
            LocomotionOutput output = Controller.Step(Controller.SpeedFor(speed, scale), Time.deltaTime);
            KeepInStep(lastPhase, output);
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

        // An Animator starts again when its object is switched off and on, and the footfalls would then be at the wrong times.
        void KeepInStep(float lastPhase, LocomotionOutput output)
        {
            if (!animator.isActiveAndEnabled) return;
            AnimatorStateInfo playing = animator.GetCurrentAnimatorStateInfo(layer);
            double drift = Math.Abs(Maths.Fract(playing.normalizedTime - lastPhase + 0.5) - 0.5);
            if (playing.shortNameHash == MoveId && drift > MostDrift + Math.Abs(output.CyclesPerSecond) * Time.deltaTime)
                animator.Play(MoveId, layer, output.Phase);
        }
    }
}
#endif
