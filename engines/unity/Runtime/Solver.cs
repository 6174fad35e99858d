using System;
using System.Linq;

namespace Animtune
{
    /// <summary>
    /// Finds the values of a machine's axes that meet a target, within their limits. Damped least squares follows the target
    /// from the last answer, and when that sticks it is started again from poses spread over the limits. Errors, and moves
    /// of an axis, are in radians or in lengths of the machine.
    /// </summary>
    internal sealed class Solver
    {
        const double HeldShare = 0.1, HeldTolerances = 10, Friction = 0.5, LeastDamping = 1e-4, Nudge = 1e-6;
        const int StartsPerSearch = 12, FollowingSteps = 12, SearchingSteps = 40;

        public struct Outcome
        {
            public double Error;

            /// <summary>Whether its last step gained little, and whether no step gains anything.</summary>
            public bool IsSlow, IsStill;
        }

        sealed class Aimed
        {
            public int Part, Axis;

            /// <summary>Scale is the degrees in a radian, or the metres in a length of the machine.</summary>
            public double Scale, Min, Max;
            public bool Wraps;
        }

        public readonly bool IsTurret;

        /// <summary>The first part that aiming moves.</summary>
        public readonly int Root;

        /// <summary>An error within this is a hit.</summary>
        public readonly double Tolerance;

        readonly Linkage linkage;
        readonly int tip;
        readonly int[] chain;
        readonly Aimed[] aimed;
        readonly double length, barrel;
        readonly Vec3D offset, direction;

        // Room to work in, with one entry for each aimed axis.
        readonly double[] angles, next, present, best;
        readonly Vec3D[] slopes;
        readonly bool[] isStopped;

        public Solver(JsonValue json, Linkage linkage, int tip)
        {
            Linkage.Link[] links = linkage.Links;
            this.linkage = linkage;
            this.tip = tip;
            IsTurret = json["kind"].Text == "turret";
            Tolerance = IsTurret ? 8.7e-4 : 1e-4;
            chain = linkage.Upward(tip).Reverse().ToArray();
            offset = links[tip].Frame * json["muzzle"]["offset"].Vector;
            direction = links[tip].Frame * json["muzzle"]["direction"].Vector.NormalizedOr(Vec3D.Axis(2));
            barrel = Math.Max(offset.Dot(direction), 0);
            aimed = chain.Where(part => links[part].IsAimed)
                .SelectMany(part => links[part].Moving.Select(axis => new Aimed { Part = part, Axis = axis })).ToArray();
            Root = aimed.Length > 0 ? aimed[0].Part : tip;
            Linkage.Link[] moved = chain.SkipWhile(part => part != Root).Select(part => links[part]).ToArray();
            double bones = moved.Zip(moved.Skip(1), (a, b) => a.Pivot.Distance(b.Pivot)).Sum();
            length = Math.Max(bones + offset.Length + moved.Where(link => link.Slides).Sum(link => Travel(link)), 1e-3);
            foreach (Aimed own in aimed)
            {
                Linkage.Link link = links[own.Part];
                own.Scale = link.Slides ? length : Maths.DegreesPerRadian;
                own.Min = link.Min[own.Axis] / own.Scale;
                own.Max = link.Max[own.Axis] / own.Scale;
                own.Wraps = link.Wraps(own.Axis);
            }
            angles = new double[aimed.Length];
            next = new double[aimed.Length];
            present = new double[aimed.Length];
            best = new double[aimed.Length];
            slopes = new Vec3D[aimed.Length];
            isStopped = new bool[aimed.Length];
        }

        static double Travel(Linkage.Link link)
        {
            Vec3D travel = Vec3D.Zero;
            foreach (int axis in link.Moving)
                travel[axis] = double.IsInfinity(link.Min[axis]) ? 1 : Math.Max(Math.Abs(link.Min[axis]), Math.Abs(link.Max[axis]));
            return travel.Length;
        }

        public bool Moves(int part)
        {
            foreach (Aimed own in aimed)
                if (own.Part == part) return true;
            return false;
        }

