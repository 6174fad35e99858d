#if UNITY_5_3_OR_NEWER
using System;
using System.Runtime.InteropServices;
using System.Text;
using UnityEngine;

// The library fills the fields of its results.
#pragma warning disable 649

namespace Animtune
{
    /// <summary>The part of animtune.h that the Character component calls. Its space is the preset's, with X negated.</summary>
    static class Native
    {
        const string Library = "animtune";
        const CallingConvention C = CallingConvention.Cdecl;

        public const int Ok = 0;
        public const uint Actions = 2, Events = 3, GaitSets = 4, Axes = 5, Feet = 6;

        // A C bool is a byte, so that each struct is passed as it lies in memory, with no copy.

        public struct Point
        {
            public float X, Y, Z;

            public Point(Vector3 vector)
            {
                X = -vector.x;
                Y = vector.y;
                Z = vector.z;
            }

            public Vector3 InUnity => new Vector3(-X, Y, Z);
        }

        public struct Local
        {
            Point translation;
            float x, y, z, w;
            public Vector3 Scale;

            public Local(Vector3 position, Quaternion rotation, Vector3 scale)
            {
                translation = new Point(position);
                x = rotation.x;
                y = -rotation.y;
                z = -rotation.z;
                w = rotation.w;
                Scale = scale;
            }

            public Vector3 Position => translation.InUnity;
            public Quaternion Rotation => new Quaternion(x, -y, -z, w);
        }

        public struct Joint
        {
            public IntPtr Name;
            public int Parent;
            public Local Rest;
        }

        public struct Surface
        {
            public Point Point, Normal, Velocity;
        }

        public struct Controls
        {
            public Point Target;
            public float Axis0, Axis1, Axis2, Axis3, Axis4, Axis5, FeetFade;
            public uint GaitSet;
            public byte Aiming, InAir, Teleported;
        }

        public struct Frame
        {
            public Matrix4x4 WorldFromSkeleton;
            public Point Velocity;
            public Controls Controls;
            public byte HasVelocity, OnFloor, TurnsTowardVelocity, FeetOnly;
        }

        public struct State
        {
            public Matrix4x4 WorldFromModel;
            public Point ShotOrigin, ShotDirection;
            public float Yaw, RideHeight, AimWeight, Phase, LandingSpeed;
            public uint EventCount;
            public byte HasShot, HasLanded, InAir;
        }

        public struct Foot
        {
            public Point Place, Normal;
            public byte Planted, Landed;
        }

        public struct Event
        {
            public UIntPtr Action, Name;
        }

        [UnmanagedFunctionPointer(C)]
        public delegate byte Ground(IntPtr user, ref Point from, float depth, ref Surface hit);

        public sealed class Animator : SafeHandle
        {
            public Animator() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                animtune_animator_free(handle);
                return true;
            }
        }

        public static byte Flag(bool isSet) => isSet ? (byte)1 : (byte)0;

        /// <summary>Unity's matrices also lie column by column.</summary>
        public static Matrix4x4 Mirrored(Matrix4x4 matrix)
        {
            Matrix4x4 mirror = Matrix4x4.Scale(new Vector3(-1, 1, 1));
            return mirror * matrix * mirror;
        }

        public static string Text(IntPtr first)
        {
            int length = 0;
            while (Marshal.ReadByte(first, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(first, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        public static string LastError => Text(animtune_last_error());

        public static void Check(int status)
        {
            if (status != Ok) throw new PresetException(LastError);
        }

        [DllImport(Library, CallingConvention = C)] static extern IntPtr animtune_last_error();
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_preset_new(byte[] bytes, UIntPtr size, out IntPtr preset);
        [DllImport(Library, CallingConvention = C)] public static extern void animtune_preset_free(IntPtr preset);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_body_new(byte[] bytes, UIntPtr size, out IntPtr body);
        [DllImport(Library, CallingConvention = C)] public static extern void animtune_body_free(IntPtr body);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_new(IntPtr preset, IntPtr body, out Animator animator);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_clone(Animator animator, out Animator clone);
        [DllImport(Library, CallingConvention = C)] static extern void animtune_animator_free(IntPtr animator);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_retune(Animator animator, IntPtr preset, IntPtr body);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_count(Animator animator, uint list, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_name(Animator animator, uint list, UIntPtr index, out IntPtr name);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_play(Animator animator, UIntPtr action);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_stop(Animator animator, UIntPtr action);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_is_playing(Animator animator, UIntPtr action, out byte isPlaying);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_state(Animator animator, out State state);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_foot(Animator animator, UIntPtr index, out Foot foot);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_event(Animator animator, UIntPtr index, out Event passed);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_bind(Animator animator, Joint[] bones, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_poses_bone(Animator animator, UIntPtr bone, out byte posesIt);
        [DllImport(Library, CallingConvention = C)] public static extern int animtune_animator_tick(Animator animator, ref Matrix4x4 worldFromSkeleton, float dt);

        [DllImport(Library, CallingConvention = C)]
        public static extern int animtune_animator_follow(Animator animator, ref Frame frame, IntPtr ground, IntPtr user, float dt, [In, Out] Local[] bones, UIntPtr capacity);
    }
}
#endif
