// Further stand-ins, for the 2D scripts: sprites, tile maps, and physics in which nothing collides.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine.Events
{
    public class UnityEvent<T>
    {
        Action<T> listeners;
        public void AddListener(Action<T> call) => listeners += call;
        public void Invoke(T arg0) => listeners?.Invoke(arg0);
    }
}

namespace UnityEngine.Tilemaps
{
    public class Tilemap : Component  // of cells one unit across
    {
        public HashSet<Vector3Int> all_cells = new HashSet<Vector3Int>();
        public BoundsInt cellBounds => new BoundsInt
        {
            min = new Vector3Int(all_cells.Min(cell => cell.x), all_cells.Min(cell => cell.y), 0),
            max = new Vector3Int(all_cells.Max(cell => cell.x) + 1, all_cells.Max(cell => cell.y) + 1, 1),
        };
        public void CompressBounds() { }
        public bool HasTile(Vector3Int position) => all_cells.Contains(position);
        public Vector3 CellToWorld(Vector3Int cellPosition) => new Vector3(cellPosition.x, cellPosition.y, cellPosition.z);
        public Vector3Int WorldToCell(Vector3 worldPosition) => new Vector3Int(Mathf.FloorToInt(worldPosition.x), Mathf.FloorToInt(worldPosition.y), 0);
    }
}

namespace UnityEngine.Rendering
{
    public class SortingGroup : Component { public int sortingLayerID { get; set; } public int sortingOrder { get; set; } }

    public partial class CommandBuffer
    {
        public readonly Dictionary<string, Matrix4x4> drawn_views = new Dictionary<string, Matrix4x4>();
        Matrix4x4 view;
        public void SetViewProjectionMatrices(Matrix4x4 view, Matrix4x4 proj) => this.view = view;
        public void DrawRenderer(Renderer renderer, Material material) => drawn_views[renderer.gameObject.name] = view;
    }
}

namespace UnityEngine
{
    public enum FilterMode { Point, Bilinear }
    public enum RigidbodyType2D { Dynamic, Kinematic, Static }

    public class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public static partial class Application { public static bool isBatchMode => false; }
    public static partial class Time { public static float fixedDeltaTime = 0.02f; }
    public static class SortingLayer { public static int GetLayerValueFromID(int id) => id; }

    public static partial class Mathf
    {
        public const float PI = (float)Math.PI, Deg2Rad = PI / 180;
        public static float Min(float a, float b) => Math.Min(a, b);
        public static float Clamp(float value, float min, float max) => Min(Max(value, min), max);
        public static float Round(float f) => (float)Math.Round(f);
        public static float Sign(float f) => f >= 0 ? 1 : -1;
        public static float Sqrt(float f) => (float)Math.Sqrt(f);
        public static float Exp(float power) => (float)Math.Exp(power);
        public static float Log(float f) => (float)Math.Log(f);
        public static float Atan2(float y, float x) => (float)Math.Atan2(y, x);
    }

