using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Animtune
{
    /// <summary>A value in a preset. Asking for what is not there throws an error that names the place.</summary>
    public sealed class JsonValue
    {
        readonly object value;
        readonly string path;

        JsonValue(object value, string path)
        {
            this.value = value;
            this.path = path;
        }

        public static JsonValue Parse(string text) => new Reader(text).Document();

        public double Number => As<double>("a number");
        public float Float => (float)Number;
        public bool Flag => As<bool>("true or false");
        public string Text => As<string>("text");
        public JsonValue[] Items => As<JsonValue[]>("a list");
        public Vec3D Vector => new Vec3D(this["x"].Number, this["y"].Number, this["z"].Number);
        public Quat Rotation => new Quat(Vector, this["w"].Number).Normalized();

        public bool Has(string key) => As<Dictionary<string, JsonValue>>("an object").ContainsKey(key);

        public JsonValue this[string key]
        {
            get
            {
                Require(Has(key), "it has no \"" + key + "\"; export the preset again");
                return ((Dictionary<string, JsonValue>)value)[key];
            }
        }

        public T[] Map<T>(Converter<JsonValue, T> convert) => Array.ConvertAll(Items, convert);

        /// <summary>A number that is divided by.</summary>
        public double Positive
        {
            get
            {
                Require(Number > 0, "it must be above 0");
                return Number;
            }
        }

        public void Require(bool holds, string cause)
        {
            if (!holds) throw new PresetException(path.Length == 0 ? cause : path + ": " + cause);
        }

        T As<T>(string kind)
        {
            Require(value is T, "it must be " + kind);
            return (T)value;
        }

        sealed class Reader
        {
            const int Deepest = 64;
            readonly string text;
            int at;

            public Reader(string text)
            {
                this.text = text.TrimStart('\uFEFF');
            }

            public JsonValue Document()
            {
                JsonValue document = Value("", 0);
                SkipSpace();
                if (at < text.Length) throw Fault("there is more after the end");
                return document;
            }

            JsonValue Value(string path, int depth)
            {
                if (depth > Deepest) throw Fault("it is nested too deeply");
                if (Take("{")) return new JsonValue(Fields(path, depth), path);
                if (Take("[")) return new JsonValue(List(path, depth), path);
                if (Take("\"")) return new JsonValue(RestOfText(), path);
                if (Take("true")) return new JsonValue(true, path);
                if (Take("false")) return new JsonValue(false, path);
                if (Take("null")) return new JsonValue(null, path);
                int start = at;
                while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0) at++;
                double number;
                if (!double.TryParse(text.Substring(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture, out number)
                    || !Maths.IsFinite(number))
                    throw Fault("a value is expected");
                return new JsonValue(number, path);
            }

            Dictionary<string, JsonValue> Fields(string path, int depth)
            {
                var fields = new Dictionary<string, JsonValue>();
                while (!Take("}"))
                {
                    if (fields.Count > 0) Expect(",");
                    Expect("\"");
                    string key = RestOfText();
                    Expect(":");
                    fields[key] = Value(path.Length == 0 ? key : path + "." + key, depth + 1);
                }
                return fields;
            }

            JsonValue[] List(string path, int depth)
            {
                var items = new List<JsonValue>();
                while (!Take("]"))
                {
                    if (items.Count > 0) Expect(",");
                    items.Add(Value(path + "[" + items.Count + "]", depth + 1));
                }
                return items.ToArray();
            }

            string RestOfText()
            {
                var read = new StringBuilder();
                for (char next = Next(); next != '"'; next = Next()) read.Append(next == '\\' ? Escaped() : next);
                return read.ToString();
            }

            char Escaped()
            {
                char letter = Next();
                int plain = "\"\\/bfnrt".IndexOf(letter), code;
                if (plain >= 0) return "\"\\/\b\f\n\r\t"[plain];
                string digits = new string(new[] { Next(), Next(), Next(), Next() });
                if (letter != 'u' || !int.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out code))
                    throw Fault("an escape is not valid");
                return (char)code;
            }

            char Next()
            {
                if (at >= text.Length) throw Fault("");
                return text[at++];
            }

            void SkipSpace()
            {
                while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
            }

            bool Take(string word)
            {
                SkipSpace();
                if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
                at += word.Length;
                return true;
            }

            void Expect(string word)
            {
                if (!Take(word)) throw Fault(word + " is expected");
            }

            PresetException Fault(string cause)
            {
                if (at >= text.Length) return new PresetException("the file is cut short");
                return new PresetException("line " + text.Substring(0, at).Split('\n').Length + ": not valid JSON: " + cause);
            }
        }
    }
}
