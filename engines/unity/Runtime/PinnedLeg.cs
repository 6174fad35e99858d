using System;

namespace Animtune
{
    /// <summary>A leg that is bent to keep its foot in one place on the board.</summary>
    internal sealed class PinnedLeg
    {
        public int Hip, Knee, Ankle;
        public Affine BoardFromFoot;

        public void Plant(Skeleton skeleton, JointPose[] pose, Affine modelFromBoard)
        {
            Affine goal = modelFromBoard * BoardFromFoot;
            Vec3D hip = skeleton.Matrix(pose, Hip).Origin, thigh = skeleton.Matrix(pose, Knee).Origin - hip;
            Vec3D bent = thigh.Across((skeleton.Matrix(pose, Ankle).Origin - hip).NormalizedOr(Vec3D.Zero));
            // It goes on bending the way that it does, and a straight one bends toward +Z.
            Reach(skeleton, pose, goal.Origin, bent.Length > 1e-3 * thigh.Length ? bent : Vec3D.Axis(2));
            Affine turn = skeleton.Matrix(pose, skeleton.Parents[Ankle]).Inverse() * goal;
            if (turn.IsFinite) pose[Ankle].Rotation = Quat.FromAxes(Unit(turn.X / pose[Ankle].Scale.X), Unit(turn.Y / pose[Ankle].Scale.Y), Unit(turn.Z / pose[Ankle].Scale.Z));
        }

        // Each turn is worked out in its joint's parent space, so that a mirrored or scaled armature needs no care.
        void Reach(Skeleton skeleton, JointPose[] pose, Vec3D target, Vec3D bend)
        {
            Affine baseFromModel = skeleton.Matrix(pose, skeleton.Parents[Hip]).Inverse();
            Vec3D hip = pose[Hip].Translation, toTarget = baseFromModel.Point(target) - hip;
            Vec3D thigh = baseFromModel.Point(skeleton.Matrix(pose, Knee).Origin) - hip;
            Vec3D shin = baseFromModel.Point(skeleton.Matrix(pose, Ankle).Origin) - hip - thigh;
            bend = baseFromModel.Vector(bend);
            double upper = thigh.Length, lower = shin.Length;
            if (!(upper > 0 && lower > 0 && toTarget.IsFinite && bend.IsFinite)) return;
            Vec3D along = thigh / upper, bentSide = shin.Across(along) * -1;
            Vec3D side = Quat.Perpendicular(along, bentSide.Length > 1e-3 * lower ? bentSide : bend);
            // The law of cosines, for the angle by which the shin leaves the thigh's line.
            double cos = Maths.Clamp((toTarget.Dot(toTarget) - upper * upper - lower * lower) / (2 * upper * lower), -1, 1);
            Vec3D newShin = along * cos - side * Math.Sqrt(1 - cos * cos), reach = (thigh + newShin * lower).NormalizedOr(along);
            Affine kneeFromBase = (baseFromModel * skeleton.Matrix(pose, skeleton.Parents[Knee])).Inverse();
            Quat hinge = Quat.FromArc(Unit(kneeFromBase.Vector(shin)), Unit(kneeFromBase.Vector(newShin)));
            Quat swing = Frame(toTarget.NormalizedOr(reach), bend) * Frame(reach, along.Cross(side).Cross(reach)).Inverse;
            pose[Knee].Rotation = (hinge * pose[Knee].Rotation).Normalized();
            pose[Hip].Rotation = (swing * pose[Hip].Rotation).Normalized();
        }

        static Vec3D Unit(Vec3D vector) => vector.NormalizedOr(Vec3D.Zero);

        static Quat Frame(Vec3D along, Vec3D toward)
        {
            Vec3D side = Quat.Perpendicular(along, toward);
            return Quat.FromAxes(along, side, along.Cross(side));
        }
    }
}
