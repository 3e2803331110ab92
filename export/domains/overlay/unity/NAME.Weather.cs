using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Shaderkit
{
    // Footprints, as a map from above around the walker that is nearest to the camera, and falling flakes.
    public partial class ${identifier}
    {
        [Header("Footprints")]
        [Tooltip("Those who leave footprints. Give each by a transform that is at its feet.")]
        public List<Transform> walkers = new List<Transform>();
        [Min(0.01f)] public float footLength = 0.3f;
        [Min(0.1f)] public float refillTime = 20;

        const int TrailTexels = 512, TexelsToAFoot = 8, MostPrints = 500;
        const int Flakes = 12000;
        const float Box = 24;  // metres, as in the flakes' shader

        struct Footprint { public Vector2 place, along; public float time, side; }

        readonly List<Footprint> prints = new List<Footprint>();
        readonly Dictionary<Transform, Footprint> lastSteps = new Dictionary<Transform, Footprint>();
        readonly byte[] trodden = new byte[TrailTexels * TrailTexels];
        Texture2D trail;
        Vector2 trailCorner = Vector2.zero;
        float nextRedraw;
        Mesh flakes;
        Material flakeMaterial;
        Vector3 drift = Vector3.zero;

        void UpdateTrails()
        {
            var present = walkers.Where(walker => walker).OrderBy(walker => Vector3.Distance(walker.position, Eye)).ToList();
            foreach (var gone in lastSteps.Keys.Except(present).ToList()) lastSteps.Remove(gone);
            present.ForEach(Walk);
            prints.RemoveRange(0, Mathf.Max(prints.Count - MostPrints, 0));
            prints.RemoveAll(print => Time.time > print.time + refillTime);

            float texel = footLength / TexelsToAFoot;
            if (prints.Count > 0 && (Time.time >= nextRedraw || !trail))
            {
                for (int axis = 0; axis < 2 && present.Count > 0; axis++)
                    trailCorner[axis] = (Mathf.FloorToInt(Level(present[0].position)[axis] / texel) - TrailTexels / 2) * texel;
                System.Array.Clear(trodden, 0, trodden.Length);
                prints.ForEach(Stamp);
                if (!trail) trail = Own(new Texture2D(TrailTexels, TrailTexels, TextureFormat.R8, false, true));
                trail.LoadRawTextureData(trodden);
                trail.Apply();
                nextRedraw = Time.time + 0.1f;
            }
            Shader.SetGlobalTexture(Prefix + "trail_map", trail);
            float width = prints.Count > 0 ? TrailTexels * texel : 0;
            Shader.SetGlobalVector(Prefix + "trail_area", new Vector4(trailCorner.x, trailCorner.y, width, 1f / TrailTexels));
        }

        // Only what stands where the snow lands leaves a print: not what jumps, nor what walks under a bridge.
        void Walk(Transform walker)
        {
            var here = Level(walker.position);
            if (!lastSteps.TryGetValue(walker, out var last)) last = lastSteps[walker] = new Footprint { place = here, side = 1 };
            float above = walker.position.y - LandingHeight(walker.position);
            if (Vector2.Distance(here, last.place) < 1.6f * footLength || above > footLength || above < -2 * footLength) return;
            var step = lastSteps[walker] = new Footprint { place = here, along = (here - last.place).normalized, time = Time.time, side = -last.side };
            step.place += 0.4f * footLength * step.side * new Vector2(step.along.y, -step.along.x);
            prints.Add(step);
            nextRedraw = 0;
        }

        void Stamp(Footprint print)
        {
            var centre = (print.place - trailCorner) * (TexelsToAFoot / footLength);
            float depth = Mathf.Clamp01(1.5f * (1 - (Time.time - print.time) / refillTime));
            int left = Mathf.FloorToInt(centre.x) - TexelsToAFoot, top = Mathf.FloorToInt(centre.y) - TexelsToAFoot;
            for (int y = Mathf.Max(top, 0); y < Mathf.Min(top + 2 * TexelsToAFoot, TrailTexels); y++)
                for (int x = Mathf.Max(left, 0); x < Mathf.Min(left + 2 * TexelsToAFoot, TrailTexels); x++)
                {
                    var away = (new Vector2(x + 0.5f, y + 0.5f) - centre) / TexelsToAFoot;
                    float along = Vector2.Dot(away, print.along) / 0.65f, across = (away.x * print.along.y - away.y * print.along.x) / 0.375f;
                    int index = (TrailTexels - 1 - y) * TrailTexels + x;  // a texture's rows start at its bottom
                    trodden[index] = (byte)Mathf.Max(trodden[index], 255 * depth * Mathf.Clamp01(2 - 2 * new Vector2(along, across).magnitude));
                }
        }

        static Vector2 Level(Vector3 point) => new Vector2(-point.x, point.z);

        void UpdateFlakes()
        {
            if (!falling) return;
            if (!flakes)  // the three corners of a flake share a random point in the unit cube
            {
                var random = new System.Random(1);
                var corners = new[] { new Vector2(0, 2), new Vector2(1.74f, -1), new Vector2(-1.74f, -1) };
                var points = Enumerable.Range(0, Flakes).Select(_ => new Vector3((float)random.NextDouble(), (float)random.NextDouble(), (float)random.NextDouble()));
                flakes = Own(new Mesh { vertices = points.SelectMany(point => new[] { point, point, point }).ToArray() });
                flakes.uv = Enumerable.Range(0, 3 * Flakes).Select(index => corners[index % 3]).ToArray();
                flakes.triangles = Enumerable.Range(0, 3 * Flakes).ToArray();
                flakes.bounds = new Bounds(Vector3.zero, 2e5f * Vector3.one);
                flakeMaterial = Own(new Material(flakeShader));
            }
            var fall = new Vector3(Slant().x, -1, -Slant().y);  // the shader gives each flake three to five times this
            for (int axis = 0; axis < 3; axis++) drift[axis] = Mathf.Repeat(drift[axis] + 0.3f * fall[axis] * Time.deltaTime, Box);
            var sun = RenderSettings.sun;
            flakeMaterial.SetVector("_Drift", drift);
            flakeMaterial.SetColor("_Lit", RenderSettings.ambientSkyColor + (sun ? sun.color * (0.7f * Mathf.Clamp01(sun.intensity)) : Color.black));
        }

        void DrawFlakes(Camera view)
        {
            if (falling && flakes) Graphics.DrawMesh(flakes, Matrix4x4.identity, flakeMaterial, gameObject.layer, view, 0, null, false, false);
        }
    }
}