    public partial struct Vector2
    {
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);
        public static implicit operator Vector3(Vector2 v) => new Vector3(v.x, v.y, 0);
    }

    public struct Vector3Int { public int x, y, z; public Vector3Int(int x, int y, int z) { this.x = x; this.y = y; this.z = z; } }
    public struct BoundsInt { public Vector3Int min, max; }
    public partial struct Quaternion { public static Quaternion identity => new Quaternion(); }
    public partial struct Matrix4x4 { public static Matrix4x4 Ortho(float left, float right, float bottom, float top, float zNear, float zFar) => identity; }
    public partial struct Bounds { public Vector3 max => center + extents; }
    public partial struct Color { public float maxColorComponent => Math.Max(Math.Max(r, g), b); }
    public partial struct LayerMask { public static implicit operator LayerMask(int intVal) => new LayerMask { value = intVal }; }
    public struct ContactFilter2D { public bool useLayerMask, useTriggers; public LayerMask layerMask; }

    public partial class Object { public static void Destroy(Object obj) => DestroyImmediate(obj); }
    public partial class MonoBehaviour { public bool isActiveAndEnabled => true; }
    public partial class Shader { public static Shader Find(string name) => new Shader(); }
    public partial class Material { public void SetTexture(string name, Texture value) => all_values[name] = value; }
    public partial class Texture { public FilterMode filterMode { get; set; } }
    public partial class Mesh { public Color[] colors { get; set; } public void Clear() { } }
    public static partial class Graphics { public static void Blit(Texture source, RenderTexture dest) => dest.blitted = (Texture2D)source; }
    public class Sprite : Object { public Vector2[] vertices { get; set; } }
    public class SpriteRenderer : Renderer { public Sprite sprite { get; set; } public Color color { get; set; } }

    public partial class Transform
    {
        public Vector3 localScale { get; set; } = Vector3.one;
        public Vector3 lossyScale => localScale;
    }

    public partial class Camera  // which sees 16 by 10 units
    {
        public Vector3 ViewportToWorldPoint(Vector3 position) => transform.position + new Vector3(16 * position.x - 8, 10 * position.y - 5, position.z);
    }

    public partial class Renderer
    {
        public Material sharedMaterial { get; set; }
        public int sortingLayerID { get; set; }
        public int sortingOrder { get; set; }
    }

    public partial class RenderTexture
    {
        public Texture2D blitted;
        RenderTexture() { }
        public RenderTexture(int width, int height, int depth) { this.width = width; this.height = height; }
    }

    public partial class Texture2D
    {
        public Color[] set_pixels;
        public void SetPixel(int x, int y, Color color) => (set_pixels = set_pixels ?? new Color[width * height])[y * width + x] = color;
        public Color[] GetPixels() => set_pixels;
        public Color GetPixelBilinear(float u, float v) => GetPixel((int)Math.Round(u * width), (int)Math.Round(v * height));
    }

    public class Rigidbody2D : Component
    {
        public Vector2 linear_velocity, force_sum;
        public float torque_sum;
        public RigidbodyType2D bodyType { get; set; }
        public float mass { get; set; } = 1;
        public float inertia { get; set; } = 0.4f * 0.4f / 6;
        public float gravityScale { get; set; } = 1;
        public float rotation { get; set; }
        public float angularVelocity { get; set; }
        public Vector2 worldCenterOfMass => transform.position;
        public Vector2 GetPointVelocity(Vector2 point) => linear_velocity;
        public bool IsSleeping() => false;
        public void AddForce(Vector2 force) => force_sum += force;
        public void AddTorque(float torque) => torque_sum += torque;
    }

    public class Collider2D : Component  // a union of boxes
    {
        public Bounds[] all_boxes;
        public Rigidbody2D attachedRigidbody => GetComponentInParent<Rigidbody2D>(false);
        public virtual Bounds bounds => all_boxes.Aggregate((all, one) => { all.Encapsulate(one); return all; });
        public bool OverlapPoint(Vector2 point) => all_boxes.Any(box => Physics2D.overlaps(box, point, point));
        public Mesh CreateMesh(bool useBodyPosition, bool useBodyRotation) => new Mesh { vertices = new Vector3[0], triangles = new int[0] };
    }

    public class CircleCollider2D : Collider2D { }

    public class BoxCollider2D : Collider2D
    {
        public Vector2 size { get; set; }
        public override Bounds bounds
        {
            get
            {
                double turn = attachedRigidbody.rotation * Mathf.Deg2Rad;
                float cos = (float)Math.Abs(Math.Cos(turn)), sin = (float)Math.Abs(Math.Sin(turn));
                return new Bounds(transform.position, new Vector3(cos * size.x + sin * size.y, sin * size.x + cos * size.y, 0));
            }
        }
    }

    public static class Physics2D
    {
        public static Vector2 gravity => new Vector2(0, -9.81f);

        static IEnumerable<T> Every<T>() => GameObject.every_one.SelectMany(one => one.all_parts.OfType<T>());
        public static bool overlaps(Bounds box, Vector2 low, Vector2 high) => box.max.x >= low.x && box.min.x <= high.x && box.max.y >= low.y && box.min.y <= high.y;

        public static int OverlapArea(Vector2 pointA, Vector2 pointB, ContactFilter2D contactFilter, List<Collider2D> results)
        {
            results.Clear();
            results.AddRange(Every<Collider2D>().Where(one => one && overlaps(one.bounds, pointA, pointB)));
            return results.Count;
        }

        public static bool Simulate(float step)
        {
            foreach (var body in Every<Rigidbody2D>())
            {
                if (body.bodyType == RigidbodyType2D.Dynamic)
                {
                    body.linear_velocity += step * (body.gravityScale * gravity + body.force_sum / body.mass);
                    body.angularVelocity += step * body.torque_sum / body.inertia / Mathf.Deg2Rad;
                }
                body.transform.position += (Vector3)(step * body.linear_velocity);
                body.rotation += step * body.angularVelocity;
                body.force_sum = Vector2.zero;
                body.torque_sum = 0;
            }
            return true;
        }
    }
}
