using System;

namespace Animtune
{
    /// <summary>A rotation in glTF's space.</summary>
    public struct Quat
    {
        public Vec3D V;
        public double W;

        public Quat(Vec3D v, double w)
        {
            V = v;
            W = w;
        }

        public static Quat Identity => new Quat(Vec3D.Zero, 1);

        /// <summary>About the vector, by its length in radians.</summary>
        public static Quat FromScaledAxis(Vec3D axis)
        {
            double angle = axis.Length;
            return angle == 0 ? Identity : new Quat(axis / angle * Math.Sin(angle * 0.5), Math.Cos(angle * 0.5));
        }

        /// <summary>Turned by so many degrees about Y, then about the X that this leaves, then about Z.</summary>
        public static Quat FromDegrees(Vec3D degrees)
        {
            Vec3D radians = degrees * Maths.RadiansPerDegree;
            return FromScaledAxis(Vec3D.Axis(1) * radians.Y) * FromScaledAxis(Vec3D.Axis(0) * radians.X)
                * FromScaledAxis(Vec3D.Axis(2) * radians.Z);
        }

        /// <summary>The rotation that has these unit axes.</summary>
        public static Quat FromAxes(Vec3D x, Vec3D y, Vec3D z)
        {
            // Each branch starts from the largest part, which keeps the digits.
            if (z.Z <= 0)
                return (x.X >= y.Y
                    ? new Quat(new Vec3D(1 + x.X - y.Y - z.Z, x.Y + y.X, x.Z + z.X), y.Z - z.Y)
                    : new Quat(new Vec3D(x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y), z.X - x.Z)).Normalized();
            return (x.X + y.Y <= 0
                ? new Quat(new Vec3D(x.Z + z.X, y.Z + z.Y, 1 - x.X - y.Y + z.Z), x.Y - y.X)
                : new Quat(new Vec3D(y.Z - z.Y, z.X - x.Z, x.Y - y.X), 1 + x.X + y.Y + z.Z)).Normalized();
        }

        /// <summary>The shortest turn from one unit direction to another.</summary>
        public static Quat FromArc(Vec3D from, Vec3D to) =>
            from.Dot(to) < -0.9999999 ? new Quat(Perpendicular(from, Vec3D.Zero), 0) : new Quat(from.Cross(to), 1 + from.Dot(to)).Normalized();

        /// <summary>The unit vector nearest to a direction that is square to a unit axis.</summary>
        internal static Vec3D Perpendicular(Vec3D axis, Vec3D toward)
        {
            Vec3D across = toward.Across(axis);
            if (across.Length <= 1e-5 * toward.Length) across = Vec3D.Axis(Math.Abs(axis.Y) < 0.9 ? 1 : 0).Across(axis);
            return across / across.Length;
        }

        /// <summary>The inverse of FromDegrees.</summary>
        public Vec3D ToDegrees()
        {
            Vec3D x = this * Vec3D.Axis(0), y = this * Vec3D.Axis(1), z = this * Vec3D.Axis(2);
            double level = Math.Sqrt(z.X * z.X + z.Z * z.Z), pitch = Math.Atan2(-z.Y, level);
            return (level > 1e-12
                ? new Vec3D(pitch, Math.Atan2(z.X, z.Z), Math.Atan2(x.Y, y.Y))
                : new Vec3D(pitch, Math.Atan2(-x.Z, x.X), 0)) * Maths.DegreesPerRadian;
        }

        public static Quat operator *(Quat a, Quat b) => new Quat(b.V * a.W + a.V * b.W + a.V.Cross(b.V), a.W * b.W - a.V.Dot(b.V));

        public static Vec3D operator *(Quat q, Vec3D v) =>
            v * (q.W * q.W - q.V.Dot(q.V)) + q.V * (v.Dot(q.V) * 2) + q.V.Cross(v) * (q.W * 2);

        public Quat Inverse => new Quat(V * -1, W);
        public double Dot(Quat b) => V.Dot(b.V) + W * b.W;

        /// <summary>This plus so much of another, part by part.</summary>
        internal Quat Plus(Quat b, double weight) => new Quat(V + b.V * weight, W + b.W * weight);

        /// <summary>At unit length, or no rotation where it has no length.</summary>
        public Quat Normalized()
        {
            double length = Math.Sqrt(Dot(this));
            return length > 0 && Maths.IsFinite(length) ? new Quat(V / length, W / length) : Identity;
        }

        /// <summary>Toward another the short way, at an even speed.</summary>
        public Quat Slerp(Quat b, double share)
        {
            double cos = Dot(b), side = cos < 0 ? -1 : 1, from = 1 - share, to = share;
            if (cos * side < 0.99999)
            {
                double angle = Math.Acos(cos * side);
                from = Math.Sin(from * angle);
                to = Math.Sin(to * angle);
            }
            return new Quat(V * from, W * from).Plus(b, to * side).Normalized();
        }
    }

    /// <summary>A matrix by its axes and its origin.</summary>
    public struct Affine
    {
        public Vec3D X, Y, Z, Origin;

        public Affine(Vec3D origin, Quat rotation, Vec3D scale)
        {
            X = rotation * Vec3D.Axis(0) * scale.X;
            Y = rotation * Vec3D.Axis(1) * scale.Y;
            Z = rotation * Vec3D.Axis(2) * scale.Z;
            Origin = origin;
        }

        public static Affine Identity => new Affine { X = Vec3D.Axis(0), Y = Vec3D.Axis(1), Z = Vec3D.Axis(2) };

        public Vec3D Vector(Vec3D v) => X * v.X + Y * v.Y + Z * v.Z;
        public Vec3D Point(Vec3D p) => Vector(p) + Origin;
        public bool IsFinite => X.IsFinite && Y.IsFinite && Z.IsFinite && Origin.IsFinite;

        public static Affine operator *(Affine a, Affine b) =>
            new Affine { X = a.Vector(b.X), Y = a.Vector(b.Y), Z = a.Vector(b.Z), Origin = a.Point(b.Origin) };

        public Affine Inverse()
        {
            Vec3D a = Y.Cross(Z), b = Z.Cross(X), c = X.Cross(Y);
            double by = 1 / Z.Dot(c);
            var inverse = new Affine { X = new Vec3D(a.X, b.X, c.X) * by, Y = new Vec3D(a.Y, b.Y, c.Y) * by, Z = new Vec3D(a.Z, b.Z, c.Z) * by };
            inverse.Origin = inverse.Vector(Origin) * -1;
            return inverse;
        }
    }
}