        public Vec3D Muzzle(Linkage.Trial trial) => trial.Pivots[tip] + trial.Turns[tip] * offset;
        public Vec3D Direction(Linkage.Trial trial) => trial.Turns[tip] * direction;
        Vec3D Breech(Linkage.Trial trial) => Muzzle(trial) - Direction(trial) * barrel;

        /// <summary>Whether a turret's target would be inside its barrel.</summary>
        public bool IsTooNear(Vec3D target, Linkage.Trial trial) => IsTurret && target.Distance(Breech(trial)) < barrel;

        /// <summary>The length that makes a move of the target into an error.</summary>
        public double Range(Vec3D target) => Math.Max(target.Distance(linkage.Links[Root].Pivot), length);

        /// <summary>Improves the trial's pose, for a target that has come so far since.</summary>
        public Outcome Follow(Vec3D target, double travelled, Linkage.Trial trial)
        {
            Read(trial, angles);
            // Axes to spare would drift to their limits as the target goes round, so they lean toward rest as it moves.
            if (aimed.Length > (IsTurret ? 2 : 3))
                for (int index = 0; index < aimed.Length; index++)
                    if (!aimed[index].Wraps)
                        angles[index] += (Maths.Clamp(0, aimed[index].Min, aimed[index].Max) - angles[index]) * Math.Min(travelled / Range(target), 0.02);
            Outcome outcome = Descend(target, trial, FollowingSteps, HeldTolerances);
            Write(angles, trial);
            return outcome;
        }

        /// <summary>Tries one round of starts, and keeps the best if it is clearly better than the trial's. Gives the error that is left.</summary>
        public double Search(Vec3D target, int round, Linkage.Trial trial)
        {
            Read(trial, present);
            present.CopyTo(best, 0);
            double error = Residual(present, target, trial).Length, leastCost = double.PositiveInfinity;
            // The margin keeps a machine from flipping between two poses that are both wrong.
            double toBeat = Math.Min(Math.Max(error - Math.Min(0.3 * error, 0.15) - Tolerance, 0.7 * Tolerance), error);
            for (int start = round * StartsPerSearch; start < (round + 1) * StartsPerSearch; start++)
            {
                StartAt(start);
                double found = Descend(target, trial, SearchingSteps, 0).Error;
                for (int index = 0; index < aimed.Length; index++)
                    if (aimed[index].Wraps) angles[index] -= Maths.Round((angles[index] - present[index]) / (2 * Math.PI)) * (2 * Math.PI);
                double cost = (found > Tolerance ? 1e3 + 100 * found : 0) + Distance(angles, present);
                if (!(found < toBeat && cost < leastCost)) continue;
                leastCost = cost;
                error = found;
                angles.CopyTo(best, 0);
            }
            Write(best, trial);
            return error;
        }

        // One of a sequence of poses that fills the limits evenly, by steps of an irrational share of each.
        void StartAt(int start)
        {
            double ratio = 2;
            for (int round = 0; round < 12; round++) ratio = Math.Pow(1 + ratio, 1.0 / (aimed.Length + 1));
            for (int index = 0; index < aimed.Length; index++)
            {
                Aimed own = aimed[index];
                double span = own.Wraps ? Math.PI : 1;
                double min = Maths.IsFinite(own.Min) ? own.Min : present[index] - span, max = Maths.IsFinite(own.Min) ? own.Max : present[index] + span;
                angles[index] = min + (max - min) * Maths.Fract(0.5 + start * Math.Pow(ratio, -(index + 1)));
            }
        }

