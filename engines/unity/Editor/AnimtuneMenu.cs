#if UNITY_EDITOR
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Animations;
using UnityEngine;

namespace Animtune
{
    public static class AnimtuneMenu
    {
        const string Title = "animtune";

        [MenuItem("Tools/animtune/Run the Self-Check")]
        public static void RunSelfCheck()
        {
            string path = AssetDatabase.GetAssetPath(Selection.activeObject), report = "";
            if (Selection.activeObject is TextAsset) SelfCheck.Run(path, line => report += line + "\n");
            else report = "Select an exported preset in the Project window.";
            EditorUtility.DisplayDialog(Title, report, "OK");
        }

        /// <summary>
        /// Makes a new controller with the idle clip on its base layer, and the moving clips in a blend tree on the layer
        /// above. The tree's state has its own speed parameter, since Animator.speed would retime every layer.
        /// </summary>
        [MenuItem("Tools/animtune/Build Locomotion Blend Tree")]
        public static void BuildBlendTree()
        {
            try
            {
                Build(Selection.activeGameObject != null ? Selection.activeGameObject.GetComponent<AnimtuneLocomotion>() : null);
            }
            catch (PresetException error)
            {
                EditorUtility.DisplayDialog(Title, "Nothing was built: " + error.Message + ".", "OK");
            }
        }

        static void Build(AnimtuneLocomotion character)
        {
            if (character == null || character.preset == null || character.FindAnimator() == null)
                throw new PresetException("select a character that has an Animator, and an animtune Locomotion component with its preset");
            var locomotion = new LocomotionController(new Preset(character.preset.text));
            var plan = new BlendTreePlan(locomotion);
            string[] missing = plan.Children.Select(child => locomotion.Clips[child.Clip]).Where(name => character.FindClip(name) == null).ToArray();
            if (missing.Length > 0) throw new PresetException("add these to the component's Clips, or fill in its Unmatched Clips: " + string.Join(", ", missing));

            string path = AssetDatabase.GenerateUniqueAssetPath(Path.ChangeExtension(AssetDatabase.GetAssetPath(character.preset), "controller"));
            AnimatorController controller = AnimatorController.CreateAnimatorControllerAtPath(path);
            ChildMotion[] children = plan.Children.Select(child => Child(child, FromZero(character.FindClip(locomotion.Clips[child.Clip]), controller))).ToArray();
            controller.AddParameter(AnimtuneLocomotion.BlendParameter, AnimatorControllerParameterType.Float);
            controller.AddParameter(AnimtuneLocomotion.SpeedParameter, AnimatorControllerParameterType.Float);
            // With no idle clip, the slowest one stands still.
            AnimationClip idleClip = character.FindClip(locomotion.Clips[0]);
            AnimatorState idle = controller.layers[0].stateMachine.AddState("Idle");
            idle.motion = idleClip != null ? FromZero(idleClip, controller) : children[0].motion;
            idle.speed = idleClip != null ? 1 : 0;

            var tree = new BlendTree
            {
                name = "Move",
                hideFlags = HideFlags.HideInHierarchy,
                blendType = BlendTreeType.Simple1D,
                blendParameter = AnimtuneLocomotion.BlendParameter,
                useAutomaticThresholds = false,
            };
            tree.children = children;
            AssetDatabase.AddObjectToAsset(tree, controller);
            controller.AddLayer(AnimtuneLocomotion.MoveLayer);
            AnimatorState move = controller.layers[1].stateMachine.AddState(AnimtuneLocomotion.MoveState);
            move.motion = tree;
            move.speedParameter = AnimtuneLocomotion.SpeedParameter;
            move.speedParameterActive = true;
            AssetDatabase.SaveAssets();

            Animator animator = character.FindAnimator();
            Undo.RecordObject(animator, "Build Locomotion Blend Tree");
            animator.runtimeAnimatorController = controller;
            animator.applyRootMotion = false;
            PrefabUtility.RecordPrefabInstancePropertyModifications(animator);
            Debug.Log("animtune: built " + path, controller);
        }

        // A clip whose first key is after 0 would stand still for that long in each loop.
        static AnimationClip FromZero(AnimationClip clip, AnimatorController controller)
        {
            AnimationClip shifted = ClipKeys.FromZero(clip);
            if (shifted != clip) AssetDatabase.AddObjectToAsset(shifted, controller);
            return shifted;
        }

        static ChildMotion Child(BlendTreePlan.Child child, AnimationClip clip)
        {
            bool isCut = BlendTreePlan.IsStride(clip.name);
            if (!clip.isLooping) Debug.LogWarning("animtune: turn on Loop Time for " + clip.name, clip);
            if (!isCut && !child.IsOneCycle)
                Debug.LogWarning("animtune: " + clip.name + " is not one cycle, so it will not keep in step; add its .stride clip from the glTF export", clip);
            return new ChildMotion
            {
                motion = clip,
                threshold = child.Threshold,
                cycleOffset = isCut ? 0 : child.CycleOffset,
                timeScale = 1,
                directBlendParameter = AnimtuneLocomotion.BlendParameter,
            };
        }
    }
}
#endif
