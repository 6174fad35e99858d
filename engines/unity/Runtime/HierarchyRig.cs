using System;
using System.Linq;

namespace Animtune
{
    /// <summary>Moves a model's own nodes as a machine's parts move, with each pivot and link folded in.</summary>
    public sealed class HierarchyRig
    {
        /// <summary>Each part's node, or -1. A part that names no node moves one that has its own name.</summary>
        public readonly int[] Nodes;

        readonly Skeleton skeleton;
        readonly double metresPerUnit;

        // For each part: the part that moves its node's parent in the model, or -1, and that parent's matrix at rest.
        readonly int[] carriers;
        readonly Affine[] baseFromParent;

        public HierarchyRig(Preset preset, Binder binder)
        {
            JsonValue json = preset.Section("hierarchy");
            skeleton = binder.Skeleton;
            metresPerUnit = json["metres_per_unit"].Positive;
            Nodes = json["parts"].Map(part => binder.Joint(part["node"].Text.Length > 0 ? part["node"].Text : part["name"].Text));
            var inMetres = new Affine(Vec3D.Zero, Quat.Identity, Vec3D.One * metresPerUnit);
            baseFromParent = Nodes.Select(node => inMetres * skeleton.Matrix(skeleton.Rest, node < 0 ? -1 : skeleton.Parents[node])).ToArray();
            carriers = Array.ConvertAll(Nodes, Carrier);
        }

        int Carrier(int node)
        {
            while (node >= 0 && (node = skeleton.Parents[node]) >= 0)
                if (Nodes.Contains(node)) return Array.IndexOf(Nodes, node);
            return -1;
        }

        /// <summary>The input for a target that is given in the model's own space and units.</summary>
        public HierarchyInput InputFor(Vec3 target) => new HierarchyInput { Target = target * (float)metresPerUnit };

        /// <summary>A point of the output, for such an input, in the model's own units.</summary>
        public Vec3 InModel(Vec3 point) => point / (float)metresPerUnit;

        /// <summary>Sets the moved nodes in a pose, and leaves the others alone.</summary>
        public void Apply(HierarchyOutput output, JointPose[] pose)
        {
            for (int part = 0; part < Math.Min(Nodes.Length, output.Motions.Length); part++)
            {
                if (Nodes[part] < 0) continue;
                Affine carried = carriers[part] < 0 ? Affine.Identity : output.Motions[carriers[part]];
                Affine change = (carried * baseFromParent[part]).Inverse() * output.Motions[part] * baseFromParent[part];
                Vec3D x = change.X.NormalizedOr(Vec3D.Zero), z = change.X.Cross(change.Y).NormalizedOr(Vec3D.Zero);
                JointPose rest = skeleton.Rest[Nodes[part]];
                pose[Nodes[part]] = !change.IsFinite ? rest
                    : new JointPose(change.Point(rest.Translation), (Quat.FromAxes(x, z.Cross(x), z) * rest.Rotation).Normalized(), rest.Scale);
            }
        }
    }
}
