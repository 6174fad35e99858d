using System;

namespace Animtune
{
    /// <summary>A point or a direction in glTF's space. Godot's is the same, and Unity's has X negated.</summary>
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public static Vec3 Zero => new Vec3();
        public static Vec3 Up => new Vec3(0, 1, 0);

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 a, float by) => new Vec3(a.X * by, a.Y * by, a.Z * by);
        public static Vec3 operator /(Vec3 a, float by) => new Vec3(a.X / by, a.Y / by, a.Z / by);
        public static implicit operator Vec3D(Vec3 a) => new Vec3D(a.X, a.Y, a.Z);

        // Some runtimes keep more digits between operations. The casts, here and elsewhere, round where the editor does.
        public float Dot(Vec3 b) => (float)((float)((float)(X * b.X) + (float)(Y * b.Y)) + (float)(Z * b.Z));

        public Vec3 Cross(Vec3 b) => new Vec3(Y, Z, X).Times(b.Z, b.X, b.Y) - new Vec3(Z, X, Y).Times(b.Y, b.Z, b.X);
        public float Length => (float)Math.Sqrt(Dot(this));
        public float Distance(Vec3 b) => (this - b).Length;
        public Vec3 Lerp(Vec3 b, float share) => this * (float)(1 - share) + b * share;

        /// <summary>At unit length, or the fallback where it has no length.</summary>
        public Vec3 NormalizedOr(Vec3 fallback)
        {
            float inverse = (float)(1 / Length);
            return Maths.IsFinite(inverse) && inverse > 0 ? this * inverse : fallback;
        }

        public override string ToString() => ((Vec3D)this).ToString();

        Vec3 Times(float x, float y, float z) => new Vec3(X * x, Y * y, Z * z);

        internal bool IsUsable => Maths.IsUsable(X) && Maths.IsUsable(Y) && Maths.IsUsable(Z);

        internal static Vec3 FromCells(float[] cells, int first, Vec3 usual) =>
            new Vec3(Maths.Cell(cells, first, usual.X), Maths.Cell(cells, first + 1, usual.Y), Maths.Cell(cells, first + 2, usual.Z));

        internal static string[] Names(string name) => new[] { name + "_x", name + "_y", name + "_z" };

        internal void Write(float[] values, ref int at)
        {
            values[at++] = X;
            values[at++] = Y;
            values[at++] = Z;
        }
    }

    /// <summary>As Vec3, with more digits.</summary>
    public struct Vec3D
    {
        public double X, Y, Z;

        public Vec3D(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public static Vec3D Zero => new Vec3D();
        public static Vec3D One => new Vec3D(1, 1, 1);
        public static Vec3D Axis(int axis) => new Vec3D(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);

        public double this[int axis]
        {
            get { return axis == 0 ? X : axis == 1 ? Y : Z; }
            set
            {
                if (axis == 0) X = value;
                else if (axis == 1) Y = value;
                else Z = value;
            }
        }

        public static Vec3D operator +(Vec3D a, Vec3D b) => new Vec3D(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3D operator -(Vec3D a, Vec3D b) => new Vec3D(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3D operator *(Vec3D a, Vec3D b) => new Vec3D(a.X * b.X, a.Y * b.Y, a.Z * b.Z);
        public static Vec3D operator /(Vec3D a, Vec3D b) => new Vec3D(a.X / b.X, a.Y / b.Y, a.Z / b.Z);
        public static Vec3D operator *(Vec3D a, double by) => new Vec3D(a.X * by, a.Y * by, a.Z * by);
        public static Vec3D operator /(Vec3D a, double by) => new Vec3D(a.X / by, a.Y / by, a.Z / by);
        public static explicit operator Vec3(Vec3D a) => new Vec3((float)a.X, (float)a.Y, (float)a.Z);

        public double Dot(Vec3D b) => X * b.X + Y * b.Y + Z * b.Z;
        public Vec3D Cross(Vec3D b) => new Vec3D(Y * b.Z - b.Y * Z, Z * b.X - b.Z * X, X * b.Y - b.X * Y);
        public double Length => Math.Sqrt(Dot(this));
        public double Distance(Vec3D b) => (this - b).Length;
        public Vec3D Lerp(Vec3D b, double share) => this * (1 - share) + b * share;
        public bool IsFinite => Maths.IsFinite(X) && Maths.IsFinite(Y) && Maths.IsFinite(Z);
        public bool Is(Vec3D b) => X == b.X && Y == b.Y && Z == b.Z;
        public Vec3D NoLongerThan(double most) => Dot(this) > most * most ? this / Length * most : this;

        /// <summary>Without its part along a unit direction.</summary>
        public Vec3D Across(Vec3D direction) => this - direction * Dot(direction);

        public Vec3D Clamp(Vec3D min, Vec3D max) =>
            new Vec3D(Maths.Clamp(X, min.X, max.X), Maths.Clamp(Y, min.Y, max.Y), Maths.Clamp(Z, min.Z, max.Z));

        public Vec3D NormalizedOr(Vec3D fallback)
        {
            double inverse = 1 / Length;
            return Maths.IsFinite(inverse) && inverse > 0 ? this * inverse : fallback;
        }

        public override string ToString() => FormattableString.Invariant($"({X:0.####}, {Y:0.####}, {Z:0.####})");
    }
}
