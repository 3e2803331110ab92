using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.Tilemaps;

namespace Shaderkit
{
    // Water seen from above. Sort it after the ground, and before what stands on the ground.
    // While the game runs, it has its own copy of its material.
    [RequireComponent(typeof(SpriteRenderer)), DefaultExecutionOrder(-100)]
    public partial class ${identifier} : MonoBehaviour
    {
        [Tooltip("An image in which white is water, stretched over the sprite. With neither this nor a tile map, the shape is the material's baked Shore.")]
        public Texture2D mask;
        [Tooltip("Its cells are water. The sprite is moved to cover them.")]
        public Tilemap tileMap;
        [Tooltip("Their cells are land, even where the tile map has water.")]
        public Tilemap[] land = { };
        [Tooltip("The edge of the mask or the tile map that the water flows out through.")]
        public ${identifier}Shore.Toward toward = (${identifier}Shore.Toward)${toward};
        [Tooltip("The bodies that leave rings.")]
        public LayerMask bodyLayers = ~0;
        public UnityEvent<Rigidbody2D> bodyEntered = new UnityEvent<Rigidbody2D>(), bodyExited = new UnityEvent<Rigidbody2D>();

        // Change this one to change its look while the game runs.
        public Material Look { get; private set; }

        const int MostRings = 32;
        const float Hour = 3600, RingSeconds = 1.6f, MostTexels = 300000;

        readonly List<Color> rings = new List<Color>();  // each with its place, its age from 0 to 1, and its strength
        readonly Dictionary<Rigidbody2D, Vector3> waders = new Dictionary<Rigidbody2D, Vector3>();  // where and when each made a ring
        readonly List<Collider2D> hits = new List<Collider2D>();
        SpriteRenderer sprite;
        Material original;
        Texture2D shore, ringMap;
        float unit;  // pixels in one
        double time;

        Bounds Covered => new Bounds(transform.position, transform.lossyScale);

        // Units from a point of the world to the shore: positive in the water, and negative on land.
        public float DistanceAt(Vector2 point) => ${identifier}Shore.DistanceIn(TexelAt(point).r) * Covered.size.x / shore.width;

        // The water's velocity at a point of the world, in units a second.
        public Vector2 FlowAt(Vector2 point)
        {
            var texel = TexelAt(point);
            return Look.GetFloat("_FlowSpeed") / unit * new Vector2(${identifier}Shore.SpeedIn(texel.g), -${identifier}Shore.SpeedIn(texel.b));
        }

        // Starts a ring at a point of the world. Its strength is from 0 to 1.
        public void Ring(Vector2 point, float strength = 0.5f)
        {
            rings.Insert(0, new Color(point.x, point.y, 0, Mathf.Clamp01(strength)));
            if (rings.Count > MostRings) rings.RemoveAt(MostRings);
        }

        public bool HasBody(Rigidbody2D body) => waders.ContainsKey(body);

        // Bakes the shape again. Call it when you have changed the tiles or the scale.
        public void Reshape()
        {
            Destroy(shore);
            if (tileMap) shore = Baked(CoverTiles());
            else if (mask)
            {
                var readable = Readable(mask);
                var pixels = readable.GetPixels();
                // Water is what is bright or, of dark paint on a clear layer, what is painted.
                bool isDark = pixels.All(pixel => pixel.maxColorComponent * pixel.a <= 0.5f) && pixels.Any(pixel => pixel.a < 0.5f);
                shore = Baked((u, v) =>
                {
                    var pixel = readable.GetPixelBilinear(u - 0.5f / readable.width, v - 0.5f / readable.height);
                    return (isDark ? 1 : pixel.maxColorComponent) * pixel.a;
                });
                Destroy(readable);
            }
            else
            {
                var own = shore = Readable(original.GetTexture("_Shore"));
                // Stretched more one way than the other, its distances would be wrong. They still serve as a mask.
                if (Mathf.Abs(Mathf.Log(Covered.size.x * own.height / (Covered.size.y * own.width))) > 0.1f)
                {
                    shore = Baked((u, v) => own.GetPixelBilinear(u - 0.5f / own.width, v - 0.5f / own.height).r);
                    Destroy(own);
                }
            }
            Look.SetTexture("_Shore", shore);
            Look.SetFloat("_ShoreTexel", Covered.size.x * unit / shore.width);
        }

