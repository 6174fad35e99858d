#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Animtune
{
    /// <summary>Aims a turret or a robot arm. The model's root may move, turn and be scaled.</summary>
    [AddComponentMenu("animtune/Hierarchy")]
    public sealed class AnimtuneHierarchy : AnimtuneRigBehaviour
    {
        [Tooltip("What to aim at. With none, Target Point is used.")]
        public Transform target;
        public Vector3 targetPoint = new Vector3(0, 1, 10);

        HierarchyRig rig;

        public HierarchyController Controller { get; private set; }

        /// <summary>The muzzle or the tip in the world, and the way that it points.</summary>
        public Vector3 Muzzle => Model.TransformPoint(rig.InModel(Controller.Output.Muzzle).ToUnity());
        public Vector3 Direction => Model.TransformVector(Controller.Output.Direction.ToUnity()).normalized;

        protected override void Bind(Preset loaded, Binder binder) => rig = new HierarchyRig(loaded, binder);

        protected override void Load(Preset loaded)
        {
            if (Controller == null) Controller = new HierarchyController(loaded);
            else Controller.Retune(loaded);
            base.Load(loaded);
        }

        void LateUpdate()
        {
            Vec3 inModel = Model.InverseTransformPoint(target != null ? target.position : targetPoint).ToPreset();
            rig.Apply(Controller.Step(rig.InputFor(inModel), Time.deltaTime), Posed);
            foreach (int node in rig.Nodes)
                if (node >= 0 && IsAttached(node)) Joints[node].WritePose(Posed[node]);
        }
    }
}
#endif
