using System;
using System.Linq;

namespace Animtune
{
    public struct HierarchyInput
    {
        /// <summary>The target and the model's origin, in the world.</summary>
        public Vec3 Target, BasePosition;

        /// <summary>The model's turn in degrees: about Y, then about its own X, then about its own Z.</summary>
        public Vec3 BaseDegrees;

        /// <summary>The target in the model's space, a share of the way to the next input. The base turns the short way.</summary>
        internal Vec3D TargetToward(HierarchyInput next, double share)
        {
            Vec3D degrees = BaseDegrees, end = next.BaseDegrees;
            for (int axis = 0; axis < 3; axis++) degrees[axis] += Maths.ShortWay(degrees[axis], end[axis]) * share;
            return Quat.FromDegrees(degrees).Inverse * (Between(Target, next.Target, share) - Between(BasePosition, next.BasePosition, share));
        }

        static Vec3D Between(Vec3D from, Vec3D to, double share) => from + (to - from) * share;
    }

    public sealed class HierarchyOutput
    {
        /// <summary>Each part's axes, in degrees or metres.</summary>
        public Vec3[] Values;

        /// <summary>Each takes a point of its part, given in the model at rest in metres, to where it now is in the model.</summary>
        public Affine[] Motions;

        /// <summary>The muzzle or the tip, and the way that it points, in the world.</summary>
        public Vec3 Muzzle, Direction = new Vec3(0, 0, 1);

        /// <summary>By how much the machine misses the target.</summary>
        public float ErrorDegrees, ErrorMetres;

        /// <summary>Whether a pose that meets the target has been found. The parts may still be on their way to it.</summary>
        public bool IsReachable;
    }

    /// <summary>A machine of rigid parts that aims at a target.</summary>
    public sealed class HierarchyController : IController
    {
        // A search starts once the errors of a stuck goal, in tolerances, add up to Patience. They count less while the target moves.
        const double Patience = 200, RestlessTicks = 480, MostUnrest = 30;
        const int TicksBetweenSearches = 24, MostSearches = 8;
        static readonly Vec3 UsualTarget = new Vec3(0, 1, 10);

        public readonly HierarchyOutput Output = new HierarchyOutput();
        readonly Ticker ticker = new Ticker();
        Linkage linkage;
        Solver solver;
        Linkage.Trial goal, shown;
        HierarchyInput? input;

        // Each part's axes at the last tick but one, and at the last.
        Vec3D[] before, last;

        // The search for a pose.
        Vec3D? lastTarget;
        bool isStill, wasDriven;
        double error, stuck;
        int ticksToWait, searches, searchesSinceItMoved;

        public HierarchyController(Preset preset)
        {
            Retune(preset);
        }

        /// <summary>The index of a part, or -1.</summary>
        public int Part(string name) => linkage.Find(name);

        public bool AimsWith(int part) => solver != null && solver.Moves(part);

        /// <summary>Sends a part that aiming does not move, such as a hatch, toward these values, within its limits and its top speed.</summary>
        public void Drive(int part, Vec3 values)
        {
            if (part < 0 || part >= last.Length || !values.IsUsable || AimsWith(part)) return;
            wasDriven |= !goal.Values[part].Is(Allowed(part, values));
            goal.Values[part] = Allowed(part, values);
        }

        Vec3D Allowed(int part, Vec3D values) => values.Clamp(linkage.Links[part].Min, linkage.Links[part].Max);

        /// <summary>A part keeps its place by its name.</summary>
        public void Retune(Preset preset)
        {
            JsonValue json = preset.Section("hierarchy");
            Linkage old = linkage, next = new Linkage(json["parts"]);
            int tip = next.Find(json["muzzle"]["part"].Text);
            solver = tip < 0 ? null : new Solver(json, next, tip);
            linkage = next;
            Func<Vec3D[], Vec3D[]> carry = values => next.Links.Select((link, part) =>
            {
                int was = old == null ? -1 : old.Find(link.Name);
                return Allowed(part, was >= 0 && old.Links[was].Slides == link.Slides ? values[was] : Vec3D.Zero);
            }).ToArray();
            Vec3D[] goals = carry(goal?.Values);
            before = carry(before);
            last = carry(last);
            goal = new Linkage.Trial(next);
            shown = new Linkage.Trial(next);
            goals.CopyTo(goal.Values, 0);
            isStill = false;
            searchesSinceItMoved = 0;
            Output.Values = new Vec3[last.Length];
            Output.Motions = new Affine[last.Length];
            Refresh();
        }

        public HierarchyOutput Step(HierarchyInput end, float dt)
        {
            if (!(end.Target.IsUsable && end.BasePosition.IsUsable && end.BaseDegrees.IsUsable && Ticker.Accepts(dt))) return Output;
            HierarchyInput start = input ?? end;
            input = end;
            for (ticker.Begin(dt); ticker.Next();)
                if (ticker.EndsOnTick) Tick(start.TargetToward(end, ticker.End));
            Refresh();
            return Output;
        }

