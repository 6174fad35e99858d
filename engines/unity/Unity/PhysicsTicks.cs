#if UNITY_5_3_OR_NEWER
using System;
using System.Collections;
using UnityEngine;

namespace Animtune
{
    /// <summary>What moves in physics ticks stands still in the frames between them, so its speed is read at each tick.</summary>
    static class PhysicsTicks
    {
        /// <summary>
        /// A coroutine that calls back after each tick. It says whether the Transform is drawn where the tick has left it. One
        /// that a Rigidbody interpolates is not, and its motion is all in the frames.
        /// </summary>
        public static IEnumerator Each(Component moved, Action<bool> afterTick)
        {
            Rigidbody carrier = moved.GetComponentInParent<Rigidbody>();
            var tick = new WaitForFixedUpdate();
            while (true)
            {
                yield return tick;
                afterTick(carrier == null || carrier.interpolation == RigidbodyInterpolation.None);
            }
        }
    }
}
#endif
