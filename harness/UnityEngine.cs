// Stand-ins for the parts of Unity that the exported scripts use, with the signatures of its scripting reference.
// They do the maths, keep what they are given, and draw nothing. A member in lower_case is for the tests alone.
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.Rendering;

namespace UnityEditor { public class InitializeOnLoadMethodAttribute : Attribute { } }

namespace UnityEngine.SceneManagement
{
    public struct Scene { public GameObject[] GetRootGameObjects() => GameObject.every_one.Where(one => !one.transform.parent).ToArray(); }
}

namespace UnityEngine.Rendering
{
    public enum CullMode { Off, Front, Back }
    public enum RenderQueue { AlphaTest = 2450, GeometryLast = 2500 }
    public enum ShadowCastingMode { Off, On, TwoSided, ShadowsOnly }
    public enum ShaderPropertyType { Color, Vector, Float, Range, Texture }
    public struct ScriptableRenderContext { }
    public struct RenderTargetIdentifier { public static implicit operator RenderTargetIdentifier(Texture tex) => new RenderTargetIdentifier(); }
    public static class RenderPipelineManager
    {
        public static event Action<ScriptableRenderContext, Camera> beginCameraRendering;
        public static void begin_camera(Camera camera) => beginCameraRendering?.Invoke(new ScriptableRenderContext(), camera);
    }
    public partial class CommandBuffer : IDisposable
    {
        public readonly List<string> drawn_meshes = new List<string>();
        public void SetRenderTarget(RenderTargetIdentifier rt) { }
        public void ClearRenderTarget(bool clearDepth, bool clearColor, Color backgroundColor) { }
        public void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int submeshIndex, int shaderPass, MaterialPropertyBlock properties) => drawn_meshes.Add(mesh.name);
        public void Dispose() { }
    }
}

namespace UnityEngine
{
    public enum RuntimeInitializeLoadType { AfterSceneLoad, BeforeSceneLoad }
    public enum CameraType { Game = 1, Preview = 4 }
    public enum ColorSpace { Gamma, Linear }
    public enum HideFlags { HideAndDontSave = 61 }
    public enum TextureFormat { RGBA32 = 4, RHalf = 15, RGBAFloat = 20, R8 = 63 }
    public enum TextureWrapMode { Repeat, Clamp }
    public enum RenderTextureFormat { ARGB32 }
    public enum RenderTextureReadWrite { Default, Linear }

    public class RuntimeInitializeOnLoadMethodAttribute : Attribute { public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { } }
    public class ExecuteAlways : Attribute { }
    public class SerializeField : Attribute { }
    public class HideInInspector : Attribute { }
    public class ContextMenu : Attribute { public ContextMenu(string itemName) { } }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public class MinAttribute : Attribute { public MinAttribute(float min) { } }

    public static partial class Application { public static bool isPlaying => true; }
    public static partial class Time { public static float time, unscaledTime, deltaTime; }
    public static class QualitySettings { public static ColorSpace activeColorSpace => ColorSpace.Linear; }
    public static class RenderSettings { public static Light sun { get; set; } public static Color ambientSkyColor { get; set; } }
    public static class Debug { public static void LogError(object message, Object context) => Console.Error.WriteLine(message); }