        void ChooseGoal(Vec3D target)
        {
            double travelled = lastTarget == null ? double.PositiveInfinity : lastTarget.Value.Distance(target);
            bool hasChanged = travelled > 0 || wasDriven, isSlow = true;
            wasDriven &= travelled > 0;
            lastTarget = target;
            if (hasChanged || !isStill)
            {
                Solver.Outcome outcome = solver.Follow(target, travelled, goal);
                error = outcome.Error;
                isStill = outcome.IsStill;
                isSlow = outcome.IsSlow;
            }
            if (hasChanged) searchesSinceItMoved = 0;
            ticksToWait = Math.Max(ticksToWait - 1, 0);
            if (error <= solver.Tolerance)
            {
                stuck = searches = 0;
            }
            else if (isSlow)
            {
                double unrest = Math.Min(RestlessTicks * travelled / solver.Range(target) / solver.Tolerance, MostUnrest);
                stuck = Maths.Clamp(stuck + error / solver.Tolerance - unrest, 0, Patience);
            }
            if (stuck < Patience || ticksToWait > 0 || searchesSinceItMoved >= MostSearches) return;
            error = solver.Search(target, searches, goal);
            isStill = false;
            ticksToWait = TicksBetweenSearches;
            searches = (searches + 1) % MostSearches;
            searchesSinceItMoved++;
        }

        void Tick(Vec3D target)
        {
            if (solver != null) ChooseGoal(target);
            for (int part = 0; part < last.Length; part++)
            {
                Linkage.Link link = linkage.Links[part];
                // An axis with no limits is aimed the short way, however far the goal has run ahead.
                foreach (int axis in link.Moving)
                    if (link.Wraps(axis) && AimsWith(part)) goal.Values[part][axis] -= Maths.Round((goal.Values[part][axis] - last[part][axis]) / 360) * 360;
                Vec3D step = (goal.Values[part] - last[part]) * (1.0 - Maths.Remaining(link.HalfLife, Ticker.TickSeconds));
                before[part] = last[part];
                last[part] = Allowed(part, last[part] + step.NoLongerThan(link.TopSpeed / Ticker.PerSecond));
            }
        }

        void Refresh()
        {
            for (int part = 0; part < last.Length; part++) shown.Values[part] = before[part] + (last[part] - before[part]) * ticker.Share;
            linkage.Place(linkage.ParentsFirst, shown);
            for (int part = 0; part < last.Length; part++)
            {
                Output.Values[part] = (Vec3)shown.Values[part];
                Output.Motions[part] = new Affine(shown.Pivots[part] - shown.Turns[part] * linkage.Links[part].Pivot, shown.Turns[part], Vec3D.One);
            }
            if (solver == null) return;
            HierarchyInput now = input ?? new HierarchyInput { Target = UsualTarget };
            Vec3D target = now.TargetToward(now, 0), muzzle = solver.Muzzle(shown), direction = solver.Direction(shown);
            Vec3D gap = target - muzzle, root = shown.Pivots[solver.Root];
            Output.ErrorDegrees = solver.IsTurret ? DegreesBetween(direction, gap) : DegreesBetween(muzzle - root, target - root);
            Output.ErrorMetres = (float)(solver.IsTurret ? gap.Distance(direction * Math.Max(gap.Dot(direction), 0)) : gap.Length);
            Quat turn = Quat.FromDegrees(now.BaseDegrees);
            Output.Muzzle = (Vec3)(turn * muzzle + now.BasePosition);
            Output.Direction = (Vec3)(turn * direction);
            Output.IsReachable = lastTarget != null && stuck < Patience && !solver.IsTooNear(target, shown);
        }

        static float DegreesBetween(Vec3D a, Vec3D b) => (float)(Math.Atan2(a.Cross(b).Length, a.Dot(b)) * Maths.DegreesPerRadian);

        public string[] InputNames =>
            Vec3.Names("target").Concat(Vec3.Names("base_position")).Concat(new[] { "base_yaw", "base_pitch", "base_roll" }).ToArray();

        public string[] OutputNames => linkage.Links.SelectMany(link => link.Moving.Select(axis => link.Name + "." + Linkage.AxisNames[axis]))
            .Concat(new[] { "error_degrees", "error_metres", "reachable" }).Concat(Vec3.Names("muzzle")).Concat(Vec3.Names("direction")).ToArray();

        public void StepCells(float[] cells, float dt) => Step(new HierarchyInput
        {
            Target = Vec3.FromCells(cells, 0, UsualTarget),
            BasePosition = Vec3.FromCells(cells, 3, Vec3.Zero),
            BaseDegrees = new Vec3(Maths.Cell(cells, 7), Maths.Cell(cells, 6), Maths.Cell(cells, 8)),
        }, dt);

        public void WriteOutput(float[] values)
        {
            int at = 0;
            for (int part = 0; part < last.Length; part++)
                foreach (int axis in linkage.Links[part].Moving) values[at++] = (float)shown.Values[part][axis];
            values[at++] = Output.ErrorDegrees;
            values[at++] = Output.ErrorMetres;
            values[at++] = Maths.One(Output.IsReachable);
            Output.Muzzle.Write(values, ref at);
            Output.Direction.Write(values, ref at);
        }
    }
}
