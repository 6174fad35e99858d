using System;

namespace Animtune
{
    internal sealed class FidgetSettings
    {
        public sealed class Fidget
        {
            public string Name;
            public double Seconds, Chance;
            public float Strength;
            public bool IsOfBoost, IsConstant;
        }

        public readonly Fidget[] List;
        public readonly double MinInterval, MaxInterval, FadeSeconds;
        public readonly uint Seed;

        public FidgetSettings(JsonValue json)
        {
            MinInterval = json["min_interval"].Number;
            MaxInterval = json["max_interval"].Number;
            FadeSeconds = json["fade_seconds"].Number;
            Seed = unchecked((uint)(long)json["seed"].Number);
            List = json["list"].Map(own => new Fidget
            {
                Name = own["name"].Text,
                Seconds = own["seconds"].Positive,
                Chance = own["chance"].Number,
                Strength = own["strength"].Float,
                IsOfBoost = own["boost"].Flag,
                IsConstant = own["constant"].Flag,
            });
        }
    }

    /// <summary>Picks fidgets at random intervals, and fades them.</summary>
    internal sealed class FidgetScheduler
    {
        public FidgetSettings Settings;
        uint random;

        // Wait counts the ticks of calm before the next fidget. An index is -1 for none.
        int wait, playing = -1, last = -1;
        double seconds;
        double? stoppedAt;

        /// <summary>How long the present one-shot has played.</summary>
        public float Time => playing < 0 ? 0 : (float)seconds;

        public void Retune(FidgetSettings next)
        {
            FidgetSettings old = Settings;
            Settings = next;
            if (old == null || old.Seed != next.Seed) random = next.Seed;
            if (old == null) Wind();
            if (playing >= 0 && (playing >= next.List.Length || next.List[playing].Name != old.List[playing].Name)) playing = -1;
            wait = Math.Min(wait, (int)(next.MaxInterval * Ticker.PerSecond));
        }

        public void Advance(float dt) => seconds += dt;

        public void Tick(bool isCalm, bool isBoosting)
        {
            if (playing >= 0)
            {
                FidgetSettings.Fidget fidget = Settings.List[playing];
                if (!isCalm || fidget.IsOfBoost != isBoosting) stoppedAt = stoppedAt ?? seconds;
                // Half a tick of slack keeps a round length from landing on a tick.
                if (seconds + 0.49 / Ticker.PerSecond < Math.Min(fidget.Seconds, stoppedAt + Settings.FadeSeconds ?? fidget.Seconds)) return;
                playing = -1;
                Wind();
            }
            else if (isCalm && wait > 0)
            {
                wait--;
            }
            else if (isCalm)
            {
                playing = Pick(isBoosting);
                seconds = 0;
                stoppedAt = null;
                if (playing >= 0) last = playing;
            }
        }

        public void Write(float boost, float[] weights)
        {
            for (int index = 0; index < weights.Length; index++)
            {
                FidgetSettings.Fidget fidget = Settings.List[index];
                float shown = 0;
                if (fidget.IsConstant) shown = fidget.IsOfBoost ? boost : 1 - boost;
                else if (index == playing) shown = Ramp(seconds) * Ramp(fidget.Seconds - seconds) * (stoppedAt.HasValue ? 1 - Ramp(seconds - stoppedAt.Value) : 1);
                weights[index] = shown * fidget.Strength;
            }
        }

        float Ramp(double time) => Settings.FadeSeconds > 0 ? Maths.Smoothstep((float)(time / Settings.FadeSeconds)) : 1;

        void Wind() => wait = (int)((Settings.MinInterval + Draw() * (Settings.MaxInterval - Settings.MinInterval)) * Ticker.PerSecond);

        /// <summary>A number in [0, 1): a Weyl sequence through MurmurHash3's finaliser.</summary>
        double Draw()
        {
            unchecked
            {
                uint bits = random += 0x9e3779b9;
                bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
                bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
                return (bits ^ (bits >> 16)) / 4294967296.0;
            }
        }

        bool IsInSet(int index, bool isBoosting)
        {
            FidgetSettings.Fidget fidget = Settings.List[index];
            return fidget.IsOfBoost == isBoosting && !fidget.IsConstant && fidget.Chance > 0;
        }

        /// <summary>By chance, and never the last again unless it is the only one of its set.</summary>
        int Pick(bool isBoosting)
        {
            int count = 0, picked = -1;
            for (int index = 0; index < Settings.List.Length; index++)
                if (IsInSet(index, isBoosting)) count++;
            if (count == 0) return -1;
            int barred = count > 1 ? last : -1;
            double left = 0;
            for (int index = 0; index < Settings.List.Length; index++)
                if (IsInSet(index, isBoosting) && index != barred) left += Settings.List[index].Chance;
            left *= Draw();
            for (int index = 0; index < Settings.List.Length && left >= 0; index++)
            {
                if (!IsInSet(index, isBoosting) || index == barred) continue;
                picked = index;
                left -= Settings.List[index].Chance;
            }
            return picked;
        }
    }
}
