using System;
using System.IO;

namespace Animtune
{
    /// <summary>A preset on disk, read again when it changes. It is for tuning: looking at a file allocates.</summary>
    public sealed class PresetFile
    {
        readonly string path;
        DateTime seen;

        public PresetFile(string path)
        {
            this.path = path;
            seen = File.GetLastWriteTimeUtc(path);
        }

        /// <summary>
        /// The new preset if the file has changed, and otherwise null. A broken one throws, once, and the game plays on
        /// with the one that it has.
        /// </summary>
        public Preset Poll()
        {
            DateTime written = File.GetLastWriteTimeUtc(path);
            if (written == seen) return null;
            string text;
            try
            {
                text = File.ReadAllText(path);
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                // It is being replaced, and the next call tries again.
                return null;
            }
            seen = written;
            var preset = new Preset(text);
            // The native library plays a character, and checks it.
            foreach (string section in preset.Sections)
                if (section != "character") preset.Compile(section);
            return preset;
        }
    }
}
