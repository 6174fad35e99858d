#if UNITY_5_3_OR_NEWER
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Animtune
{
    /// <summary>
    /// Walks, runs, leans, jumps, aims and acts, and holds the character's feet on the ground. The game moves the character, and
    /// this poses it. It needs no clips and no Animator, and can go over an Animator's pose.
    /// </summary>
    [AddComponentMenu("animtune/Character")]
    [DefaultExecutionOrder(AfterTheGame)]
    public sealed class AnimtuneCharacter : AnimtuneBehaviour
    {
        const int AfterTheGame = 100;

        [Serializable]
        public sealed class BoneWeight
        {
            public Transform bone;
            [Range(0, 1)] public float weight;
        }

        [Tooltip("The .body.bytes that was exported with the preset.")]
        public TextAsset body;

        [Tooltip("The object above the model's joints, which are in their rest pose. With none, it is this object.")]
        public Transform model;

        [Tooltip("Lower it to let your own Animator show through, as for a climb.")]
        [Range(0, 1)] public float weight = 1;

        [Tooltip("How much of a bone, and of those below it, is taken over. It is 1 where none is given.")]
        public List<BoneWeight> mask = new List<BoneWeight>();

        [Tooltip("Keeps your own Animator's pose, and only pins its feet and stands them on the ground.")]
        public bool feetOnly;

        [Tooltip("Fades the feet stage.")]
        [Range(0, 1)] public float feetWeight = 1;

        [Tooltip("What the feet stand on.")]
        public LayerMask ground = Physics.DefaultRaycastLayers;

        [Tooltip("Turns the body the way that it goes, for a game that does not turn it.")]
        public bool turnsTowardVelocity;

        [Tooltip("Whether the velocity is read from how the model moves. Turn it off to set Velocity yourself.")]
        public bool measuresVelocity = true;

        [Tooltip("Over the ground, in the world, in metres a second. It is used where it is not measured.")]
        public Vector3 velocity;

        [Tooltip("Has it be in the air, whatever is under it. Jumps and falls are noticed without it.")]
        public bool airborne;

        [Tooltip("The name of the preset's other set of gaits that it moves by, such as crouch. Empty is the usual one.")]
        public string gaitSet = "";

        [Tooltip("Whether it aims at its target; or with no weapon, looks.")]
        public bool aiming;

        [Tooltip("What to aim at. With none, Target Point is used.")]
        public Transform target;
        public Vector3 targetPoint = new Vector3(0, 1.6f, 10);

        /// <summary>Called as a foot lands, with its name, the place under its toe and the ground's normal.</summary>
        public event Action<string, Vector3, Vector3> Footfall;

        /// <summary>Called as an action passes one of its events, with the names of both.</summary>
        public event Action<string, string> ActionEvent;

        /// <summary>Called as it comes down on the ground, with its speed in metres a second.</summary>
        public event Action<float> Landed;

        readonly Dictionary<string, float> axisValues = new Dictionary<string, float>();
        NativeAnimator animator;
        CharacterBones bones;
        CharacterController capsule;
        Transform ownObject;
        Native.Frame frame;
        Native.State state;
        bool hasTeleported, hasFailed;
        string checkedGaitSet;

        public bool IsInAir => state.InAir != 0;

        /// <summary>While it aims: where a shot starts, and its direction through the target. Otherwise both are zero.</summary>
        public Vector3 ShotOrigin => state.ShotOrigin.InUnity;
        public Vector3 ShotDirection => state.ShotDirection.InUnity;

        /// <summary>The height of the smooth line that the hips ride over, for a camera to follow on stairs.</summary>
        public float RideHeight => state.RideHeight;

        Transform Model => model != null ? model : transform;

        /// <summary>Starts one of the preset's actions. One that plays once interrupts the others of that kind.</summary>
        public void Play(string action)
        {
            int index = FindAction(action);
            if (index >= 0) Native.animtune_animator_play(animator.Handle, (UIntPtr)index);
        }

        /// <summary>Fades an action out.</summary>
        public void Stop(string action)
        {
            int index = FindAction(action);
            if (index >= 0) Native.animtune_animator_stop(animator.Handle, (UIntPtr)index);
        }

        /// <summary>Whether an action has been started, and has neither ended nor been stopped.</summary>
        public bool IsPlaying(string action)
        {
            int index = FindAction(action);
            byte isPlaying = 0;
            if (index >= 0) Native.animtune_animator_is_playing(animator.Handle, (UIntPtr)index, out isPlaying);
            return isPlaying != 0;
        }

        /// <summary>Sets one of the blendspace's axes by its name. Returns whether there is one.</summary>
        public bool Set(string axis, float value)
        {
            axisValues[axis] = value;
            return animator != null && Array.IndexOf(animator.Axes, axis) >= 0;
        }

        /// <summary>Call it when you put the character somewhere else. A jump of over a metre is noticed without it.</summary>
        public void Teleport() => hasTeleported = true;

        protected override void Load(Preset loaded)
        {
            if (body == null) throw new PresetException("choose its Body, which is the .body.bytes that was exported with it");
            checkedGaitSet = null;
            if (animator != null)
            {
                animator.Retune(loaded.Json, NewestBody());
                bones.FindJoints(animator);
                return;
            }
            var made = new NativeAnimator(loaded.Json, () => body.bytes);
            bones = new CharacterBones(Model, made);
            animator = made;
        }

        byte[] NewestBody()
        {
#if UNITY_EDITOR
            // Unity imports a changed file only when its window has the focus.
            string path = UnityEditor.AssetDatabase.GetAssetPath(body);
            if (System.IO.File.Exists(path)) return System.IO.File.ReadAllBytes(path);
#endif
            return body.bytes;
        }

        protected override void OnEnable()
        {
            base.OnEnable();
            capsule = GetComponentInParent<CharacterController>();
            Rigidbody carrier = GetComponentInParent<Rigidbody>();
            ownObject = capsule != null ? capsule.transform : carrier != null ? carrier.transform : transform;
            frame.WorldFromSkeleton = Native.Mirrored(Model.localToWorldMatrix);
            hasTeleported = true;
            StartCoroutine(PhysicsTicks.Each(Model, AfterTick));
        }

        protected override void OnDisable()
        {
            base.OnDisable();
            StopAllCoroutines();
        }

        void OnDestroy()
        {
            animator?.Dispose();
            animator = null;
        }

        void AfterTick(bool isDrawnThere)
        {
            Matrix4x4 worldFromSkeleton = isDrawnThere ? Native.Mirrored(Model.localToWorldMatrix) : frame.WorldFromSkeleton;
            // What is wrong with a tick is wrong with the next frame too, which reports it.
            if (animator != null) Native.animtune_animator_tick(animator.Handle, ref worldFromSkeleton, Time.fixedDeltaTime);
        }

        void LateUpdate()
        {
            // A character that grows from nothing has no pose at first.
            Vector3 size = Model.lossyScale;
            if (animator == null || size.x * size.y * size.z == 0) return;
            FillFrame();
            bones.Read();
            IntPtr rays = CharacterGround.For(ownObject, ground);
            int status = Native.animtune_animator_follow(animator.Handle, ref frame, rays, IntPtr.Zero, Time.deltaTime, bones.Locals, (UIntPtr)bones.Locals.Length);
            if (status != Native.Ok && !hasFailed) Debug.LogError("animtune: " + name + " is not posed: " + Native.LastError, this);
            hasFailed = status != Native.Ok;
            if (hasFailed) return;
            hasTeleported = false;
            bones.Write(weight, mask);
            Native.animtune_animator_state(animator.Handle, out state);
            RaiseEvents();
        }

        void FillFrame()
        {
            frame.WorldFromSkeleton = Native.Mirrored(Model.localToWorldMatrix);
            frame.Velocity = new Native.Point(velocity);
            frame.HasVelocity = Native.Flag(!measuresVelocity);
            frame.OnFloor = Native.Flag(capsule != null && capsule.isGrounded);
            frame.TurnsTowardVelocity = Native.Flag(turnsTowardVelocity);
            frame.FeetOnly = Native.Flag(feetOnly);
            frame.Controls = new Native.Controls
            {
                Target = new Native.Point(target != null ? target.position : targetPoint),
                Axis0 = Axis(0),
                Axis1 = Axis(1),
                Axis2 = Axis(2),
                Axis3 = Axis(3),
                Axis4 = Axis(4),
                Axis5 = Axis(5),
                FeetFade = 1 - feetWeight,
                GaitSet = (uint)(FindGaitSet() + 1),
                Aiming = Native.Flag(aiming),
                InAir = Native.Flag(airborne),
                Teleported = Native.Flag(hasTeleported),
            };
        }

        float Axis(int index)
        {
            float value = 0;
            if (index < animator.Axes.Length) axisValues.TryGetValue(animator.Axes[index], out value);
            return value;
        }

        int FindGaitSet()
        {
            int index = Array.IndexOf(animator.GaitSets, gaitSet);
            if (index < 0 && !string.IsNullOrEmpty(gaitSet) && gaitSet != checkedGaitSet) LogLack("set of gaits", gaitSet, animator.GaitSets);
            checkedGaitSet = gaitSet;
            return index;
        }

        int FindAction(string action)
        {
            if (animator == null) return -1;
            int index = Array.IndexOf(animator.Actions, action);
            if (index < 0) LogLack("action", action, animator.Actions);
            return index;
        }

        void LogLack(string kind, string wanted, string[] known) =>
            Debug.LogError("animtune: " + preset.name + " has no " + kind + " \"" + wanted + "\"; it has: " + string.Join(", ", known), this);

        // A listener may destroy the character.
        void RaiseEvents()
        {
            for (int index = 0; animator != null && index < animator.Feet.Length; index++)
            {
                Native.Foot foot;
                Native.animtune_animator_foot(animator.Handle, (UIntPtr)index, out foot);
                if (foot.Landed != 0) Footfall?.Invoke(animator.Feet[index], foot.Place.InUnity, foot.Normal.InUnity);
            }
            for (int index = 0; animator != null && index < state.EventCount; index++)
            {
                Native.Event passed;
                if (Native.animtune_animator_event(animator.Handle, (UIntPtr)index, out passed) == Native.Ok)
                    ActionEvent?.Invoke(animator.Actions[(int)passed.Action], animator.Events[(int)passed.Name]);
            }
            if (state.HasLanded != 0) Landed?.Invoke(state.LandingSpeed);
        }
    }
}
#endif
