// Unity's order of events for one component, as its manual gives it.
using System;
using UnityEngine;

static partial class Harness
{
    sealed class PlayerLoop
    {
        // What the game and the Animator do in a frame.
        public Action Script = () => { }, Animate = () => { };
        public Rigidbody Body;

        readonly MonoBehaviour component;
        readonly Action update, lateUpdate;
        double sinceTick;
        Vector3 beforeTick, afterTick;

        public PlayerLoop(MonoBehaviour component)
        {
            this.component = component;
            update = Message(component, "Update");
            lateUpdate = Message(component, "LateUpdate");
            Wake(component);
        }

        public void Run(double seconds, int fps)
        {
            for (int frame = 0; frame < Math.Round(seconds * fps); frame++) Frame(1f / fps);
        }

        public void Frame(float dt)
        {
            for (sinceTick += dt; sinceTick >= Time.fixedDeltaTime; sinceTick -= Time.fixedDeltaTime) Tick();
            Time.deltaTime = dt;
            if (Body != null && Body.interpolation == RigidbodyInterpolation.Interpolate)
                root.position = Vector3.Lerp(beforeTick, afterTick, (float)sinceTick / Time.fixedDeltaTime);
            if (component.enabled) update();
            Script();
            Animate();
            if (component.enabled) lateUpdate();
        }

        // An Animator forgets its state while its object is off.
        public void SwitchOffAndOn()
        {
            Message(component, "OnDisable")();
            component.StopAllCoroutines();
            Animator animator = model.GetComponent<Animator>();
            if (animator != null) animator.cycles = 0;
            Message(component, "OnEnable")();
        }

        void Tick()
        {
            Time.deltaTime = Time.fixedDeltaTime;
            if (Body != null)
            {
                beforeTick = afterTick;
                afterTick += Body.velocity * Time.fixedDeltaTime;
                root.position = afterTick;
            }
            for (int index = 0; index < component.coroutines.Count; index++) component.coroutines[index].MoveNext();
        }
    }
}
