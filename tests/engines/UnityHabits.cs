// Trials of the Aim, Blendspace and Locomotion components against what Unity and its importers do.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Animtune;
using UnityEngine;

static partial class Harness
{
    static float Gap(float[] a, float[] b) => a.Zip(b, (own, other) => Math.Abs(own - other)).Max();

    // In metres: how far a running character's joints are from where they would be without a change to its set-up.
    static float GapAfter(Action<AnimtuneAim> change)
    {
        Func<Action<AnimtuneAim>, float[]> places = setUp =>
        {
            BuildScene();
            var aim = Add<AnimtuneAim>();
            aim.velocity = new Vector3(0, 0, 4);
            Application.isPlaying = false;
            setUp(aim);
            Message(aim, "OnValidate")();
            new PlayerLoop(aim).Run(0.7, 60);
            return Places().ToArray();
        };
        return Gap(places(aim => { }), places(change));
    }

    static void NameClipsAfterTheirTake(Func<string, string> fileName)
    {
        foreach (AnimationClip clip in clips)
        {
            clip.path = "Assets/" + fileName(clip.name) + ".fbx";
            clip.name = "mixamo.com";
        }
    }

    // Prints the gap where each clip's file has its name, and where the user has had to fill the slots in.
    static void ClipsNamedAfterTheirTake()
    {
        float byFile = GapAfter(aim => NameClipsAfterTheirTake(name => name));
        float bySlot = GapAfter(aim =>
        {
            NameClipsAfterTheirTake(name => "old " + name);
            Message(aim, "OnValidate")();
            foreach (var slot in aim.unmatchedClips) slot.clip = clips.First(clip => clip.path == "Assets/old " + slot.name + ".fbx");
        });
        BuildScene();
        NameClipsAfterTheirTake(name => name);
        Application.isPlaying = false;
        BuildTreeOn(Add<AnimtuneLocomotion>());
        Print(new[] { byFile, bySlot });
    }

    // Prints how far a camera and a dropped hand have been moved, for each component, through frames and a reload.
    static void WhatTheGameHangsOrDrops()
    {
        foreach (Func<AnimtuneRigBehaviour> add in new Func<AnimtuneRigBehaviour>[] { Add<AnimtuneAim>, AimOverAnimator, Add<AnimtuneBlendspace> })
        {
            BuildScene();
            Transform camera = Node("camera", model), hand = nodes.First(node => node.name.Contains("HAND"));
            AnimtuneRigBehaviour component = add();
            var loop = new PlayerLoop(component);
            loop.Run(0.1, 60);
            var place = new Vector3(0, 2, -3);
            camera.localPosition = place;
            Hang(hand, null);
            hand.localPosition = place;
            // The clips' paths no longer reach it.
            nodes[Array.IndexOf(nodes, hand)] = Node("nothing", null);
            Save(asset.text);
            Message(component, component.repeating)();
            loop.Run(0.1, 60);
            Print(new[] { (camera.localPosition - place).magnitude, (hand.localPosition - place).magnitude });
        }
    }

    static AnimtuneAim AimOverAnimator()
    {
        var aim = Add<AnimtuneAim>();
        aim.overAnimator = true;
        return aim;
    }

    static void Save(string text)
    {
        DateTime later = File.GetLastWriteTimeUtc(asset.path).AddSeconds(1);
        File.WriteAllText(asset.path, text);
        File.SetLastWriteTimeUtc(asset.path, later);
    }

    // A character whose Animator plays the blend tree.
    static PlayerLoop Walker(out AnimtuneLocomotion walker)
    {
        walker = Add<AnimtuneLocomotion>();
        Func<IEnumerable<float>> tree = BuildTreeOn(walker);
        return new PlayerLoop(walker) { Animate = () => model.GetComponent<Animator>().cycles += tree().First() * Time.deltaTime };
    }

    // Prints the legs' cycles in four seconds at 3 m/s and 144 frames a second: with the speed given, on a Rigidbody without
    // interpolation and with it, and moved by a script.
    static void SpeedOfARigidbody()
    {
        var velocity = new Vector3(0, 0, 3);
        Print(new[] { "given", "none", "interpolated", "script" }.Select(way =>
        {
            BuildScene();
            Rigidbody body = way == "none" || way == "interpolated" ? root.gameObject.AddComponent<Rigidbody>() : null;
            AnimtuneLocomotion walker;
            PlayerLoop loop = Walker(out walker);
            walker.measuresSpeed = way != "given";
            walker.speed = velocity.z;
            loop.Body = body;
            if (body != null) body.velocity = velocity;
            if (way == "interpolated") body.interpolation = RigidbodyInterpolation.Interpolate;
            if (way == "script") loop.Script = () => root.position += velocity * Time.deltaTime;
            loop.Run(2, 144);
            float before = model.GetComponent<Animator>().cycles;
            loop.Run(4, 144);
            return model.GetComponent<Animator>().cycles - before;
        }));
    }

    static void ModelAboveTheImport() => Print(new[] { GapAfter(aim => aim.model = root) });

    // As an FBX's clips are, where the import has dropped the root that their paths count from.
    static void ClipsThatReachNothing() => GapAfter(aim => Array.ForEach(clips, clip => clip.importRoot = null));

    static void StartAFrameLate()
    {
        foreach (AnimationClip clip in clips)
        {
            clip.firstKey = 1 / 30f;
            clip.length += clip.firstKey;
        }
    }

    // Prints the gap; then the latest first key in the blend tree; then the legs' cycles in a second, with it late and with it at 0.
    static void FirstKeyAfterZero()
    {
        Print(new[] { GapAfter(aim => StartAFrameLate()) });
        foreach (bool isLate in new[] { true, false })
        {
            BuildScene();
            if (isLate) StartAFrameLate();
            AnimtuneLocomotion walker;
            PlayerLoop loop = Walker(out walker);
            walker.measuresSpeed = false;
            walker.speed = 3;
            loop.Run(1, 60);
            Animator animator = model.GetComponent<Animator>();
            if (isLate) Print(new[] { animator.Controller.animationClips.Max(clip => clip.firstKey) });
            Print(new[] { animator.cycles });
        }
    }

    // Prints the Animator's phase at each landing of one foot, before its object is switched off and on, and after.
    static void SwitchedOffAndOn()
    {
        AnimtuneLocomotion walker;
        PlayerLoop loop = Walker(out walker);
        walker.measuresSpeed = false;
        walker.speed = 3;
        loop.Run(1, 144);
        walker.Footfall += foot => { if (foot == walker.Controller.Feet[0]) Print(new[] { model.GetComponent<Animator>().cycles % 1 }); };
        loop.Run(2, 144);
        while (Math.Abs(walker.Controller.Output.Phase - 0.4) > 0.02) loop.Frame(1 / 144f);
        loop.SwitchOffAndOn();
        loop.Run(2, 144);
    }

    // Prints whether the game runs without the focus: while two components follow their files, while one does, and afterward.
    static void WithoutTheFocus()
    {
        AnimtuneAim[] both = { Add<AnimtuneAim>(), Add<AnimtuneAim>() };
        Array.ForEach(both, Wake);
        foreach (AnimtuneAim aim in both)
        {
            Console.WriteLine(Application.runInBackground);
            Message(aim, "OnDisable")();
        }
        Console.WriteLine(Application.runInBackground);
    }
}
