using System;

namespace Animtune
{
    /// <summary>A piece that hops from tile to tile. A tile is a point on the board, and its Y is ignored.</summary>
    public sealed class Hop
    {
        // The squash on landing takes this share of the hop's time, and a move shorter than NoWay has no direction.
        const double Landing = 0.35, NoWay = 1e-6;

        /// <summary>What a hop adds to a piece: a height, a rotation vector, and the logarithm of its scale in Y.</summary>
        struct Flight
        {
            public double Height, Stretch;
            public Vec3D Rock;
        }

        readonly Timing travel, turn;
        readonly EaseCurve lift, rock;
        readonly double height, rockRadians, squash;
        readonly bool hasClassicRock;

        // The yaw is in degrees, in X.
        Glide ground = Glide.AtRest(Vec3D.Zero), yaw = Glide.AtRest(Vec3D.Zero);

        // What it had when it was last sent elsewhere, which fades into the new hop.
        Flight? leftover;
        double sinceLanding = double.PositiveInfinity;

        /// <summary>A piece at the origin, or in the state of an old one.</summary>
        public Hop(Preset preset, Hop old = null)
        {
            JsonValue json = preset.Section("easing")["hop"];
            travel = new Timing(json["travel"], json["seconds"]);
            turn = new Timing(json["turn"], json["seconds"]);
            lift = new EaseCurve(json["lift"]);
            rock = new EaseCurve(json["rock"]);
            height = json["height"].Number;
            rockRadians = json["rock_degrees"].Number * Maths.RadiansPerDegree;
            squash = json["squash"].Number;
            hasClassicRock = json["classic_rock"].Flag;
            if (old == null) return;
            ground = old.ground;
            yaw = old.yaw;
            leftover = old.leftover;
            sinceLanding = old.sinceLanding;
        }

        public bool IsInTheAir => !ground.IsDone;

        /// <summary>Puts it on a tile at once, turned by so many degrees from +Z.</summary>
        public void Place(Vec3 tile, float yawDegrees)
        {
            if (!tile.IsUsable || !Maths.IsUsable(yawDegrees)) return;
            ground = Glide.AtRest(new Vec3D(tile.X, 0, tile.Z));
            yaw = Glide.AtRest(new Vec3D(yawDegrees, 0, 0));
            leftover = null;
            sinceLanding = double.PositiveInfinity;
        }

        /// <summary>Starts a hop. In the air, it turns toward the new tile without a jump.</summary>
        public void MoveTo(Vec3 tile)
        {
            var goal = new Vec3D(tile.X, 0, tile.Z);
            if (!tile.IsUsable || (IsInTheAir && ground.To.Is(goal))) return;
            Flight flight = FlightAt(ground.Progress(travel));
            leftover = IsInTheAir || flight.Stretch != 0 ? flight : (Flight?)null;
            ground.Retarget(travel, goal, travel, 0);
            Vec3D way = ground.To - ground.From;
            double degrees = yaw.Value(turn).X;
            if (way.Length > NoWay) degrees += Maths.ShortWay(degrees, Math.Atan2(way.X, way.Z) * Maths.DegreesPerRadian);
            yaw.Retarget(turn, new Vec3D(degrees, 0, 0), turn, 0);
            sinceLanding = double.PositiveInfinity;
        }

        public MotionState Step(float dt)
        {
            Advance(Ticker.Lasting(dt));
            return State;
        }

        /// <summary>Gives how long ago it landed, if that was within this step.</summary>
        internal double? Advance(double dt)
        {
            yaw.Advance(turn, dt);
            double? landed = ground.Advance(travel, dt);
            sinceLanding = landed ?? sinceLanding + dt;
            return landed;
        }

        public MotionState State
        {
            get
            {
                double t = ground.Progress(travel), degrees = yaw.ValueAt(turn.Ease, t).X;
                Flight flight = FlightAt(t);
                // The rock in the piece's own frame, so that the yaw counts on past 180 and does not wrap.
                Vec3D rocked = Quat.FromScaledAxis(Quat.FromDegrees(new Vec3D(0, -degrees, 0)) * flight.Rock).ToDegrees();
                double wide = Math.Exp(-0.5 * flight.Stretch);
                return new MotionState(ground.ValueAt(travel.Ease, t) + new Vec3D(0, flight.Height, 0), rocked + new Vec3D(0, degrees, 0),
                    new Vec3D(wide, Math.Exp(flight.Stretch), wide), t);
            }
        }

        Flight FlightAt(double t)
        {
            Vec3D way = ground.To - ground.From;
            Vec3D axis = way.Length > NoWay ? new Vec3D(hasClassicRock ? -way.Z : way.Z, 0, -way.X).NormalizedOr(Vec3D.Zero) : Vec3D.Zero;
            double landing = sinceLanding / (Landing * travel.Seconds);
            // It is longest where it rises and falls, and is itself at the top.
            double stretch = landing < 1 ? -Math.Sin(Math.PI * landing) : t < 1 ? Math.Pow(Math.Sin(2 * Math.PI * t), 2) : 0;
            var own = new Flight { Height = height * lift.Arch(t), Rock = axis * rockRadians * rock.Wave(t), Stretch = Math.Log(1 + squash) * stretch };
            if (leftover == null) return own;
            Flight old = leftover.Value;
            double share = Maths.Smoothstep(2 * (float)t);
            return new Flight
            {
                Height = old.Height * (1 - share) + own.Height * share,
                Rock = old.Rock.Lerp(own.Rock, share),
                Stretch = old.Stretch * (1 - share) + own.Stretch * share,
            };
        }
    }
}
