using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Shaderkit
{
    // Water that bodies splash into and float on. It needs no wiring: place it, and scale it.
    // While the game runs, it draws a mesh of its own in place of the sprite, with its own copy of the material.
    [RequireComponent(typeof(SpriteRenderer)), DefaultExecutionOrder(-100)]
    public partial class ${identifier} : MonoBehaviour
    {
        [Tooltip("A trigger to fill in place of the sprite, such as a Polygon Collider 2D or a Tilemap Collider 2D.")]
        public Collider2D shape;
        [Tooltip("Pixels by which the surface has risen. At 0 it lies the material's Horizon below the top of the shape.")]
        public float level;

        [Header("Waves")]
        [Tooltip("In pixels a second.")]
        [Range(20, 400)] public float waveTravel = ${wave_travel}f;
        [Tooltip("How hard the surface springs back. More gives shorter, quicker waves.")]
        [Range(0, 200)] public float stiffness = ${stiffness}f;
        [Tooltip("How fast waves die away, per second.")]
        [Range(0.2f, 20)] public float damping = ${damping}f;

        // Change this one to change its look while the game runs.
        public Material Look { get; private set; }

        const int MostSplashes = 16;
        const float Hour = 3600, SplashSeconds = 1.2f;
        const float Headroom = 170;  // pixels above the surface, for waves and droplets

        readonly List<Color> splashes = new List<Color>();  // as the shader reads them
        ${identifier}Waves waves;
        SpriteRenderer sprite;
        MeshRenderer drawn;
        Mesh mesh;
        Texture2D waveMap, splashMap;
        Bounds bounds;
        double time;
        float unit;  // pixels in one
        float rest;  // the world's y of the water at rest
        float filledLevel;

        bool IsSeen => drawn.isVisible || Application.isBatchMode;
        Bounds Wanted => shape ? shape.bounds : new Bounds(transform.position, transform.lossyScale);

        // The world's y of the surface at an x, as it is drawn.
        public float HeightAt(float x)
        {
            float grid = Look.GetFloat("_PixelSize"), along = x * unit;
            if (grid > 0) along = (Mathf.FloorToInt(along / grid) + 0.5f) * grid;
            float y = Depth(along, Look.GetFloat("_NoiseWave"));
            return -(grid > 0 ? Mathf.Round(y / grid) * grid : y) / unit;
        }

        // Pushes the surface down by about `strength` pixels at an x of the world, or up if that is negative.
        public void Splash(float x, float strength) => Splash(x, strength, 14);

        // Reads the shape again. Call it when you have changed its points or its tiles.
        public void Reshape()
        {
            bounds = Wanted;
            filledLevel = level;
            float width = Mathf.Max(bounds.size.x * unit, 8), horizon = sprite.sharedMaterial.GetFloat("_Horizon");
            rest = (sprite.sharedMaterial.GetFloat("_WorldSpace") != 0 ? 0 : bounds.max.y) + (level - horizon) / unit;
            if (waves == null || Mathf.Abs(waves.spacing * waves.heights.Length - width) > 0.1f)
            {
                waves = new ${identifier}Waves(width);
                Destroy(waveMap);
                waveMap = NewMap(waves.heights.Length, TextureFormat.RHalf, FilterMode.Bilinear);
            }
            waves.Open(x => Holds(new Vector2(bounds.min.x + x / unit, rest)));
            Look.SetFloat("_Horizon", -rest * unit);
            Look.SetVector("_WaveGrid", new Vector4(bounds.min.x * unit, width, waves.heights.Length, 1));
            Look.SetTexture("_Waves", waveMap);
            ShowWaves();
            BuildMesh();
        }

        void Awake()
        {
            TryGetComponent(out sprite);
            sprite.enabled = false;
            Look = new Material(sprite.sharedMaterial);
            unit = Look.GetFloat("_PixelsPerUnit");
            splashMap = NewMap(MostSplashes, TextureFormat.RGBAFloat, FilterMode.Point);
            Look.SetTexture("_Splashes", splashMap);
            Look.SetFloat("_WorldSpace", 1);
            Look.SetFloat("_UseManualTime", 1);
            var holder = new GameObject(name) { layer = gameObject.layer, hideFlags = HideFlags.HideAndDontSave };
            holder.AddComponent<MeshFilter>().sharedMesh = mesh = new Mesh();
            drawn = holder.AddComponent<MeshRenderer>();
            drawn.enabled = false;
            drawn.sharedMaterial = Look;
            drawn.sortingLayerID = sprite.sortingLayerID;
            drawn.sortingOrder = sprite.sortingOrder;
            Reshape();
        }

        void OnEnable() => drawn.enabled = true;

        void OnDisable()
        {
            if (drawn) drawn.enabled = false;
            foreach (var body in swimmers.Keys.ToList()) Forget(body);
        }

        void OnDestroy()
        {
            foreach (var own in new UnityEngine.Object[] { drawn ? drawn.gameObject : null, mesh, Look, waveMap, splashMap })
                Destroy(own);
        }

        void FixedUpdate()
        {
            float seconds = Time.fixedDeltaTime;
            if (Wanted != bounds || level != filledLevel) Reshape();
            if (IsSeen) Look.SetFloat("_ManualTime", (float)(time = (time + seconds) % Hour));
            if (waves.IsMoving)
            {
                TuneWaves();
                if (IsSeen) waves.Advance(seconds);
                else waves.Flatten();
                ShowWaves();
            }
            if (splashes.Count > 0) AgeSplashes(seconds);
            MoveBodies(seconds);
        }

        // Pixels down from the world's origin to the surface. These are the shader's own waves, and the simulated ones.
        float Depth(float along, float chop)
        {
            float speed = Look.GetFloat("_WaveSpeed"), angle = 0.01f * Look.GetFloat("_WaveFrequency") * along;
            return -rest * unit + waves.HeightAt(along - bounds.min.x * unit)
                + Look.GetFloat("_TidesMagnitude") * Wave(0, Look.GetFloat("_TidesSpeed"))
                + Look.GetFloat("_WaveMagnitude") * Wave(angle, speed)
                + chop * (0.6f * Wave(2.3f * angle, -0.8f * speed) + 0.4f * Wave(4.9f * angle, 1.9f * speed));
        }

        // As the shader does, this rounds a speed to whole cycles in an hour.
        float Wave(float angle, float speed)
        {
            double cycles = Math.Sign(speed) * Math.Max(Math.Round(Math.Abs(speed) * Hour / (2 * Math.PI)), 1);
            return (float)Math.Sin(angle + 2 * Math.PI * cycles * time / Hour);
        }

        // Water that has risen past the top stands straight up from it.
        bool Holds(Vector2 point)
        {
            point.y = Mathf.Min(point.y, bounds.max.y - 1 / unit);
            if (shape) return shape.OverlapPoint(point);
            return point.x >= bounds.min.x && point.x <= bounds.max.x && point.y >= bounds.min.y;
        }

        // Makes waves, and droplets too if it is deep enough. `radius` is that of what fell in, in pixels.
        void Splash(float x, float depth, float radius)
        {
            if (!IsSeen || float.IsNaN(depth)) return;
            float share = (x - bounds.min.x) / bounds.size.x, force = Mathf.Clamp01(Mathf.Abs(depth) / 30);
            TuneWaves();
            waves.Splash((x - bounds.min.x) * unit, depth, 2 * radius + 20);
            if (force > 0.1f && share >= 0 && share <= 1) splashes.Insert(0, new Color(share, 0, force, Mathf.Clamp01(radius / 200)));
            if (splashes.Count > MostSplashes) splashes.RemoveAt(MostSplashes);
        }

        void TuneWaves()
        {
            waves.travel = Mathf.Clamp(waveTravel, 20, 400);
            waves.stiffness = Mathf.Clamp(stiffness, 0, 200);
            waves.damping = Mathf.Clamp(damping, 0.2f, 20);
        }

        void ShowWaves()
        {
            for (int i = 0; i < waves.heights.Length; i++) waveMap.SetPixel(i, 0, new Color(waves.heights[i], 0, 0, 0));
            waveMap.Apply();
        }

        void AgeSplashes(float seconds)
        {
            for (int i = 0; i < splashes.Count; i++)
                splashMap.SetPixel(i, 0, splashes[i] += new Color(0, seconds / SplashSeconds, 0, 0));
            splashMap.Apply();
            splashes.RemoveAll(splash => splash.g >= 1);
            Look.SetFloat("_SplashCount", splashes.Count);
        }

        // The shape, and the air above each stretch of its surface.
        void BuildMesh()
        {
            var points = new List<Vector3>();
            var corners = new List<int>();
            Action<float, float, float, float> addBox = (left, bottom, right, top) =>
            {
                corners.AddRange(new[] { 0, 1, 2, 0, 2, 3 }.Select(corner => points.Count + corner));
                points.AddRange(new[] { new Vector3(left, bottom, 0), new Vector3(left, top, 0), new Vector3(right, top, 0), new Vector3(right, bottom, 0) });
            };
            var outline = shape ? shape.CreateMesh(true, true) : null;
            if (outline)
            {
                points.AddRange(outline.vertices);
                corners.AddRange(outline.triangles);
                Destroy(outline);
            }
            else addBox(bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y);
            float column = waves.spacing / unit, sky = rest + Headroom / unit;
            foreach (var span in waves.Spans.Where(_ => sky > bounds.max.y))
                addBox(bounds.min.x + span.first * column, bounds.max.y, bounds.min.x + span.end * column, sky);

            drawn.transform.position = new Vector3(0, 0, transform.position.z);
            mesh.Clear();
            mesh.vertices = points.ToArray();
            mesh.colors = Enumerable.Repeat(QualitySettings.activeColorSpace == ColorSpace.Linear ? sprite.color.linear : sprite.color, points.Count).ToArray();
            mesh.triangles = corners.ToArray();
        }

        static Texture2D NewMap(int width, TextureFormat format, FilterMode filter) =>
            new Texture2D(width, 1, format, false, true) { wrapMode = TextureWrapMode.Clamp, filterMode = filter };
    }
}