    public static partial class Mathf
    {
        public static float Abs(float f) => Math.Abs(f);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static int Max(int a, int b) => Math.Max(a, b);
        public static int Min(int a, int b) => Math.Min(a, b);
        public static int Clamp(int value, int min, int max) => Min(Max(value, min), max);
        public static float Clamp01(float value) => Math.Min(Max(value, 0), 1);
        public static int FloorToInt(float f) => (int)Math.Floor(f);
        public static int CeilToInt(float f) => (int)Math.Ceiling(f);
        public static float Repeat(float t, float length) => t - FloorToInt(t / length) * length;
    }

#pragma warning disable 660, 661
    public partial struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public float this[int index] { get { return index == 0 ? x : y; } set { if (index == 0) x = value; else y = value; } }
        public float magnitude => (float)Math.Sqrt(Dot(this, this));
        public Vector2 normalized => this / magnitude;
        public static Vector2 zero => new Vector2();
        public static float Dot(Vector2 lhs, Vector2 rhs) => lhs.x * rhs.x + lhs.y * rhs.y;
        public static float Distance(Vector2 a, Vector2 b) => (a - b).magnitude;
        public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
        public static Vector2 operator -(Vector2 a, Vector2 b) => a + -1 * b;
        public static Vector2 operator *(float d, Vector2 a) => new Vector2(d * a.x, d * a.y);
        public static Vector2 operator *(Vector2 a, float d) => d * a;
        public static Vector2 operator /(Vector2 a, float d) => new Vector2(a.x / d, a.y / d);
        public static bool operator ==(Vector2 lhs, Vector2 rhs) => Distance(lhs, rhs) < 1e-5f;
        public static bool operator !=(Vector2 lhs, Vector2 rhs) => !(lhs == rhs);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public float this[int index] { get { return new[] { x, y, z }[index]; } set { if (index == 0) x = value; else if (index == 1) y = value; else z = value; } }
        public static Vector3 zero => new Vector3();
        public static Vector3 one => new Vector3(1, 1, 1);
        public static float Distance(Vector3 a, Vector3 b) => (float)Math.Sqrt(Enumerable.Range(0, 3).Sum(i => Math.Pow(a[i] - b[i], 2)));
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator *(float d, Vector3 a) => new Vector3(d * a.x, d * a.y, d * a.z);
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        public static implicit operator Vector4(Vector2 v) => new Vector4(v.x, v.y, 0, 0);
        public static implicit operator Vector4(Vector3 v) => new Vector4(v.x, v.y, v.z, 0);
        public static implicit operator Vector3(Vector4 v) => new Vector3(v.x, v.y, v.z);
        public override string ToString() => $"[{x:R}, {y:R}, {z:R}, {w:R}]";
    }

    public partial struct Quaternion { public double turn_about_y; }

    public partial struct Matrix4x4
    {
        float[] cells;
        static Matrix4x4 Of(Func<int, int, float> cell) => new Matrix4x4 { cells = Enumerable.Range(0, 16).Select(i => cell(i / 4, i % 4)).ToArray() };
        public float this[int row, int column] => cells[4 * row + column];
        public static Matrix4x4 zero => Of((row, column) => 0);
        public static Matrix4x4 identity => Scale(Vector3.one);
        public static Matrix4x4 Scale(Vector3 vector) => Of((row, column) => row != column ? 0 : row < 3 ? vector[row] : 1);
        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s)
        {
            float cos = (float)Math.Cos(q.turn_about_y), sin = (float)Math.Sin(q.turn_about_y);
            return new Matrix4x4 { cells = new[] { cos, 0, sin, pos.x, 0, 1, 0, pos.y, -sin, 0, cos, pos.z, 0, 0, 0, 1 } } * Scale(s);
        }
        public Matrix4x4 inverse  // of a turn and a move
        {
            get { var m = this; return Of((row, column) => row == 3 ? m[3, column] : column < 3 ? m[column, row] : -Enumerable.Range(0, 3).Sum(i => m[i, row] * m[i, 3])); }
        }
        public Vector4 GetRow(int index) => new Vector4(this[index, 0], this[index, 1], this[index, 2], this[index, 3]);
        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) => Of((row, column) => Enumerable.Range(0, 4).Sum(i => lhs[row, i] * rhs[i, column]));
        public static bool operator ==(Matrix4x4 lhs, Matrix4x4 rhs) => lhs.cells.SequenceEqual(rhs.cells);
        public static bool operator !=(Matrix4x4 lhs, Matrix4x4 rhs) => !(lhs == rhs);
    }

    public partial struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) { this.center = center; extents = 0.5f * size; }
        public Vector3 center { get; set; }
        public Vector3 extents { get; set; }
        public Vector3 size => 2 * extents;
        public Vector3 min => center + -1 * extents;
        public void Encapsulate(Bounds bounds)
        {
            Vector3 low = min, high = min + size;
            for (int i = 0; i < 3; i++) { low[i] = Math.Min(low[i], bounds.min[i]); high[i] = Math.Max(high[i], bounds.min[i] + bounds.size[i]); }
            this = new Bounds(0.5f * (low + high), high + -1 * low);
        }
        public static bool operator ==(Bounds lhs, Bounds rhs) => lhs.Equals(rhs);
        public static bool operator !=(Bounds lhs, Bounds rhs) => !(lhs == rhs);
    }
