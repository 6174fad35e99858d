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
    public enum HideFlags { HideInHierarchy }
    public enum QueryTriggerInteraction { Ignore }
    public enum AnimatorControllerParameterType { Float }
    public struct Vector2 { public float x, y; }
    public struct Ray { public Vector3 origin, direction; }
    public struct RaycastHit { public Vector3 point; }
    public struct Color { public static Color cyan; }
    public static class Mathf { public const float Infinity = float.PositiveInfinity; }
    public static class Time { public static float deltaTime; }
    public static class Application { public static bool isPlaying; }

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
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 down => new Vector3(0, -1, 0);
        public float magnitude => N.Length();
        public Vector3 normalized => this * (1 / magnitude);
        public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.N + b.N);
        public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.N - b.N);
        public static Vector3 operator *(Vector3 a, float by) => Of(a.N * by);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        internal N.Quaternion N => new N.Quaternion(x, y, z, w);
        internal static Quaternion Of(N.Quaternion q) => new Quaternion(q.X, q.Y, q.Z, q.W);
        public static Quaternion operator *(Quaternion a, Quaternion b) => Of(a.N * b.N);
    }

    public class Object { public string name; public HideFlags hideFlags; }
    public class TextAsset : Object { public string text; internal string path; }
    public class Motion : Object { }
    public class RuntimeAnimatorController : Object { }

    public class AnimationClip : Motion
    {
        public float length;
        public bool legacy, isLooping = true;
        internal Action<float> sample;
        public void SampleAnimation(GameObject on, float time) { if (on.GetComponent<Animator>() != null) sample(time); }
    }

    public class GameObject : Object
    {
        readonly List<Component> components = new List<Component>();
        public Transform transform => GetComponent<Transform>() ?? AddComponent<Transform>();
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();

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
        public T GetComponentInChildren<T>() where T : class =>
            GetComponent<T>() ?? transform.children.Select(child => child.GetComponentInChildren<T>()).FirstOrDefault(found => found != null);
    }

    public class MonoBehaviour : Component
    {
        public bool enabled = true;
        internal string repeating;
        public void InvokeRepeating(string method, float time, float rate) => repeating = method;
        public void CancelInvoke(string method) => repeating = null;
    }

    public class Transform : Component, IEnumerable
    {
        internal readonly List<Transform> children = new List<Transform>();
        public Transform parent;
        public Vector3 localPosition, localScale = new Vector3(1, 1, 1);
        public Quaternion localRotation = new Quaternion(0, 0, 0, 1);
        public IEnumerator GetEnumerator() => children.GetEnumerator();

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

    public class Animator : Component
    {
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

        // The only collider is the floor, y = 0.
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
        public static void LogError(object text, Object context) => Console.Error.WriteLine(text);
    }
}

namespace UnityEditor
{
    using UnityEngine;

    public class MenuItem : Attribute { public MenuItem(string path) { } }
    public static class Selection { public static UnityEngine.Object activeObject; public static GameObject activeGameObject; }
    public static class Undo { public static void RecordObject(UnityEngine.Object target, string name) { } }
    public static class PrefabUtility { public static void RecordPrefabInstancePropertyModifications(UnityEngine.Object target) { } }
    public static class EditorUtility { public static bool DisplayDialog(string title, string text, string ok) { Console.Error.WriteLine(text); return true; } }

    public static class AssetDatabase
    {
        public static string GetAssetPath(UnityEngine.Object asset) => (asset as TextAsset)?.path ?? "";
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
    public class AnimatorState { public Motion motion; public float speed = 1; public string speedParameter; public bool speedParameterActive; }
    public class AnimatorStateMachine { internal AnimatorState first; public AnimatorState AddState(string name) => first = new AnimatorState(); }
    public class AnimatorControllerLayer { public string name; public AnimatorStateMachine stateMachine = new AnimatorStateMachine(); }

    public class AnimatorController : RuntimeAnimatorController
    {
        public AnimatorControllerLayer[] layers = { new AnimatorControllerLayer { name = "Base Layer" } };
        internal readonly List<int> parameters = new List<int>();
        public static AnimatorController CreateAnimatorControllerAtPath(string path) => new AnimatorController();
        public void AddParameter(string name, AnimatorControllerParameterType type) => parameters.Add(Animator.StringToHash(name));
        public void AddLayer(string name) => layers = layers.Concat(new[] { new AnimatorControllerLayer { name = name } }).ToArray();
    }
}
