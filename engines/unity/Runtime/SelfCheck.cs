using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;

namespace Animtune
{
    /// <summary>Replays an export's test vectors, to prove that this runtime plays as the editor does.</summary>
    public static class SelfCheck
    {
        public const double Tolerance = 1e-3;

        /// <summary>Checks each section of an exported preset against the vectors beside it, and gives a line for each.</summary>
        public static bool Run(string presetPath, Action<string> say)
        {
            try
            {
                var preset = new Preset(File.ReadAllText(presetPath));
                foreach (string section in preset.Sections)
                {
                    if (section == "character")
                    {
                        say("skipped: character: the native library plays it");
                        continue;
                    }
                    string name = Path.GetFileNameWithoutExtension(presetPath) + "." + section + ".csv";
                    var vectors = new TestVectors(name, File.ReadAllText(Path.Combine(Path.GetDirectoryName(presetPath), "vectors", name)));
                    double worst = vectors.Replay(preset.Compile(section));
                    say(FormattableString.Invariant($"ok: {section}: {vectors.Count} steps, largest difference {worst:0.0e0}"));
                }
                return true;
            }
            catch (Exception error) when (error is PresetException || error is IOException || error is UnauthorizedAccessException)
            {
                say("FAILED: " + presetPath + ": " + error.Message);
                return false;
            }
        }

#if ANIMTUNE_SELF_CHECK
        static int Main(string[] presets)
        {
            if (presets.Length == 0) Console.WriteLine("Name one or more exported presets.");
            return presets.Length == 0 ? 2 : presets.Count(path => !Run(path, Console.WriteLine)) > 0 ? 1 : 0;
        }
#endif
    }

    /// <summary>A section's steps: each one's dt, its inputs, what the ground answered, and the outputs that it must give.</summary>
    public sealed class TestVectors : IGround
    {
        readonly string name;
        readonly string[] header, inputs, outputs;
        readonly List<string[]> rows;
        readonly Queue<string> heights = new Queue<string>();

        public TestVectors(string name, string csv)
        {
            this.name = name;
            rows = ReadRows(csv);
            Require(rows.Count > 1 && rows[0][0] == "dt", "these are not test vectors");
            header = rows[0];
            rows.RemoveAt(0);
            inputs = header.Where(column => column.StartsWith("in.", StringComparison.Ordinal)).Select(column => column.Substring(3)).ToArray();
            outputs = header.Where(column => column.StartsWith("out.", StringComparison.Ordinal)).Select(column => column.Substring(4)).ToArray();
            for (int step = 0; step < Count; step++) Require(rows[step].Length == header.Length, "step " + step + " is cut short");
        }

        public int Count => rows.Count;
        public float Dt(int step) => Number(rows[step][0]);
        public float[] Cells(int step) => rows[step].Skip(1).Take(inputs.Length).Select(Number).ToArray();

        /// <summary>Plays every step, and gives the largest difference. The first that is too large throws.</summary>
        public double Replay(IController controller, Action<int> beforeStep = null)
        {
            Require(controller.InputNames.SequenceEqual(inputs) && controller.OutputNames.SequenceEqual(outputs),
                "its columns are not this preset's; export both again");
            int ground = Array.IndexOf(header, "ground");
            if (ground >= 0 && controller is AirController) ((AirController)controller).Ground = this;
            var actual = new float[outputs.Length];
            double worst = 0;
            for (int step = 0; step < Count; step++)
            {
                beforeStep?.Invoke(step);
                heights.Clear();
                if (ground >= 0) Array.ForEach(rows[step][ground].Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries), heights.Enqueue);
                controller.StepCells(Cells(step), Dt(step));
                controller.WriteOutput(actual);
                for (int column = 0; column < outputs.Length; column++)
                {
                    float expected = Number(rows[step][header.Length - outputs.Length + column]);
                    double gap = Math.Abs((double)actual[column] - expected);
                    if (outputs[column] == "phase" || outputs[column] == "idle_phase") gap = Math.Min(gap, Math.Abs(1 - gap));
                    // Past 2,500, a float's own steps come near the tolerance.
                    bool isNear = gap <= Math.Max(SelfCheck.Tolerance, 4e-7 * Math.Abs(expected));
                    bool isOtherFidget = outputs[column].StartsWith("fidget.", StringComparison.Ordinal) && gap > 1e-6 && actual[column] * expected == 0;
                    if (!isNear || isOtherFidget)
                        Require(false, FormattableString.Invariant($"step {step}: {outputs[column]} is {actual[column]:G9}, and should be {expected:G9}"));
                    worst = Math.Max(worst, gap);
                }
            }
            return worst;
        }

        float? IGround.HeightBelow(Vec3 point)
        {
            Require(heights.Count > 0, "the rider falls where it should be riding");
            string height = heights.Dequeue();
            return height == "none" ? (float?)null : Number(height);
        }

        float Number(string cell)
        {
            double number = double.NaN;
            if (cell.Length > 0 && !double.TryParse(cell, NumberStyles.Float, CultureInfo.InvariantCulture, out number))
                Require(false, "\"" + cell + "\" is not a number");
            return (float)number;
        }

        void Require(bool holds, string cause)
        {
            if (!holds) throw new PresetException(name + ": " + cause);
        }

        static List<string[]> ReadRows(string csv)
        {
            var rows = new List<string[]>();
            var row = new List<string>();
            var cell = new StringBuilder();
            bool isQuoted = false;
            char last = '\0';
            foreach (char letter in csv.TrimStart('\uFEFF') + "\n")
            {
                if (letter == '"')
                {
                    if (!isQuoted && last == '"') cell.Append(letter);
                    isQuoted = !isQuoted;
                }
                else if (isQuoted || (letter != ',' && letter != '\n' && letter != '\r'))
                {
                    cell.Append(letter);
                }
                else
                {
                    row.Add(cell.ToString());
                    cell.Clear();
                    if (letter != ',' && row.Any(text => text.Length > 0)) rows.Add(row.ToArray());
                    if (letter != ',') row.Clear();
                }
                last = letter;
            }
            return rows;
        }
    }
}
