#if UNITY_5_3_OR_NEWER
using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Animtune
{
    /// <summary>Answers the library's rays from Unity's physics, on the main thread.</summary>
    static class CharacterGround
    {
        // The library has only the delegate's address, so this keeps it alive.
        static readonly Native.Ground Delegate = Cast;
        static readonly IntPtr Address = Marshal.GetFunctionPointerForDelegate(Delegate);

        // A ray may pass through a ragdoll's colliders before it meets the ground.
        static readonly RaycastHit[] Hits = new RaycastHit[32];

        static Transform passedThrough;
        static int layers;

        /// <summary>The callback for one character's step. Its rays pass through all that is below its own object.</summary>
        public static IntPtr For(Transform own, int groundLayers)
        {
            passedThrough = own;
            layers = groundLayers;
            return Address;
        }

        [AOT.MonoPInvokeCallback(typeof(Native.Ground))]
        static byte Cast(IntPtr user, ref Native.Point from, float depth, ref Native.Surface surface)
        {
            try
            {
                int nearest = Nearest(from.InUnity, depth);
                if (nearest < 0) return 0;
                RaycastHit hit = Hits[nearest];
                surface.Point = new Native.Point(hit.point);
                surface.Normal = new Native.Point(hit.normal);
                if (hit.rigidbody != null) surface.Velocity = new Native.Point(hit.rigidbody.GetPointVelocity(hit.point));
                return 1;
            }
            catch (Exception error)
            {
                // It must not unwind through the library.
                Debug.LogException(error);
                return 0;
            }
        }

        // Hits come in no order.
        static int Nearest(Vector3 from, float depth)
        {
            int count = Physics.RaycastNonAlloc(from, Vector3.down, Hits, depth, layers, QueryTriggerInteraction.Ignore), nearest = -1;
            for (int index = 0; index < count; index++)
            {
                if (Hits[index].collider.transform.IsChildOf(passedThrough)) continue;
                if (nearest < 0 || Hits[index].distance < Hits[nearest].distance) nearest = index;
            }
            return nearest;
        }
    }
}
#endif
