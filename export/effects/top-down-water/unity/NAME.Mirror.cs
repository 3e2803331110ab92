using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Shaderkit
{
    // Draws the sprites that stand by the water upside down about their feet, for the shader to reflect.
    public partial class ${identifier}
    {
        [Tooltip("Sprites on these layers are reflected, if they are sorted after the water.")]
        public LayerMask reflectedLayers = ~0;

        const float Tallest = 512;  // pixels; what is taller is taken for ground
        const float Step = 64;  // by which the drawn area follows the camera

        Dictionary<SpriteRenderer, float> feet = new Dictionary<SpriteRenderer, float>();  // in each one's own space
        RenderTexture mirror;
        Material plain;
        float nextLook;

        void DrawMirror(Camera camera)
        {
            float depth = Mathf.Abs(transform.position.z - camera.transform.position.z), step = Step / unit;
            Vector3 low = camera.ViewportToWorldPoint(new Vector3(0, 0, depth)), high = camera.ViewportToWorldPoint(new Vector3(1, 1, depth));
            var size = step * new Vector3(Mathf.CeilToInt(Mathf.Abs(high.x - low.x) / step) + 2, Mathf.CeilToInt(Mathf.Abs(high.y - low.y) / step) + 2, 0);
            var area = new Bounds(step * new Vector3(Mathf.Round(0.5f * (low.x + high.x) / step), Mathf.Round(0.5f * (low.y + high.y) / step), 0), size);
            float zoom = Mathf.Min(unit, 2048 / Mathf.Max(size.x, size.y));
            int width = (int)Mathf.Round(size.x * zoom), height = (int)Mathf.Round(size.y * zoom);
            if (!mirror || mirror.width != width || mirror.height != height)
            {
                Destroy(mirror);
                Look.SetTexture("_Mirror", mirror = new RenderTexture(width, height, 0));
            }
            if (!plain) plain = new Material(Shader.Find("Sprites/Default"));
            if (Time.unscaledTime >= nextLook) LookAround();

            var lens = Matrix4x4.Ortho(area.min.x, area.max.x, area.min.y, area.max.y, -1000, 1000);
            using (var commands = new CommandBuffer())
            {
                commands.SetRenderTarget(mirror);
                commands.ClearRenderTarget(false, true, new Color(0, 0, 0, 0));
                foreach (var pair in feet.Where(each => each.Key).OrderBy(each => Order(each.Key)).ThenBy(each => each.Key.sortingOrder))
                {
                    var thing = pair.Key;
                    if (!thing.enabled || !thing.gameObject.activeInHierarchy) continue;
                    float foot = thing.transform.position.y + pair.Value * thing.transform.lossyScale.y;
                    if (foot < area.min.y || foot > area.max.y + Tallest / unit) continue;
                    commands.SetViewProjectionMatrices(Matrix4x4.TRS(new Vector3(0, 2 * foot, 0), Quaternion.identity, new Vector3(1, -1, 1)), lens);
                    commands.DrawRenderer(thing, plain);
                }
                Graphics.ExecuteCommandBuffer(commands);
            }
            Look.SetVector("_MirrorArea", InPixels(area));
            Look.SetFloat("_MirrorGamma", QualitySettings.activeColorSpace == ColorSpace.Linear ? 2.2f : 1);
        }

        // A sprite's foot is measured once, or its reflection would hop with each frame of an animation.
        void LookAround()
        {
            nextLook = Time.unscaledTime + 0.5f;
            feet = gameObject.scene.GetRootGameObjects().SelectMany(root => root.GetComponentsInChildren<SpriteRenderer>(false))
                .Where(thing => thing.sprite && (reflectedLayers.value >> thing.gameObject.layer & 1) != 0)
                .Where(thing => Order(thing).CompareTo(Order(sprite)) > 0 && thing.bounds.size.y * unit <= Tallest)
                .ToDictionary(thing => thing, thing => feet.ContainsKey(thing) ? feet[thing] : thing.sprite.vertices.Min(point => point.y));
        }

        static (int, int) Order(Renderer one)
        {
            var group = one.GetComponentInParent<SortingGroup>(false);
            return (SortingLayer.GetLayerValueFromID(group ? group.sortingLayerID : one.sortingLayerID), group ? group.sortingOrder : one.sortingOrder);
        }
    }
}
