// Trials of the Character component, through the real library.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Animtune;
using UnityEngine;

static partial class Harness
{
    // It stands on a floor, under a CharacterController whose own collider is in the rays' way. A camera hangs from its model.
    static AnimtuneCharacter AddCharacter()
    {
        Physics.planes.Clear();
        Physics.planes.Add(Node("floor", null).gameObject.AddComponent<Collider>());
        Physics.planes.Insert(0, Node("hit box", root).gameObject.AddComponent<Collider>());
        Physics.planes[0].transform.localPosition = new Vector3(0, 0.1f, 0);
        root.gameObject.AddComponent<CharacterController>();
        Node("camera", model).localPosition = new Vector3(0, 2, -4);
        var character = Add<AnimtuneCharacter>();
        string path = Path.ChangeExtension(asset.path, "body.bytes");
        character.body = new TextAsset { bytes = File.ReadAllBytes(path), path = path };
        character.model = model;
        return character;
    }

    // Gives the function that plays one of the scene's rows, which simulate has printed.
    static Action<int> RowPlayer(AnimtuneCharacter character)
    {
        character.measuresVelocity = false;
        var loop = new PlayerLoop(character);
        Dictionary<string, float>[] rows = scene["rows"].Map(cells => scene["columns"].Items.Zip(cells.Items, (column, cell) => new { column, cell })
            .ToDictionary(pair => pair.column.Text, pair => pair.cell.Float));
        string set = scene["set"].Text, setColumn = "set." + set;
        Dictionary<string, float> row = null;
        loop.Script = () =>
        {
            root.position = new Vector3(-row["position_x"], row["position_y"], row["position_z"]);
            root.rotation = Quat.FromDegrees(new Vec3D(0, row["yaw"], 0)).ToUnity();
            character.velocity = new Vector3(-row["velocity_x"], 0, row["velocity_z"]);
            character.targetPoint = new Vector3(-row["target_x"], row["target_y"], row["target_z"]);
        };
        return index =>
        {
            row = rows[index];
            loop.Frame(1 / 60f);
            // A switch and an event come at the end of their frame.
            character.aiming = row["aiming"] == 1;
            character.gaitSet = row[setColumn] == 1 ? set : "";
            if (row["action.attack"] == 1) character.Play("attack");
            if (row["action.shoot"] == 1) character.Play("shoot");
        };
    }

    // Prints the joints in each frame, and then the footfalls, the actions' events and the landings.
    static void FollowRows()
    {
        AnimtuneCharacter character = AddCharacter();
        var counts = new float[3];
        character.Footfall += (foot, place, normal) => counts[0]++;
        character.ActionEvent += (action, name) => counts[1]++;
        character.Landed += speed => counts[2]++;
        Action<int> play = RowPlayer(character);
        for (int row = 0; row < scene["rows"].Items.Length; row++)
        {
            play(row);
            Print(Places());
        }
        Print(counts);
    }

    static void AllocationsOfRows()
    {
        AnimtuneCharacter character = AddCharacter();
        character.Footfall += (foot, place, normal) => { };
        character.ActionEvent += (action, name) => { };
        character.mask.Add(new AnimtuneCharacter.BoneWeight { bone = nodes.Last(), weight = 0.5f });
        Action<int> play = RowPlayer(character);
        int rows = scene["rows"].Items.Length;
        // Mono allocates as it first compiles a method, so the second time through counts.
        for (int row = 0; row < rows; row++) play(row);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int row = 0; row < rows; row++) play(row);
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Print(new float[] { bytes, BytesOfOneArray() });
    }

    static Transform Named(string part) => nodes.First(node => node.name.Contains(part));

    // Prints a toe in each of 144 frames a second, on a Rigidbody that is not interpolated.
    static void WalkOnARigidbody()
    {
        AnimtuneCharacter character = AddCharacter();
        Rigidbody body = root.gameObject.AddComponent<Rigidbody>();
        body.velocity = new Vector3(0, 0, 1.3f);
        var loop = new PlayerLoop(character) { Body = body };
        loop.Run(1, 144);
        for (int frame = 0; frame < 720; frame++)
        {
            loop.Frame(1 / 144f);
            Print(Parts(Named("TOE").position));
        }
    }

    // The user's Animator plays a walk while the character goes more slowly. For each way of going over it, prints a toe in
    // each frame, and then a hand's place in its chest's space.
    static void OverAnAnimator()
    {
        var ways = new Action<AnimtuneCharacter>[]
        {
            character => character.enabled = false,
            character => character.weight = 0,
            character => character.mask.Add(new AnimtuneCharacter.BoneWeight { bone = Named("SPINE"), weight = 0 }),
            character => character.feetOnly = true,
        };
        foreach (Action<AnimtuneCharacter> way in ways)
        {
            BuildScene();
            AnimtuneCharacter character = AddCharacter();
            way(character);
            AnimationClip walk = clips.First(clip => clip.name == "walk");
            float time = 0;
            var loop = new PlayerLoop(character)
            {
                Script = () => root.position += new Vector3(0, 0, 1.15f * Time.deltaTime),
                Animate = () => walk.sample((time += Time.deltaTime) % walk.length),
            };
            var seen = new List<float>();
            for (int frame = 0; frame < 360; frame++)
            {
                loop.Frame(1 / 60f);
                if (frame >= 60) seen.AddRange(Parts(Named("TOE").position).Concat(Parts(Named("CHEST").InverseTransformPoint(Named("HAND").position))));
            }
            Print(seen);
        }
    }

    // With no Animator, half the weight must stay half, and not creep to all. Prints a knee's bend at a half and at all.
    static void HalfOverRest()
    {
        foreach (float weight in new[] { 0.5f, 1 })
        {
            BuildScene();
            AnimtuneCharacter character = AddCharacter();
            character.weight = weight;
            Transform knee = Named("SHIN");
            Quaternion rest = knee.localRotation;
            new PlayerLoop(character) { Script = () => root.position += new Vector3(0, 0, 3 * Time.deltaTime) }.Run(1.1, 60);
            Print(new[] { 2 * (float)Math.Acos(Math.Abs(System.Numerics.Quaternion.Dot(rest.N, knee.localRotation.N))) });
        }
    }

    // Prints whether it has an action: at first, after a broken export, and after one that renames it. Then come its mistakes.
    static void ReloadsAndMistakes()
    {
        AnimtuneCharacter character = AddCharacter();
        var loop = new PlayerLoop(character);
        string renamed = asset.text.Replace("\"name\": \"attack\"", "\"name\": \"slash\"");
        foreach (string text in new[] { asset.text, renamed.Substring(0, 200), renamed })
        {
            Save(text);
            Message(character, character.repeating)();
            character.Play("slash");
            loop.Run(0.1, 60);
            Console.WriteLine(character.IsPlaying("slash"));
        }
        character.gaitSet = "swim";
        character.aiming = true;
        character.targetPoint = new Vector3(float.NaN, 0, 0);
        UnityEngine.Object.DestroyImmediate(Named("HAND"));
        loop.Run(0.1, 60);
        character.aiming = false;
        loop.Run(0.1, 60);
        Message(character, "OnDestroy")();

        BuildScene();
        AnimtuneCharacter lost = AddCharacter();
        lost.model = Named("HEAD").parent;
        Wake(lost);
        Console.WriteLine(lost.enabled);
    }
}
