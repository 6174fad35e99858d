// Drives the exported C# for the tests in tests/suite/engines/, which judge what it prints.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Animtune;
using UnityEditor.Animations;
using UnityEngine;

static partial class Harness
{
    static TextAsset asset;
    static TestVectors vectors;
    static JsonValue scene;
    static Transform root, model;
    static Transform[] nodes = { };
    static AnimationClip[] clips = { };

    // MODE PRESET SECTION FILE, where a mode is also the name of any trial that takes a scene.
    static void Main(string[] args)
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        asset = new TextAsset { name = "preset", text = File.ReadAllText(args[1]), path = args[1] };
        string csv = Path.Combine(Path.GetDirectoryName(args[1]), "vectors", Path.GetFileNameWithoutExtension(args[1]) + "." + args[2] + ".csv");
        vectors = new TestVectors(csv, File.ReadAllText(csv));
        if (args[0] == "retune") Retune(args[2], args[3]);
        else if (args[0] == "reload") Reload(args[3]);
        else
        {
            scene = JsonValue.Parse(File.ReadAllText(args[3]));
            BuildScene();
            if (args[0] == "play" || args[0] == "allocations") Play(args[2], args[0] == "allocations");
            else typeof(Harness).GetMethod(args[0], BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, null);
        }
    }

    static void Print(IEnumerable<float> numbers) => Console.WriteLine(string.Join(" ", numbers.Select(number => number.ToString("G9", CultureInfo.InvariantCulture))));
    static float[] Parts(Vector3 v) => new[] { v.x, v.y, v.z };
    static float Cell(float[] cells, int index) => float.IsNaN(cells[index]) ? 0 : cells[index];
    static Vector3 Mirrored(float[] cells, int first) => new Vector3(-Cell(cells, first), Cell(cells, first + 1), Cell(cells, first + 2));

    static Action Message(MonoBehaviour component, string name)
    {
        MethodInfo method = component.GetType().GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic);
        return method == null ? () => { } : (Action)Delegate.CreateDelegate(typeof(Action), component, method);
    }

    static T Add<T>() where T : AnimtuneBehaviour, new()
    {
        T component = root.gameObject.AddComponent<T>();
        component.preset = asset;
        var rig = component as AnimtuneRigBehaviour;
        if (rig != null) { rig.model = model; rig.clips = clips; }
        return component;
    }

    static void Wake(MonoBehaviour component)
    {
        Application.isPlaying = true;
        foreach (string name in new[] { "Awake", "OnEnable", "Start" }) Message(component, name)();
    }

    static Transform Node(string name, Transform parent)
    {
        Transform node = new GameObject { name = name }.transform;
        Hang(node, parent);
        return node;
    }

    static void Hang(Transform node, Transform parent)
    {
        node.parent?.children.Remove(node);
        node.parent = parent;
        parent?.children.Add(node);
    }

    // As an importer does: X is negated, in places and in rotations.
    static void Import(JsonValue pose)
    {
        for (int index = 0; index < nodes.Length; index++)
        {
            float[] n = pose.Items[index].Map(number => number.Float);
            nodes[index].localPosition = new Vector3(-n[0], n[1], n[2]);
            nodes[index].localRotation = new Quaternion(n[3], -n[4], -n[5], n[6]);
            nodes[index].localScale = new Vector3(n[7], n[8], n[9]);
        }
    }

    static void BuildScene()
    {
        model = Node("model", root = Node("root", null));
        nodes = scene["names"].Map(name => Node(name.Text, null));
        for (int index = 0; index < nodes.Length; index++)
        {
            int parent = (int)scene["parents"].Items[index].Number;
            Hang(nodes[index], parent < 0 ? model : nodes[parent]);
        }
        Import(scene["rest"]);
        clips = scene["clips"].Map(clip => new AnimationClip
        {
            name = clip["name"].Text,
            length = clip["seconds"].Float,
            importRoot = model,
            sample = time => Import(clip["frames"].Items[(int)Math.Round(time / clip["seconds"].Float * (clip["frames"].Items.Length - 1))]),
        });
    }

    // Prints the joints that get a slot. Once that is filled, waking warns of none.
    static void Slots()
    {
        var aim = Add<AnimtuneAim>();
        Message(aim, "OnValidate")();
        Console.WriteLine(string.Join(",", aim.unmatchedJoints.Select(slot => slot.name)));
        aim.unmatchedJoints[0].joint = nodes.First(node => node.name == "renamed");
        Wake(aim);
    }

    // The vectors were made with a retune halfway.
    static void Retune(string section, string otherPath)
    {
        IController controller = new Preset(asset.text).Compile(section);
        vectors.Replay(controller, step => { if (step == vectors.Count / 2) controller.Retune(new Preset(File.ReadAllText(otherPath))); });
    }

    // Prints a turret's first axis: settled, after a broken save, just after a good one, and settled again.
    static void Reload(string otherPath)
    {
        root = Node("root", null);
        var turret = Add<AnimtuneHierarchy>();
        turret.targetPoint = new Vector3(-10, 0, 10);
        Wake(turret);
        int saves = 0;
        Action<string, float> after = (text, seconds) =>
        {
            File.WriteAllText(asset.path, text);
            File.SetLastWriteTimeUtc(asset.path, DateTime.UtcNow.AddSeconds(++saves));
            Message(turret, turret.repeating)();
            Time.deltaTime = seconds;
            Message(turret, "LateUpdate")();
            Print(new[] { turret.Controller.Output.Values[0].Y });
        };
        after(asset.text, 5);
        after(asset.text.Substring(0, 200), 1);
        after(File.ReadAllText(otherPath), 0);
        after(File.ReadAllText(otherPath), 5);
    }

    static IEnumerable<float> Places() => nodes.SelectMany(node => Parts(node.position));

    // Feeds each step of the vectors to the section's component, and prints what it has moved.
    static void Play(string section, bool countsAllocations)
    {
        MonoBehaviour component;
        Action<float[]> feed;
        Func<IEnumerable<float>> seen = Places;
        switch (section)
        {
            case "aim":
                var aim = Add<AnimtuneAim>();
                component = aim;
                feed = cells =>
                {
                    aim.targetPoint = Mirrored(cells, 0);
                    aim.velocity = new Vector3(0, 0, Cell(cells, 6));
                    if (Cell(cells, 7) != 0) aim.Jump();
                };
                break;
            case "blendspace":
                var surfer = Add<AnimtuneBlendspace>();
                component = surfer;
                feed = cells => { for (int axis = 0; axis < cells.Length; axis++) surfer.inputs[axis] = Cell(cells, axis); };
                break;
            case "hierarchy":
                var machine = Add<AnimtuneHierarchy>();
                component = machine;
                feed = cells => machine.targetPoint = Mirrored(cells, 0);
                seen = () => Places().Concat(Parts(machine.Muzzle));
                break;
            case "air":
                var rider = Add<AnimtuneAir>();
                component = rider;
                root.position = ((Vec3)new Preset(asset.text).Section("air")["start"].Vector).ToUnity();
                Message(rider, "OnDrawGizmos")();
                feed = cells =>
                {
                    rider.stick = new Vector2 { x = -Cell(cells, 0), y = Cell(cells, 1) };
                    if (Cell(cells, 2) != 0) rider.Jump();
                    rider.Push(Mirrored(cells, 3));
                    if (!float.IsNaN(cells[6])) root.position = Mirrored(cells, 6);
                };
                seen = () => Parts(root.position).Concat(Parts(Gizmos.drawn.Last()));
                break;
            case "easing":
                var board = Add<AnimtuneEasing>();
                component = board;
                board.piece = Node("piece", root);
                board.boardCamera = Node("camera", root);
                feed = cells =>
                {
                    if (!float.IsNaN(cells[5]))
                    {
                        board.piece.localPosition = new Vector3(-cells[5], 0, cells[6]);
                        board.piece.localRotation = Quat.FromDegrees(new Vec3D(0, Cell(cells, 7), 0)).ToUnity();
                        board.Select(board.piece);
                    }
                    if (!float.IsNaN(cells[3])) board.MoveTo(new Vector3(-cells[3], 0, cells[4]));
                };
                seen = () => Parts(board.piece.TransformPoint(new Vector3(0, 1, 1))).Concat(Parts(board.boardCamera.TransformPoint(new Vector3(0, 0, 1))));
                break;
            default:
                var walker = Add<AnimtuneLocomotion>();
                component = walker;
                feed = cells => walker.speed = 2 * Math.Abs(Cell(cells, 0));
                seen = BuildTree(walker);
                break;
        }
        Wake(component);
        Action update = Message(component, "Update"), lateUpdate = Message(component, "LateUpdate");
        long bytes = 0;
        for (int step = 0; step < vectors.Count * (countsAllocations ? 2 : 1); step++)
        {
            float[] cells = vectors.Cells(step % vectors.Count);
            Time.deltaTime = vectors.Dt(step % vectors.Count);
            long before = GC.GetAllocatedBytesForCurrentThread();
            feed(cells);
            update();
            lateUpdate();
            // Mono allocates as it first compiles a method, so the second time through counts.
            if (step >= vectors.Count) bytes += GC.GetAllocatedBytesForCurrentThread() - before;
            if (!countsAllocations) Print(seen());
        }
        if (countsAllocations) Print(new float[] { bytes, BytesOfOneArray() });
    }

    static long BytesOfOneArray()
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new byte[8]);
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    // For a character of twice the size. The function gives the tree's cycles a second, and then each moving clip's weight.
    static Func<IEnumerable<float>> BuildTree(AnimtuneLocomotion walker)
    {
        model.localScale = new Vector3(2, 2, 2);
        walker.measuresSpeed = false;
        return BuildTreeOn(walker);
    }

    static Func<IEnumerable<float>> BuildTreeOn(AnimtuneLocomotion walker)
    {
        Animator animator = model.gameObject.AddComponent<Animator>();
        walker.clips = clips;
        Message(walker, "OnValidate")();
        UnityEditor.Selection.activeGameObject = root.gameObject;
        AnimtuneMenu.BuildBlendTree();
        AnimatorState state = animator.Controller.layers[1].stateMachine.first;
        var tree = (BlendTree)state.motion;
        return () =>
        {
            float blend = animator.floats[Animator.StringToHash(tree.blendParameter)];
            float[] at = tree.children.Select(child => child.threshold).ToArray();
            float[] weights = at.Select((own, index) => Math.Max(0, blend < own
                ? index == 0 ? 1 : (blend - at[index - 1]) / (own - at[index - 1])
                : index + 1 == at.Length ? 1 : (at[index + 1] - blend) / (at[index + 1] - own))).ToArray();
            float seconds = tree.children.Zip(weights, (child, weight) => weight * ((AnimationClip)child.motion).length / child.timeScale).Sum();
            float speed = state.speedParameterActive ? animator.floats[Animator.StringToHash(state.speedParameter)] : 1;
            return new[] { speed / seconds }.Concat(weights.Select(weight => weight * animator.weights[1]));
        };
    }
}
