using System;

namespace Animtune
{
    /// <summary>Why a preset cannot be read or played.</summary>
    public sealed class PresetException : Exception
    {
        public PresetException(string message) : base(message) { }
    }

    /// <summary>
    /// A compiled section of a preset. Each also has a typed Step, which a game calls once a frame and which does not
    /// allocate. Input counts as linear across a step, a dt of zero is a jump in the input, and a step with a number
    /// that is not finite is ignored. Points are in glTF's space: metres, Y up, right-handed.
    /// </summary>
    public interface IController
    {
        string[] InputNames { get; }
        string[] OutputNames { get; }

        /// <summary>Takes new settings and keeps the state. If it throws, nothing has changed.</summary>
        void Retune(Preset preset);

        /// <summary>Steps with one cell for each input. NaN is the default, or an event that does not fire.</summary>
        void StepCells(float[] cells, float dt);

        /// <summary>Fills one value for each output.</summary>
        void WriteOutput(float[] values);
    }

    /// <summary>An exported preset.</summary>
    public sealed class Preset
    {
        /// <summary>The newest format version that this runtime reads.</summary>
        public const int Version = 1;

        public readonly string Name;
        public readonly string[] Sections;
        internal readonly string Json;
        readonly JsonValue root;

        public Preset(string json)
        {
            Json = json;
            root = JsonValue.Parse(json);
            root.Require(root.Has("format") && root["format"].Text == "animtune", "this is not an animtune preset");
            root.Require(root["version"].Number <= Version, "this preset needs a newer runtime; export the scripts again");
            root.Require(root.Has("sections"), "this preset is for editing; load the one that Export writes");
            Name = root["name"].Text;
            Sections = root["sections"].Map(section => section.Text);
        }

        public JsonValue Section(string name)
        {
            root.Require(Array.IndexOf(Sections, name) >= 0, "the preset has no " + name + " section");
            return root[name];
        }

        public IController Compile(string section)
        {
            switch (section)
            {
                case "locomotion": return new LocomotionController(this);
                case "aim": return new AimController(this);
                case "blendspace": return new BlendspaceController(this);
                case "air": return new AirController(this);
                case "hierarchy": return new HierarchyController(this);
                case "easing": return new EasingController(this);
                default: throw new PresetException("this runtime does not know the section " + section);
            }
        }
    }
}