        void Awake()
        {
            TryGetComponent(out sprite);
            sprite.sharedMaterial = Look = new Material(original = sprite.sharedMaterial);
            unit = Look.GetFloat("_PixelsPerUnit");
            ringMap = new Texture2D(MostRings, 1, TextureFormat.RGBAFloat, false, true) { filterMode = FilterMode.Point };
            Look.SetTexture("_Rings", ringMap);
            Look.SetFloat("_UseManualTime", 1);
            Look.SetFloat("_WorldSpace", 0);
            Reshape();
        }

        void OnDisable()
        {
            foreach (var body in waders.Keys.ToList()) Leave(body);
        }

        void OnDestroy()
        {
            if (sprite) sprite.sharedMaterial = original;
            foreach (var own in new UnityEngine.Object[] { Look, shore, ringMap, mirror, plain }) Destroy(own);
        }

        void LateUpdate()
        {
            Look.SetFloat("_ManualTime", (float)(time = (time + Time.deltaTime) % Hour));
            if (rings.Count > 0) SpreadRings(Time.deltaTime);
            if (sprite.isVisible && Camera.main && Look.GetFloat("_Reflection") > 0) DrawMirror(Camera.main);
        }

        void FixedUpdate()
        {
            var filter = new ContactFilter2D { useLayerMask = true, layerMask = bodyLayers, useTriggers = false };
            if (Physics2D.OverlapArea(Covered.min, Covered.max, filter, hits) + waders.Count == 0) return;
            var near = new HashSet<Rigidbody2D>();
            foreach (var hit in hits)
            {
                var body = hit ? hit.attachedRigidbody : null;
                if (body && body.bodyType != RigidbodyType2D.Static && near.Add(body)) Wade(body, hit.bounds.center);
            }
            foreach (var body in waders.Keys.Except(near).ToList()) Leave(body);
        }

        void Wade(Rigidbody2D body, Vector2 foot)
        {
            float offshore = DistanceAt(foot) * unit;
            if (!HasBody(body))
            {
                if (offshore <= 1) return;
                waders[body] = new Vector3(foot.x, foot.y, Time.time);
                Ring(foot, 0.8f);
                bodyEntered.Invoke(body);
            }
            else if (offshore < -1) Leave(body);
            else
            {
                float seconds = Time.time - waders[body].z, speed = Vector2.Distance(foot, waders[body]) * unit / seconds;
                if (seconds <= (speed > 15 ? 0.22f : 1.3f)) return;
                waders[body] = new Vector3(foot.x, foot.y, Time.time);
                Ring(foot, Mathf.Min(0.25f + speed / 500, 0.7f));
            }
        }

        void Leave(Rigidbody2D body)
        {
            if (waders.Remove(body)) bodyExited.Invoke(body);
        }

        void SpreadRings(float seconds)
        {
            var area = new Bounds(new Vector3(rings[0].r, rings[0].g, 0), Vector3.zero);
            for (int i = 0; i < rings.Count; i++)
            {
                var drift = seconds * FlowAt(new Vector2(rings[i].r, rings[i].g));
                rings[i] += new Color(drift.x, drift.y, seconds / RingSeconds, 0);
                area.Encapsulate(new Bounds(new Vector3(rings[i].r, rings[i].g, 0), 200 / unit * Vector3.one));
            }
            rings.RemoveAll(ring => ring.b >= 1);
            for (int i = 0; i < rings.Count; i++)
                ringMap.SetPixel(i, 0, new Color((rings[i].r - area.min.x) / area.size.x, (area.max.y - rings[i].g) / area.size.y, rings[i].b, rings[i].a));
            ringMap.Apply();
            Look.SetVector("_RingArea", InPixels(area));
            Look.SetFloat("_RingCount", rings.Count);
        }

