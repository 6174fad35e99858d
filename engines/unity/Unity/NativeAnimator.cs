#if UNITY_5_3_OR_NEWER
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Animtune
{
    /// <summary>One of the library's animators, with its names.</summary>
    sealed class NativeAnimator : IDisposable
    {
        // By a preset's text, which names its body. A crowd's animators are clones of one, and share its clips.
        static readonly Dictionary<string, WeakReference> Originals = new Dictionary<string, WeakReference>();

        public readonly Native.Animator Handle;
        public string[] Actions, Events, GaitSets, Axes, Feet;

        // It lives as long as any of its clones.
        readonly Native.Animator original;

        public NativeAnimator(string json, Func<byte[]> readBody)
        {
            WeakReference known;
            Native.Animator found = Originals.TryGetValue(json, out known) ? known.Target as Native.Animator : null;
            if (found == null) WithFiles(json, readBody(), (preset, body) => Native.animtune_animator_new(preset, body, out found));
            original = found;
            Originals[json] = new WeakReference(original);
            Native.Check(Native.animtune_animator_clone(original, out Handle));
            ReadNames();
        }

        public void Retune(string json, byte[] bodyBytes)
        {
            WithFiles(json, bodyBytes, (preset, body) => Native.animtune_animator_retune(Handle, preset, body));
            ReadNames();
        }

        public void Dispose() => Handle.Dispose();

        public void Bind(string[] names, int[] parents, Native.Local[] rest)
        {
            GCHandle[] texts = Array.ConvertAll(names, name => GCHandle.Alloc(Encoding.UTF8.GetBytes(name + "\0"), GCHandleType.Pinned));
            var bones = new Native.Joint[names.Length];
            for (int bone = 0; bone < bones.Length; bone++)
                bones[bone] = new Native.Joint { Name = texts[bone].AddrOfPinnedObject(), Parent = parents[bone], Rest = rest[bone] };
            int status = Native.animtune_animator_bind(Handle, bones, (UIntPtr)bones.Length);
            foreach (GCHandle text in texts) text.Free();
            Native.Check(status);
        }

        public bool Poses(int bone)
        {
            byte posesIt;
            Native.Check(Native.animtune_animator_poses_bone(Handle, (UIntPtr)bone, out posesIt));
            return posesIt != 0;
        }

        static void WithFiles(string json, byte[] bodyBytes, Func<IntPtr, IntPtr, int> use)
        {
            byte[] presetBytes = Encoding.UTF8.GetBytes(json);
            IntPtr preset = IntPtr.Zero, body = IntPtr.Zero;
            try
            {
                Native.Check(Native.animtune_preset_new(presetBytes, (UIntPtr)presetBytes.Length, out preset));
                Native.Check(Native.animtune_body_new(bodyBytes, (UIntPtr)bodyBytes.Length, out body));
                Native.Check(use(preset, body));
            }
            catch (DllNotFoundException)
            {
                throw new PresetException("Animtune/Plugins has no library for this platform; export again, and do what the export's warning says");
            }
            finally
            {
                if (preset != IntPtr.Zero) Native.animtune_preset_free(preset);
                if (body != IntPtr.Zero) Native.animtune_body_free(body);
            }
        }

        void ReadNames()
        {
            Actions = Names(Native.Actions);
            Events = Names(Native.Events);
            GaitSets = Names(Native.GaitSets);
            Axes = Names(Native.Axes);
            Feet = Names(Native.Feet);
        }

        string[] Names(uint list)
        {
            UIntPtr count;
            Native.Check(Native.animtune_animator_count(Handle, list, out count));
            var names = new string[(int)count];
            for (int index = 0; index < names.Length; index++)
            {
                IntPtr name;
                Native.Check(Native.animtune_animator_name(Handle, list, (UIntPtr)index, out name));
                names[index] = Native.Text(name);
            }
            return names;
        }
    }
}
#endif
