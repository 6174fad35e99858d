// The few parts of Unity's API that the components call, as its documentation describes them. It shows that they compile
// and hand the right numbers over. It does not show that Unity behaves this way.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using N = System.Numerics;

namespace UnityEngine
{
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class AddComponentMenu : Attribute { public AddComponentMenu(string path) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class SerializeField : Attribute { }
    public class HideInInspector : Attribute { }
    public class WaitForFixedUpdate { }
    public enum RigidbodyInterpolation { None, Interpolate }
    public enum HideFlags { HideInHierarchy }
    public enum QueryTriggerInteraction { Ignore }
    public enum AnimatorControllerParameterType { Float }
    public struct Vector2 { public float x, y; }
    public struct Ray { public Vector3 origin, direction; }
    public struct RaycastHit { public Vector3 point, normal; public float distance; public Collider collider; public Rigidbody rigidbody; }
    public struct Color { public static Color cyan; }
    public static class Mathf { public const float Infinity = float.PositiveInfinity; public static float Max(float a, float b) => Math.Max(a, b); }
    public static class Time { public static float deltaTime, fixedDeltaTime = 0.02f; }
    public static class Application { public static bool isPlaying, runInBackground; }

    public struct LayerMask
    {
        public static implicit operator int(LayerMask mask) => 0;
        public static implicit operator LayerMask(int mask) => new LayerMask();
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        internal N.Vector3 N => new N.Vector3(x, y, z);
        internal static Vector3 Of(N.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
        public static Vector3 zero => new Vector3();
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 down => new Vector3(0, -1, 0);
        public float magnitude => N.Length();
        public Vector3 normalized => this * (1 / magnitude);
        public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.N + b.N);
        public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.N - b.N);
        public static Vector3 operator *(Vector3 a, float by) => Of(a.N * by);
        public static Vector3 Lerp(Vector3 a, Vector3 b, float share) => a + (b - a) * Math.Min(Math.Max(share, 0), 1);
        public bool Equals(Vector3 other) => N == other.N;
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        internal N.Quaternion N => new N.Quaternion(x, y, z, w);
        internal static Quaternion Of(N.Quaternion q) => new Quaternion(q.X, q.Y, q.Z, q.W);
        public static Quaternion operator *(Quaternion a, Quaternion b) => Of(a.N * b.N);
        public static Quaternion Slerp(Quaternion a, Quaternion b, float share) => Of(System.Numerics.Quaternion.Slerp(a.N, b.N, Math.Min(Math.Max(share, 0), 1)));
        public bool Equals(Quaternion other) => N == other.N;
    }

