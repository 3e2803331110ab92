using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Shaderkit
{
    // The shelter's map: the height at which snow lands. Its numbers are in the shaders' world, where x runs the other way.
    public partial class ${identifier}
    {
        [Header("Shelter")]
        [Tooltip("Metres to a texel of the shelter's map, which is also the width of its soft edge.")]
        [Range(0.01f, 4)] public float shelterTexel = ${shelter_texel}f;
        [Tooltip("A map from `shaderkit snow`, saved as NAME.bytes, to use in place of a captured one.")]
        public TextAsset bakedShelter;
        public LayerMask noShelterLayers;

        const int MostTexels = 2048;  // a side. In a larger level, the map follows the camera
        const float Steps = 32767;

        Texture2D shelter;
        TextAsset loaded;
        Material heights;
        Vector2 corner, slant, middle;
        Vector3 scale;  // its lowest height, one step of height, and a texel's width
        bool isStale, isWindow;
        float nextCapture;

        // Captures the shelter again, from all that stands now. Without this, it waits for what is new or has moved.
        [ContextMenu("Capture")]
        public void Capture()
        {
            LookAround();
            foreach (var piece in pieces.Values.Where(piece => piece.renderer && !piece.isBody && !piece.isCharacter))
            {
                piece.rest = Pose(piece.renderer);
                piece.placed = piece.renderer.localToWorldMatrix;
                piece.hasMoved = false;
                piece.wait = piece.settlesAt = 0;
            }
            isStale = true;
            nextCapture = 0;
        }

        void UpdateShelter()
        {
            if (!shelter) shelter = Own(new Texture2D(2, 2, TextureFormat.RGBA32, false, true) { wrapMode = TextureWrapMode.Clamp });
            if (bakedShelter != loaded || isStale && loaded) Load();
            if (!loaded) Recapture();
            Shader.SetGlobalTexture(Prefix + "shelter_map", shelter);
            ShareGrid();
        }

        void ShareGrid()
        {
            Shader.SetGlobalVector(Prefix + "shelter_grid", new Vector4(corner.x, corner.y, shelter.width, shelter.height));
            Shader.SetGlobalVector(Prefix + "shelter_scale", scale);
            Shader.SetGlobalVector(Prefix + "shelter_slant", slant);
        }

        // Its numbers are in its top row, two bytes to a pixel.
        void Load()
        {
            loaded = bakedShelter;
            isStale = !loaded;
            if (!loaded) return;
            var row = shelter.LoadImage(loaded.bytes) ? Enumerable.Range(0, 16).Select(x => (Color32)shelter.GetPixel(x, shelter.height - 1)) : new Color32[16];
            var bytes = row.SelectMany(pixel => new[] { pixel.g, pixel.b }).ToArray();
            var numbers = Enumerable.Range(0, 8).Select(index => BitConverter.ToSingle(bytes, 4 * index)).ToArray();
            if (numbers[0] != 0x534b) Debug.LogError(loaded.name + " is not a map from `shaderkit snow`.", this);
            corner = new Vector2(numbers[1], numbers[2]);
            scale = new Vector3(numbers[3], numbers[4], numbers[5]);
            slant = new Vector2(numbers[6], numbers[7]);
        }

        void Recapture()
        {
            foreach (var piece in pieces.Values)
            {
                bool stands = piece.IsShown && !piece.isBody && !piece.isCharacter && Time.unscaledTime >= piece.settlesAt
                    && (noShelterLayers.value & 1 << piece.renderer.gameObject.layer) == 0;
                var bounds = stands ? piece.renderer.bounds : default(Bounds);
                isStale |= bounds != piece.sheltered;
                piece.sheltered = bounds;
            }
            isStale |= Slant() != slant || shelterTexel != scale.z;
            isStale |= isWindow && Vector2.Distance(middle, OnMap(Eye)) > MostTexels * scale.z / 8;
            if (!isStale || Time.unscaledTime < nextCapture && Application.isPlaying) return;

            var standing = pieces.Values.Where(piece => piece.sheltered != default(Bounds)).ToList();
            var whole = standing.Select(piece => piece.sheltered).DefaultIfEmpty().Aggregate((a, b) => { a.Encapsulate(b); return a; });
            slant = Slant();
            middle = OnMap(Eye);
            scale = new Vector3(whole.min.y - 1, (whole.size.y + 2) / Steps, shelterTexel);
            var size = new int[2];
            isWindow = false;
            for (int axis = 0; axis < 2; axis++)  // texels lie on one grid wherever the map does, so that no edge moves
            {
                float reach = whole.extents[2 * axis] + Mathf.Abs(slant[axis]) * whole.extents.y, centre = OnMap(whole.center)[axis];
                int low = Mathf.FloorToInt((centre - reach) / scale.z) - 2, high = Mathf.CeilToInt((centre + reach) / scale.z) + 2;
                size[axis] = Mathf.Clamp(high - low, 16, MostTexels);
                corner[axis] = Mathf.Max(Mathf.Min(Mathf.FloorToInt(middle[axis] / scale.z) - size[axis] / 2, high - size[axis]), low) * scale.z;
                isWindow |= high - low > MostTexels;
            }
            shelter.Reinitialize(size[0], size[1]);
            ShareGrid();

            if (!heights) heights = Own(new Material(heightShader));
            var target = RenderTexture.GetTemporary(size[0], size[1], 24, RenderTextureFormat.ARGB32, RenderTextureReadWrite.Linear);
            var active = RenderTexture.active;
            using (var commands = new CommandBuffer())
            {
                commands.SetRenderTarget(target);
                commands.ClearRenderTarget(true, true, Color.black);
                foreach (var piece in standing)
                    for (int index = 0; index < piece.bases.Length && piece.FirstSubmesh + index < piece.mesh.subMeshCount; index++)
                    {
                        if (!piece.bases[index] || piece.bases[index].renderQueue < 1500) continue;  // a sky
                        CutOut(piece.bases[index]);
                        commands.DrawMesh(piece.mesh, piece.renderer.localToWorldMatrix, heights, piece.FirstSubmesh + index, 0, block);
                    }
                Graphics.ExecuteCommandBuffer(commands);
            }
            RenderTexture.active = target;
            shelter.ReadPixels(new Rect(0, 0, size[0], size[1]), 0, 0);
            shelter.Apply();
            RenderTexture.active = active;
            RenderTexture.ReleaseTemporary(target);
            isStale = false;
            nextCapture = Time.unscaledTime + 0.25f;
        }

        Vector3 Eye => (Camera.main ? Camera.main.transform : transform).position;

        // How far the snowfall's line runs along x and z for each metre up.
        Vector2 Slant()
        {
            Vector3 toward = material.GetVector("_${Prefix}SnowDirection");
            var across = new Vector2(-toward.x, toward.z);
            return across / Mathf.Max(toward.y, 0.364f * across.magnitude + 1e-6f);
        }

        Vector2 OnMap(Vector3 point) => new Vector2(-point.x, point.z) - point.y * slant;

        // The height at which snow lands, in line with a point. It is far below where there is nothing.
        float LandingHeight(Vector3 point)
        {
            var texel = (OnMap(point) - corner) / scale.z;
            Color32 stored = shelter.GetPixel(Mathf.FloorToInt(texel.x), shelter.height - 1 - Mathf.FloorToInt(texel.y));
            return scale.x + scale.y * (1024 * ((stored.r - 126) >> 2) + 32 * ((stored.g - 126) >> 2) + ((stored.b - 126) >> 2));
        }
    }
}