#pragma warning restore 660, 661

    public partial struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b, float a) { this.r = r; this.g = g; this.b = b; this.a = a; }
        public static Color black => new Color(0, 0, 0, 1);
        static float Decoded(float value) => (float)Math.Pow((value + 0.055) / 1.055, 2.4);
        public Color linear => new Color(Decoded(r), Decoded(g), Decoded(b), a);
        public static Color operator +(Color a, Color b) => new Color(a.r + b.r, a.g + b.g, a.b + b.b, a.a + b.a);
        public static Color operator *(Color a, float b) => new Color(a.r * b, a.g * b, a.b * b, a.a * b);
        public static implicit operator Vector4(Color c) => new Vector4(c.r, c.g, c.b, c.a);
    }

    public struct Color32
    {
        public byte r, g, b, a;
        public static implicit operator Color32(Color c) => new Color32 { r = Convert.ToByte(255 * c.r), g = Convert.ToByte(255 * c.g), b = Convert.ToByte(255 * c.b), a = 255 };
    }

    public struct Rect { public Rect(float x, float y, float width, float height) { } }
    public partial struct LayerMask { public int value { get; set; } }

    public partial class Object
    {
        public bool is_destroyed;
        public string name { get; set; }
        public HideFlags hideFlags { get; set; }
        public static implicit operator bool(Object exists) => exists != null && !exists.is_destroyed;
        public static void DestroyImmediate(Object obj) { if (obj) obj.is_destroyed = true; }
    }

    public class GameObject : Object
    {
        public static readonly List<GameObject> every_one = new List<GameObject>();
        public readonly List<Component> all_parts = new List<Component>();
        public GameObject(string name) { this.name = name; transform = AddComponent<Transform>(); every_one.Add(this); }
        public Transform transform { get; }
        public int layer { get; set; }
        public bool activeInHierarchy => true;
        public SceneManagement.Scene scene => new SceneManagement.Scene();
        public T AddComponent<T>() where T : Component, new() { var part = new T { gameObject = this }; all_parts.Add(part); return part; }
        public T[] GetComponentsInChildren<T>(bool includeInactive) => every_one.Where(one => one.transform.IsChildOf(transform)).SelectMany(one => one.all_parts.OfType<T>()).ToArray();
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public bool TryGetComponent<T>(out T component) => (component = gameObject.all_parts.OfType<T>().FirstOrDefault()) != null;
        public T GetComponentInParent<T>(bool includeInactive) { T found; return TryGetComponent(out found) || !transform.parent ? found : transform.parent.GetComponentInParent<T>(includeInactive); }
    }

    public partial class Transform : Component
    {
        public Transform parent { get; set; }
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; }
        public int hierarchyCount => GameObject.every_one.Count;
        public bool IsChildOf(Transform parent) => this == parent || this.parent && this.parent.IsChildOf(parent);
    }

    public partial class MonoBehaviour : Component { }
    public class LODGroup : Component { }
    public class Rigidbody : Component { }
    public class CharacterController : Component { }
    public class MeshFilter : Component { public Mesh sharedMesh { get; set; } }
    public class Light : Component { public Color color { get; set; } public float intensity { get; set; } }
    public class TextAsset : Object { public byte[] bytes { get; set; } }

    public partial class Camera : Component
    {
        public delegate void CameraCallback(Camera cam);
        public static CameraCallback onPreCull;
        public static Camera main { get; set; }
        public CameraType cameraType => CameraType.Game;
    }

    public partial class Renderer : Component
    {
        public Vector3 box_size;
        public bool enabled { get; set; } = true;
        public bool isVisible { get; set; } = true;
        public Material[] sharedMaterials { get; set; }
        public ShadowCastingMode shadowCastingMode { get; set; } = ShadowCastingMode.On;
        public Bounds bounds => new Bounds(transform.position, box_size);
        public Matrix4x4 localToWorldMatrix => Matrix4x4.TRS(transform.position, transform.rotation, Vector3.one);
    }

    public class MeshRenderer : Renderer { public int subMeshStartIndex { get; set; } }

    public class SkinnedMeshRenderer : Renderer
    {
        public Mesh sharedMesh { get; set; }
        public void BakeMesh(Mesh mesh) { mesh.name = sharedMesh.name; mesh.subMeshCount = sharedMesh.subMeshCount; }
    }

    public partial class Mesh : Object
    {
        public int subMeshCount { get; set; } = 1;
        public Vector3[] vertices { get; set; }
        public Vector2[] uv { get; set; }
        public int[] triangles { get; set; }
        public Bounds bounds { get; set; }
    }

    public partial class Texture : Object
    {
        public int width { get; set; }
        public int height { get; set; }
        public TextureWrapMode wrapMode { get; set; }
    }

    public partial class RenderTexture : Texture
    {
        public static RenderTexture active { get; set; }
        public static RenderTexture GetTemporary(int width, int height, int depthBuffer, RenderTextureFormat format, RenderTextureReadWrite readWrite) => new RenderTexture();
        public static void ReleaseTemporary(RenderTexture temp) { }
    }

    public partial class Texture2D : Texture
    {
        public byte[] raw_bytes;  // from the bottom row up
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear) { Reinitialize(width, height); }
        public bool Reinitialize(int width, int height) { this.width = width; this.height = height; raw_bytes = new byte[3 * width * height]; set_pixels = null; return true; }
        public Color GetPixel(int x, int y)
        {
            int at = 3 * (Mathf.Clamp(y, 0, height - 1) * width + Mathf.Clamp(x, 0, width - 1));
            if (set_pixels != null) return set_pixels[at / 3];
            return new Color(raw_bytes[at], raw_bytes[at + 1], raw_bytes[at + 2], 255) * (1f / 255);
        }
        public void ReadPixels(Rect source, int destX, int destY) => set_pixels = RenderTexture.active?.blitted?.set_pixels;
        public void LoadRawTextureData(byte[] data) => raw_bytes = data.ToArray();
        public void Apply() { }
    }

    public static class ImageConversion
    {
        // Mono has no decoder, so it takes a width, a height and the raw pixels.
        public static bool LoadImage(this Texture2D tex, byte[] data)
        {
            tex.Reinitialize(BitConverter.ToInt32(data, 0), BitConverter.ToInt32(data, 4));
            tex.raw_bytes = data.Skip(8).ToArray();
            return true;
        }
    }

    public partial class Shader : Object
    {
        public static readonly Dictionary<string, object> all_globals = new Dictionary<string, object>();
        public readonly Dictionary<string, ShaderPropertyType> all_properties = new Dictionary<string, ShaderPropertyType>();
        public static void SetGlobalFloat(string name, float value) => all_globals[name] = value;
        public static void SetGlobalVector(string name, Vector4 value) => all_globals[name] = value;
        public static void SetGlobalTexture(string name, Texture value) => all_globals[name] = value;
        public int GetPropertyCount() => all_properties.Count;
        public string GetPropertyName(int propertyIndex) => all_properties.Keys.ElementAt(propertyIndex);
        public ShaderPropertyType GetPropertyType(int propertyIndex) => all_properties[GetPropertyName(propertyIndex)];
    }

    public partial class Material : Object
    {
        public Dictionary<string, object> all_values = new Dictionary<string, object>();
        public Material(Shader shader) { this.shader = shader; }
        public Material(Material source) : this(source.shader) { CopyPropertiesFromMaterial(source); }
        public Shader shader { get; set; }
        public int renderQueue { get; set; } = 2000;
        public Texture mainTexture { get; set; }
        public Vector2 mainTextureScale => new Vector2(1, 1);
        public Vector2 mainTextureOffset => new Vector2();
        public void CopyPropertiesFromMaterial(Material mat) => all_values = new Dictionary<string, object>(mat.all_values);
        public bool HasProperty(string name) => all_values.ContainsKey(name);
        public float GetFloat(string name) => (float)all_values[name];
        public Color GetColor(string name) => (Color)all_values[name];
        public Vector4 GetVector(string name) => (Vector4)all_values[name];
        public Texture GetTexture(string name) => (Texture)all_values[name];
        public void SetFloat(string name, float value) => all_values[name] = value;
        public void SetColor(string name, Color value) => all_values[name] = value;
        public void SetVector(string name, Vector4 value) => all_values[name] = value;
    }

    public class MaterialPropertyBlock
    {
        public readonly Dictionary<string, object> all_values = new Dictionary<string, object>();
        public bool isEmpty => all_values.Count == 0;
        public void Clear() => all_values.Clear();
        public void SetFloat(string name, float value) => all_values[name] = value;
        public void SetVector(string name, Vector4 value) => all_values[name] = value;
        public void SetTexture(string name, Texture value) => all_values[name] = value;
    }

    public static partial class Graphics
    {
        public static Action<Mesh, int, Material, MaterialPropertyBlock> on_draw;
        public static Action<CommandBuffer> on_execute;
        public static void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int layer, Camera camera, int submeshIndex, MaterialPropertyBlock properties, bool castShadows, bool receiveShadows) => on_draw(mesh, submeshIndex, material, properties);
        public static void ExecuteCommandBuffer(CommandBuffer buffer) => on_execute(buffer);
    }
}
