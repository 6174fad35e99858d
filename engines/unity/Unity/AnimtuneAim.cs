#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Animtune
{
    /// <summary>Turns a character toward a target, and scrubs its sweep.</summary>
    [AddComponentMenu("animtune/Aim")]
    public sealed class AnimtuneAim : AnimtuneRigBehaviour
    {
        [Tooltip("What to aim at. With none, Target Point is used.")]
        public Transform target;
        public Vector3 targetPoint = new Vector3(0, 1.6f, 10);

        [Tooltip("The character's velocity in the world, in metres a second.")]
        public Vector3 velocity;

        [Tooltip("Whether the layers go over your own Animator's pose, in place of the preset's idle, moving and jumping clips.")]
        public bool overAnimator;

        AimRig rig;
        bool jumps;
        float height;

        public AimController Controller { get; private set; }

        /// <summary>Where a shot starts, and its direction.</summary>
        public Vector3 Spawn => Controller.Output.Spawn.ToUnity();
        public Vector3 Direction => Controller.Output.Direction.ToUnity();

        /// <summary>Plays the jump. It lifts the model if that is a child of this object.</summary>
        public void Jump() => jumps = true;

        /// <summary>Aims where a pointer's ray meets the play plane.</summary>
        public void AimAlong(Ray ray) => targetPoint = Controller.TargetFromRay(ray.origin.ToPreset(), ray.direction.ToPreset())?.ToUnity() ?? targetPoint;

        protected override void Bind(Preset loaded, Binder binder) => rig = new AimRig(loaded, binder);

        protected override void Load(Preset loaded)
        {
            if (Controller == null) Controller = new AimController(loaded);
            else Controller.Retune(loaded);
            base.Load(loaded);
        }

        // A joint that the Animator does not key must not keep the last frame's layers.
        void Update()
        {
            if (overAnimator) WriteDriven(Skeleton.Rest);
        }

        void LateUpdate()
        {
            Vector3 head = rig.Head < 0 ? Model.position + Vector3.up * 1.6f : Model.TransformPoint(((Vec3)Skeleton.Matrix(Posed, rig.Head).Origin).ToUnity());
            var input = new AimInput((target != null ? target.position : targetPoint).ToPreset(), head.ToPreset())
            {
                Body = transform.position.ToPreset(),
                Speed = velocity.ToPreset().Dot(Controller.Forward),
                Jump = jumps,
            };
            jumps = false;
            AimOutput output = Controller.Step(input, Time.deltaTime);
            if (overAnimator) Read(Posed);
            else rig.ApplyBase(output, Posed);
            rig.ApplyLayers(output, Posed);
            WriteDriven(Posed);
            Model.rotation = Quat.FromDegrees(new Vec3D(0, output.Yaw, 0)).ToUnity();
            if (Model != transform) Model.position += Vector3.up * (output.Height - height);
            height = output.Height;
        }
    }
}
#endif