        // The shader's corner and size, with y down.
        Vector4 InPixels(Bounds area) => new Vector4(area.min.x * unit, -area.max.y * unit, area.size.x * unit, area.size.y * unit);

        // Beyond the map there is dry land.
        Color TexelAt(Vector2 point)
        {
            float u = (point.x - Covered.min.x) / Covered.size.x, v = (point.y - Covered.min.y) / Covered.size.y;
            if (u < 0 || u >= 1 || v < 0 || v >= 1) return new Color(14, 128, 128, 255) * (1f / 255);
            return shore.GetPixel((int)(u * shore.width), (int)(v * shore.height));
        }

        // Moves the sprite over the tiles, and gives the cover at a place on it.
        Func<float, float, float> CoverTiles()
        {
            tileMap.CompressBounds();
            Vector3 low = tileMap.CellToWorld(tileMap.cellBounds.min), high = tileMap.CellToWorld(tileMap.cellBounds.max);
            if (land.Length == 0)  // there is land all round, but where a river leaves
            {
                int outlet = toward != ${identifier}Shore.Toward.Auto ? (int)toward - 2 : high.x - low.x >= high.y - low.y ? 0 : 1;
                Func<int, float> margin = side => side == outlet ? 0 : 32 / unit;
                high += new Vector3(margin(0), margin(3), 0);
                low += new Vector3(-margin(2), -margin(1), 0);
            }
            var scale = transform.parent ? transform.parent.lossyScale : Vector3.one;
            transform.position = new Vector3(0.5f * (low.x + high.x), 0.5f * (low.y + high.y), transform.position.z);
            transform.localScale = new Vector3((high.x - low.x) / scale.x, (high.y - low.y) / scale.y, 1);
            return (u, v) =>
            {
                var point = new Vector3(low.x + u * (high.x - low.x), low.y + v * (high.y - low.y), low.z);
                bool isWet = tileMap.HasTile(tileMap.WorldToCell(point));
                foreach (var map in land) isWet = isWet && !(map && map.HasTile(map.WorldToCell(point)));
                return isWet ? 1 : 0;
            };
        }

        Texture2D Baked(Func<float, float, float> coverAt)
        {
            Vector2 extent = unit * Covered.size;
            float texel = Mathf.Max(Mathf.Sqrt(extent.x * extent.y / MostTexels), 2);
            int width = Mathf.Max((int)Mathf.Round(extent.x / texel), 1), height = Mathf.Max((int)Mathf.Round(extent.y / texel), 1);
            var cover = new float[width, height];
            for (int y = 0; y < height; y++)
                for (int x = 0; x < width; x++) cover[x, y] = coverAt((x + 0.5f) / width, 1 - (y + 0.5f) / height);
            var texels = ${identifier}Shore.Bake(cover, toward);
            var baked = NewMap(width, height);
            for (int y = height - 1, at = 0; y >= 0; y--)
                for (int x = 0; x < width; x++) baked.SetPixel(x, y, new Color(texels[at++], texels[at++], texels[at++], 255) * (1f / 255));
            baked.Apply();
            return baked;
        }

        // Through the GPU, so that the texture need not have Read/Write ticked.
        static Texture2D Readable(Texture source)
        {
            var target = RenderTexture.GetTemporary(source.width, source.height, 0, RenderTextureFormat.ARGB32, RenderTextureReadWrite.Linear);
            var before = RenderTexture.active;
            Graphics.Blit(source, target);
            RenderTexture.active = target;
            var copy = NewMap(source.width, source.height);
            copy.ReadPixels(new Rect(0, 0, source.width, source.height), 0, 0);
            copy.Apply();
            RenderTexture.active = before;
            RenderTexture.ReleaseTemporary(target);
            return copy;
        }

        static Texture2D NewMap(int width, int height) =>
            new Texture2D(width, height, TextureFormat.RGBA32, false, true) { wrapMode = TextureWrapMode.Clamp };
    }
}
