#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Animtune
{
    /// <summary>Lets a character ride a preset's currents, and draws them as gizmos. This object's position is its centre.</summary>
    [AddComponentMenu("animtune/Air")]
    public sealed class AnimtuneAir : AnimtuneBehaviour, IGround
    {
        [Tooltip("Whether the preset's own simple character moves this object. Otherwise, call Ride from your controller.")]
        public bool movesItself = true;

        [Tooltip("The push along the world's X and Z.")]
        public Vector2 stick;

        [Tooltip("What the simple character stands on.")]
        public LayerMask ground = Physics.DefaultRaycastLayers;

        AirInput next;

        public AirController Controller { get; private set; }

        public void Jump() => next.Jump = true;

        /// <summary>A change of velocity from outside, which may knock the character out of a current.</summary>
        public void Push(Vector3 impulse) => next.Impulse += impulse.ToPreset();

        /// <summary>For your own controller: call it before moving. It may replace the velocity, and returns whether gravity applies.</summary>
        public bool Ride(Vector3 centre, ref Vector3 velocity, float dt)
        {
            AirFlow flow = Controller.Rider.Step(centre.ToPreset(), Stick, next.Impulse, dt);
            next = new AirInput();
            velocity = flow.Velocity?.ToUnity() ?? velocity;
            return flow.Gravity;
        }

        Vec3 Stick => new Vector3(stick.x, 0, stick.y).ToPreset();

        float? IGround.HeightBelow(Vec3 point)
        {
            RaycastHit hit;
            return Physics.Raycast(point.ToUnity(), Vector3.down, out hit, Mathf.Infinity, ground, QueryTriggerInteraction.Ignore) ? hit.point.y : (float?)null;
        }

        protected override void Load(Preset loaded)
        {
            if (Controller == null) Controller = new AirController(loaded) { Ground = this };
            else Controller.Retune(loaded);
        }

        void Update()
        {
            if (!movesItself) return;
            // A move by anything else, such as being put in the scene, is a teleport.
            if (transform.position.ToPreset().Distance(Controller.Output.Position) > 0.01f)
                Controller.Step(new AirInput { Stick = Stick, Place = transform.position.ToPreset() }, 0);
            next.Stick = Stick;
            transform.position = Controller.Step(next, Time.deltaTime).Position.ToUnity();
            next = new AirInput();
        }

#if UNITY_EDITOR
        AirField drawn;
        long drawnStamp;

        void OnDrawGizmos()
        {
            string path = UnityEditor.AssetDatabase.GetAssetPath(preset);
            if (string.IsNullOrEmpty(path)) return;
            long stamp = System.IO.File.GetLastWriteTimeUtc(path).Ticks;
            if (stamp != drawnStamp && System.IO.File.Exists(path)) Try(() => drawn = new AirField(new Preset(System.IO.File.ReadAllText(path))));
            drawnStamp = stamp;
            Gizmos.color = Color.cyan;
            if (drawn != null) System.Array.ForEach(drawn.Paths, Draw);
        }

        static void Draw(AirNode[] path)
        {
            float sinceSphere = float.PositiveInfinity;
            for (int index = 0; index < path.Length; index++)
            {
                Vector3 place = path[index].Position.ToUnity(), before = path[System.Math.Max(index - 1, 0)].Position.ToUnity();
                Gizmos.DrawLine(before, place);
                sinceSphere += (place - before).magnitude;
                if (sinceSphere < 3 * path[index].Radius && index + 1 < path.Length) continue;
                Gizmos.DrawWireSphere(place, path[index].Radius);
                sinceSphere = 0;
            }
        }
#endif
    }
}
#endif