    // Unity's lies column by column and multiplies columns. .NET's lies row by row and multiplies rows, so its numbers lie the same.
    public struct Matrix4x4
    {
        internal N.Matrix4x4 numbers;
        public static Matrix4x4 Scale(Vector3 by) => new Matrix4x4 { numbers = N.Matrix4x4.CreateScale(by.N) };
        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) => new Matrix4x4 { numbers = b.numbers * a.numbers };
    }

    // One that has been destroyed equals null.
    public class Object
    {
        public string name;
        public HideFlags hideFlags;
        internal string path = "";
        bool isDestroyed;

        public static void DestroyImmediate(Object target) => target.isDestroyed = true;
        public static T Instantiate<T>(T original) where T : Object => (T)original.MemberwiseClone();
        static object Living(Object own) => ReferenceEquals(own, null) || own.isDestroyed ? null : own;
        public static bool operator ==(Object a, Object b) => Living(a) == Living(b);
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
    }

    public class TextAsset : Object { public string text; public byte[] bytes; }
    public class Motion : Object { }
    public class RuntimeAnimatorController : Object { public virtual AnimationClip[] animationClips => null; }
    public struct Keyframe { public float time; }

    public class AnimationCurve
    {
        readonly Keyframe[] own;
        public AnimationCurve(Keyframe[] keys) { own = keys; }
        public Keyframe[] keys => (Keyframe[])own.Clone();
        public int length => own.Length;
        public Keyframe this[int index] => own[index];
    }

    // It runs from 0 to its last key, and holds its first until then. Its curves' paths count from the root of its import.
    public class AnimationClip : Motion
    {
        public float length;
        public bool legacy, isLooping = true;
        internal float firstKey;
        internal Transform importRoot;
        internal Action<float> sample;

        public void SampleAnimation(GameObject on, float time)
        {
            if (on.GetComponent<Animator>() != null && on.transform == importRoot) sample(Math.Max(time - firstKey, 0));
        }
    }

    public class GameObject : Object
    {
        readonly List<Component> components = new List<Component>();
        public Transform transform => GetComponent<Transform>() ?? AddComponent<Transform>();
        public T GetComponent<T>() => components.Where(own => own != null).OfType<T>().FirstOrDefault();

        public T AddComponent<T>() where T : Component, new()
        {
            components.Add(new T { gameObject = this, name = name });
            return (T)components.Last();
        }
    }

    public class Component : Object
    {
        public GameObject gameObject;
        Transform own;
        public Transform transform => own ?? (own = gameObject.transform);
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T GetComponentInParent<T>() where T : class => GetComponent<T>() ?? transform.parent?.GetComponentInParent<T>();
        public T GetComponentInChildren<T>() where T : class =>
            GetComponent<T>() ?? transform.children.Select(child => child.GetComponentInChildren<T>()).FirstOrDefault(found => found != null);
    }

    public class Behaviour : Component { public bool enabled = true; public bool isActiveAndEnabled => enabled; }
    public class Collider : Component { }
    public class CharacterController : Collider { public bool isGrounded; }

    public class Rigidbody : Component
    {
        public RigidbodyInterpolation interpolation;
        internal Vector3 velocity;
        public Vector3 GetPointVelocity(Vector3 point) => velocity;
    }

    public class MonoBehaviour : Behaviour
    {
        internal string repeating;
        internal readonly List<IEnumerator> coroutines = new List<IEnumerator>();
        public void InvokeRepeating(string method, float time, float rate) => repeating = method;
        public void CancelInvoke(string method) => repeating = null;
        public void StartCoroutine(IEnumerator routine) { if (routine.MoveNext()) coroutines.Add(routine); }
        public void StopAllCoroutines() => coroutines.Clear();
    }

    public class Transform : Component, IEnumerable
    {
        internal readonly List<Transform> children = new List<Transform>();
        public Transform parent;
        public Vector3 localPosition, localScale = new Vector3(1, 1, 1);
        public Quaternion localRotation = new Quaternion(0, 0, 0, 1);
        public IEnumerator GetEnumerator() => children.GetEnumerator();
        public int childCount => children.Count;
        public bool IsChildOf(Transform other) => this == other || (parent != null && parent.IsChildOf(other));
        public Matrix4x4 localToWorldMatrix => new Matrix4x4 { numbers = World };

        N.Matrix4x4 World => N.Matrix4x4.CreateScale(localScale.N) * N.Matrix4x4.CreateFromQuaternion(localRotation.N)
            * N.Matrix4x4.CreateTranslation(localPosition.N) * (parent == null ? N.Matrix4x4.Identity : parent.World);

        public Vector3 TransformPoint(Vector3 point) => Vector3.Of(N.Vector3.Transform(point.N, World));
        public Vector3 TransformVector(Vector3 vector) => Vector3.Of(N.Vector3.TransformNormal(vector.N, World));
        public Vector3 lossyScale => Vector3.Of(localScale.N * (parent == null ? N.Vector3.One : parent.lossyScale.N));

        public Vector3 InverseTransformPoint(Vector3 point)
        {
            N.Matrix4x4 inverse;
            N.Matrix4x4.Invert(World, out inverse);
            return Vector3.Of(N.Vector3.Transform(point.N, inverse));
        }

        public Vector3 position
        {
            get { return TransformPoint(new Vector3()); }
            set { localPosition = parent == null ? value : parent.InverseTransformPoint(value); }
        }

        public Quaternion rotation
        {
            get { return parent == null ? localRotation : parent.rotation * localRotation; }
            set { localRotation = parent == null ? value : Quaternion.Of(N.Quaternion.Inverse(parent.rotation.N)) * value; }
        }
    }

    public struct AnimatorStateInfo { public int shortNameHash; public float normalizedTime; }

    public class Animator : Behaviour
    {
        // How many cycles the top layer's state has played.
        internal float cycles;
        public AnimatorStateInfo GetCurrentAnimatorStateInfo(int layer) =>
            new AnimatorStateInfo { shortNameHash = StringToHash(Controller.layers[layer].stateMachine.first.name), normalizedTime = cycles };
        public void Play(int state, int layer, float normalizedTime) { if (state == GetCurrentAnimatorStateInfo(layer).shortNameHash) cycles = normalizedTime; }

        public RuntimeAnimatorController runtimeAnimatorController;
        public bool applyRootMotion;
        internal readonly Dictionary<int, float> floats = new Dictionary<int, float>(), weights = new Dictionary<int, float>();
        internal UnityEditor.Animations.AnimatorController Controller => runtimeAnimatorController as UnityEditor.Animations.AnimatorController;
        public static int StringToHash(string name) => name.GetHashCode();
        public int GetLayerIndex(string name) => Controller == null ? -1 : Array.FindIndex(Controller.layers, layer => layer.name == name);
        public void SetFloat(int id, float value) { if (Controller.parameters.Contains(id)) floats[id] = value; }
        public void SetLayerWeight(int layer, float weight) => weights[layer] = weight;
    }

    public static class Physics
    {
        public const int DefaultRaycastLayers = -5;

        // Level planes, each at its own Transform's height. They are hit in this order.
        internal static readonly List<Collider> planes = new List<Collider>();

        public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] hits, float distance, int mask, QueryTriggerInteraction triggers)
        {
            int count = 0;
            foreach (Collider plane in planes)
            {
                float down = origin.y - plane.transform.position.y;
                if (down >= 0 && down <= distance)
                    hits[count++] = new RaycastHit { point = origin + direction * down, normal = Vector3.up, distance = down, collider = plane };
            }
            return count;
        }

        // It meets only the floor, y = 0.
        public static bool Raycast(Vector3 origin, Vector3 direction, out RaycastHit hit, float distance, int mask, QueryTriggerInteraction triggers)
        {
            hit = new RaycastHit { point = new Vector3(origin.x, 0, origin.z) };
            return origin.y >= 0 && direction.y < 0;
        }
    }

    public static class Gizmos
    {
        public static Color color;
        internal static readonly List<Vector3> drawn = new List<Vector3>();
        public static void DrawLine(Vector3 from, Vector3 to) => drawn.Add(to);
        public static void DrawWireSphere(Vector3 centre, float radius) { }
    }

    public static class Debug
    {
        public static void Log(object text, Object context) { }
        public static void LogWarning(object text, Object context) => Console.Error.WriteLine(text);
        public static void LogException(Exception error) => Console.Error.WriteLine(error);
        public static void LogError(object text, Object context) => Console.Error.WriteLine(text);
    }
}

