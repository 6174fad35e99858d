using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Animtune
{
    /// <summary>Finds the joints and the clips that a preset names. A rig leaves out what is missing, and this lists it.</summary>
    public sealed class Binder
    {
        public readonly Skeleton Skeleton;

        /// <summary>The user's own choice of a joint for a name, which comes before any search.</summary>
        public readonly Dictionary<string, int> Chosen = new Dictionary<string, int>();

        public readonly SortedSet<string> MissingJoints = new SortedSet<string>(), MissingClips = new SortedSet<string>();

        readonly Func<string, BakedClip> findClip;
        readonly Dictionary<string, BakedClip> clips = new Dictionary<string, BakedClip>();
        readonly Dictionary<string, int> joints = new Dictionary<string, int>();

        /// <summary>The function gives a clip without root motion by its name, or null.</summary>
        public Binder(Skeleton skeleton, Func<string, BakedClip> findClip)
        {
            Skeleton = skeleton;
            this.findClip = findClip;
        }

        /// <summary>
        /// The index of a name, or -1. Importers rename things, so a name also matches the only one that differs from it in
        /// case, punctuation or a prefix such as "mixamorig:". "Hand#2" is the second "Hand".
        /// </summary>
        public static int Match(string[] names, string name)
        {
            if (Array.IndexOf(names, name) >= 0) return Array.IndexOf(names, name);
            Match repeat = Regex.Match(name, "^(.*)#([0-9]{1,6})$");
            if (repeat.Success)
                return Where(names, other => other == repeat.Groups[1].Value).Skip(int.Parse(repeat.Groups[2].Value) - 1).DefaultIfEmpty(-1).First();
            foreach (Func<string, string> plain in new Func<string, string>[] { Letters, own => Letters(own.Split(':', '|').Last()) })
            {
                int[] alike = Where(names, other => plain(other).Length > 0 && plain(other) == plain(name)).ToArray();
                if (alike.Length == 1) return alike[0];
            }
            return -1;
        }

        static IEnumerable<int> Where(string[] names, Func<string, bool> holds) => Enumerable.Range(0, names.Length).Where(index => holds(names[index]));

        static string Letters(string name) => new string(name.ToLowerInvariant().Where(char.IsLetterOrDigit).ToArray());

        /// <summary>The joints that a rig has asked for by name.</summary>
        internal IEnumerable<int> FoundJoints => joints.Values.Where(joint => joint >= 0);

        /// <summary>An empty name is no joint, and is not missed.</summary>
        internal int Joint(string name)
        {
            if (name.Length == 0) return -1;
            if (!joints.ContainsKey(name)) joints[name] = Chosen.ContainsKey(name) ? Chosen[name] : Match(Skeleton.Names, name);
            if (joints[name] < 0) MissingJoints.Add(name);
            return joints[name];
        }

        internal BakedClip Clip(string name)
        {
            if (name.Length == 0) return null;
            if (!clips.ContainsKey(name)) clips[name] = findClip(name);
            if (clips[name] == null) MissingClips.Add(name);
            return clips[name];
        }

        /// <summary>One moment of a clip, or the rest pose.</summary>
        internal JointPose[] Pose(JsonValue json)
        {
            JointPose[] pose = Skeleton.NewPose();
            Clip(json["clip"].Text)?.Sample(json["time"].Number, pose);
            return pose;
        }
    }
}
