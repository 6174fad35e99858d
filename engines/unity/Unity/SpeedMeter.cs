#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Animtune
{
    /// <summary>A Transform's speed over the ground, whether it is moved in physics ticks, in frames or in both.</summary>
    sealed class SpeedMeter
    {
        readonly Transform moved;
        Vector3 seen, inTicks, inFrames;

        public SpeedMeter(Transform moved)
        {
            this.moved = moved;
            Restart();
        }

        public float Speed => new Vector3(inTicks.x + inFrames.x, 0, inTicks.z + inFrames.z).magnitude;

        public void Restart() => seen = moved.position;

        public void AfterTick(bool isDrawnThere) => inTicks = isDrawnThere ? VelocityOver(Time.fixedDeltaTime) : Vector3.zero;

        public void AfterFrame()
        {
            if (Time.deltaTime > 0) inFrames = VelocityOver(Time.deltaTime);
        }

        Vector3 VelocityOver(float seconds)
        {
            Vector3 before = seen;
            seen = moved.position;
            return (seen - before) * (1 / seconds);
        }
    }
}
#endif