namespace AOT
{
    public class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type type) { } }
}

namespace UnityEditor
{
    using UnityEngine;

    public class MenuItem : Attribute { public MenuItem(string path) { } }
    public static class Selection { public static UnityEngine.Object activeObject; public static GameObject activeGameObject; }
    public static class Undo { public static void RecordObject(UnityEngine.Object target, string name) { } }
    public static class PrefabUtility { public static void RecordPrefabInstancePropertyModifications(UnityEngine.Object target) { } }
    public static class EditorUtility { public static bool DisplayDialog(string title, string text, string ok) { Console.Error.WriteLine(text); return true; } }

    public struct EditorCurveBinding { }
    public class AnimationClipSettings { public float stopTime; }

    // A clip has one curve, with its first key and its last.
    public static class AnimationUtility
    {
        public static EditorCurveBinding[] GetCurveBindings(AnimationClip clip) => new EditorCurveBinding[1];
        public static AnimationCurve GetEditorCurve(AnimationClip clip, EditorCurveBinding binding) =>
            new AnimationCurve(new[] { new Keyframe { time = clip.firstKey }, new Keyframe { time = clip.length } });
        public static void SetEditorCurve(AnimationClip clip, EditorCurveBinding binding, AnimationCurve curve) => clip.firstKey = curve[0].time;
        public static AnimationClipSettings GetAnimationClipSettings(AnimationClip clip) => new AnimationClipSettings { stopTime = clip.length };
        public static void SetAnimationClipSettings(AnimationClip clip, AnimationClipSettings settings) => clip.length = settings.stopTime;
    }

    public static class AssetDatabase
    {
        public static string GetAssetPath(UnityEngine.Object asset) => asset?.path ?? "";
        public static string GenerateUniqueAssetPath(string path) => path;
        public static void AddObjectToAsset(UnityEngine.Object part, UnityEngine.Object whole) { }
        public static void SaveAssets() { }
    }
}

namespace UnityEditor.Animations
{
    using UnityEngine;

    public enum BlendTreeType { Simple1D }
    public struct ChildMotion { public Motion motion; public float threshold, timeScale, cycleOffset; public string directBlendParameter; }
    public class BlendTree : Motion { public BlendTreeType blendType; public string blendParameter; public bool useAutomaticThresholds; public ChildMotion[] children; }
    public class AnimatorState { public string name; public Motion motion; public float speed = 1; public string speedParameter; public bool speedParameterActive; }
    public class AnimatorStateMachine { internal AnimatorState first; public AnimatorState AddState(string name) => first = new AnimatorState { name = name }; }
    public class AnimatorControllerLayer { public string name; public AnimatorStateMachine stateMachine = new AnimatorStateMachine(); }

    public class AnimatorController : RuntimeAnimatorController
    {
        public AnimatorControllerLayer[] layers = { new AnimatorControllerLayer { name = "Base Layer" } };
        public override AnimationClip[] animationClips =>
            layers.Select(layer => layer.stateMachine.first.motion)
                .SelectMany(motion => (motion as BlendTree)?.children.Select(child => child.motion) ?? new[] { motion }).Cast<AnimationClip>().ToArray();
        internal readonly List<int> parameters = new List<int>();
        public static AnimatorController CreateAnimatorControllerAtPath(string path) => new AnimatorController();
        public void AddParameter(string name, AnimatorControllerParameterType type) => parameters.Add(Animator.StringToHash(name));
        public void AddLayer(string name) => layers = layers.Concat(new[] { new AnimatorControllerLayer { name = name } }).ToArray();
    }
}
