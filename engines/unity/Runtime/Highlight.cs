using System;

namespace Animtune
{
    /// <summary>A highlight, which pops up and shrinks away. Make one for each tile.</summary>
    public sealed class Highlight
    {
        readonly Timing pop, shrink;

        // Its scale, in X.
        Glide glide;

        /// <summary>A hidden one, or one in the state of an old one.</summary>
        public Highlight(Preset preset, Highlight old = null)
        {
            JsonValue json = preset.Section("easing")["highlight"];
            pop = new Timing(json["pop"], json["pop_seconds"]);
            shrink = new Timing(json["shrink"], json["shrink_seconds"]);
            glide = old == null ? Glide.AtRest(Vec3D.Zero) : old.glide;
        }

        bool IsShown => glide.To.X > 0;
        Timing Present => IsShown ? pop : shrink;

        // A curve that overshoots must not turn it inside out.
        public MotionState State => new MotionState(Vec3D.Zero, Vec3D.Zero, Vec3D.One * Math.Max(glide.Value(Present).X, 0), glide.Progress(Present));

        public MotionState Step(bool isShown, float dt)
        {
            glide.Advance(Present, Ticker.Lasting(dt));
            if (isShown != IsShown) glide.Retarget(Present, new Vec3D(Maths.One(isShown), 0, 0), isShown ? pop : shrink, 0);
            return State;
        }
    }
}