        // Takes the angles downhill until that is slow.
        Outcome Descend(Vec3D target, Linkage.Trial trial, int steps, double heldTolerances)
        {
            Vec3D residual = Residual(angles, target, trial);
            var outcome = new Outcome { Error = residual.Length };
            for (int step = 0; step < steps && !outcome.IsSlow; step++)
            {
                double error = outcome.Error;
                FindSlopes(target, trial, residual, Math.Max(HeldShare * Math.Min(error, 0.5), heldTolerances * Tolerance));
                // Damping by the error keeps a stretched arm from swinging about a target that it cannot reach.
                double damping = 0.5 * error * Math.Min(error, 1) + LeastDamping;
                outcome.IsStill = true;
                for (double firmness = 1; firmness <= 512 && error > 1e-8 && outcome.IsStill; firmness *= 8)
                {
                    StepDown(residual, firmness * damping);
                    Vec3D left = Residual(next, target, trial);
                    if (!(error - left.Length > Friction * Tolerance * Distance(next, angles) + 1e-12)) continue;
                    next.CopyTo(angles, 0);
                    residual = left;
                    outcome.IsStill = false;
                }
                outcome.Error = residual.Length;
                outcome.IsSlow = error - outcome.Error <= 0.02 * Math.Min(error, 1);
            }
            return outcome;
        }

        // An axis gets no slope while the target is so near it that turning would gain little.
        void FindSlopes(Vec3D target, Linkage.Trial trial, Vec3D residual, double held)
        {
            Vec3D riding = trial.Turns[tip].Inverse * (target - trial.Pivots[tip]);
            for (int index = 0; index < aimed.Length; index++)
            {
                angles.CopyTo(next, 0);
                next[index] += Nudge;
                Vec3D found = (Residual(next, target, trial) - residual) / Nudge;
                double offAxis = target.Distance(trial.Pivots[tip] + trial.Turns[tip] * riding) / Nudge / Range(target);
                bool isHeld = !linkage.Links[aimed[index].Part].Slides && offAxis < held;
                slopes[index] = isHeld || found.Length <= Friction * Tolerance ? Vec3D.Zero : found;
            }
        }

        // One damped step from the angles to next. An axis that it would take past a limit stops there, and the others make up for it.
        void StepDown(Vec3D residual, double damping)
        {
            Array.Clear(isStopped, 0, isStopped.Length);
            bool hasStopped = true;
            for (int pass = 0; pass < aimed.Length && hasStopped; pass++)
            {
                var normal = new Affine { X = Vec3D.Axis(0) * damping, Y = Vec3D.Axis(1) * damping, Z = Vec3D.Axis(2) * damping };
                for (int index = 0; index < aimed.Length; index++)
                {
                    if (isStopped[index]) continue;
                    normal.X += slopes[index] * slopes[index].X;
                    normal.Y += slopes[index] * slopes[index].Y;
                    normal.Z += slopes[index] * slopes[index].Z;
                }
                Vec3D pull = normal.Inverse().Vector(residual);
                hasStopped = false;
                for (int index = 0; index < aimed.Length; index++)
                {
                    if (isStopped[index]) continue;
                    double wanted = angles[index] - slopes[index].Dot(pull);
                    next[index] = Maths.Clamp(wanted, aimed[index].Min, aimed[index].Max);
                    if (next[index] == wanted) continue;
                    isStopped[index] = hasStopped = true;
                    residual += slopes[index] * (next[index] - angles[index]);
                }
            }
        }

        /// <summary>What must become zero.</summary>
        Vec3D Residual(double[] pose, Vec3D target, Linkage.Trial trial)
        {
            Write(pose, trial);
            linkage.Place(chain, trial);
            return IsTurret ? Direction(trial) - (target - Breech(trial)).NormalizedOr(Direction(trial)) : (Muzzle(trial) - target) / length;
        }

        void Read(Linkage.Trial trial, double[] pose)
        {
            for (int index = 0; index < aimed.Length; index++) pose[index] = trial.Values[aimed[index].Part][aimed[index].Axis] / aimed[index].Scale;
        }

        void Write(double[] pose, Linkage.Trial trial)
        {
            for (int index = 0; index < aimed.Length; index++) trial.Values[aimed[index].Part][aimed[index].Axis] = pose[index] * aimed[index].Scale;
        }

        static double Distance(double[] a, double[] b)
        {
            double sum = 0;
            for (int index = 0; index < a.Length; index++) sum += (a[index] - b[index]) * (a[index] - b[index]);
            return Math.Sqrt(sum);
        }
    }
}
