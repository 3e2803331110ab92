using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Shaderkit
{
    // Lays ${effect} on every mesh under this object's parent, or in its scene if it has none.
    // It draws each mesh a second time for each camera, so no object or material is changed.
    [ExecuteAlways]
    public partial class ${identifier} : MonoBehaviour
    {
        [Tooltip("At 0, nothing is drawn. Level ground is covered by 0.6, and slopes fill after that.")]
        [Range(0, 1)] public float amount = ${amount}f;
        public bool falling = ${falling};
        public Material material;
        public LayerMask bareLayers;
        [Tooltip("How much shows on skinned meshes and on walkers, who would otherwise be lost against the ground.")]
        [Range(0, 1)] public float characterCover = 0.35f;
        [SerializeField, HideInInspector] Shader heightShader = null, flakeShader = null;

        const string Prefix = "${prefix}_";  // of the globals in ${include}

        class Piece
        {
            public Renderer renderer;
            public Mesh mesh;  // for a skinned one, our own copy in its present pose
            public Material[] bases;
            public Matrix4x4 placed, rest;  // where it was last seen, and where it lies in the pattern
            public Bounds sheltered;  // where it last gave shelter
            public float wait, settlesAt;  // until then it gives none, so that no bullet makes the shelter flicker
            public bool hasMoved, hasLods, isBody, isCharacter;
            public bool IsShown => renderer && renderer.enabled && renderer.gameObject.activeInHierarchy;
            public int FirstSubmesh => renderer is MeshRenderer plain ? plain.subMeshStartIndex : 0;
        }

        Dictionary<Renderer, Piece> pieces = new Dictionary<Renderer, Piece>();
        readonly List<Object> made = new List<Object>();
        MaterialPropertyBlock block;
        Material twoSided;
        int lastCount;
        float nextLook;

        void OnEnable()
        {
            Camera.onPreCull += Draw;
            RenderPipelineManager.beginCameraRendering += Draw;
            nextLook = 0;
            isStale = true;
        }

        void OnDisable()
        {
            Camera.onPreCull -= Draw;
            RenderPipelineManager.beginCameraRendering -= Draw;
            Shader.SetGlobalFloat(Prefix + "level_amount", 0);
            made.ForEach(DestroyImmediate);
            made.Clear();
            pieces.Clear();
        }

        void LateUpdate()
        {
            Shader.SetGlobalFloat(Prefix + "level_amount", material ? amount : 0);
            if (amount <= 0 || !material) return;
            block = block ?? new MaterialPropertyBlock();
            if (!twoSided) twoSided = Own(new Material(material));
            twoSided.CopyPropertiesFromMaterial(material);
            twoSided.SetFloat("_Cull", (float)CullMode.Off);
            ShareLook();
            if (transform.hierarchyCount != lastCount || Time.unscaledTime >= nextLook || !Application.isPlaying) LookAround();
            foreach (var piece in pieces.Values)
                if (piece.renderer && piece.renderer.localToWorldMatrix != piece.placed) NoteMotion(piece);
            UpdateShelter();
            UpdateTrails();
            UpdateFlakes();
        }

        // What moves gives shelter again once it has stood for a while: four times as long each time that it starts again.
        void NoteMotion(Piece piece)
        {
            piece.placed = piece.renderer.localToWorldMatrix;
            if (!Application.isPlaying) piece.rest = Pose(piece.renderer);  // it is only being put in its place
            else
            {
                if (!piece.hasMoved || Time.unscaledTime >= piece.settlesAt) piece.wait = Mathf.Max(4 * piece.wait, 2);
                piece.settlesAt = Time.unscaledTime + piece.wait;
                piece.hasMoved = true;
            }
        }

        // For the game's own shaders that include ours.
        void ShareLook()
        {
            for (int index = 0; index < material.shader.GetPropertyCount(); index++)
            {
                string key = material.shader.GetPropertyName(index);
                if (!key.StartsWith("_${Prefix}")) continue;
                var kind = material.shader.GetPropertyType(index);
                bool isLinear = QualitySettings.activeColorSpace == ColorSpace.Linear;
                if (kind == ShaderPropertyType.Texture) Shader.SetGlobalTexture(key, material.GetTexture(key));
                else if (kind == ShaderPropertyType.Vector) Shader.SetGlobalVector(key, material.GetVector(key));
                else if (kind != ShaderPropertyType.Color) Shader.SetGlobalFloat(key, material.GetFloat(key));
                else Shader.SetGlobalVector(key, isLinear ? material.GetColor(key).linear : material.GetColor(key));
            }
            for (int row = 0; row < 3; row++) Shader.SetGlobalVector(Prefix + "rest_" + "xyz"[row], Matrix4x4.identity.GetRow(row));
            Shader.SetGlobalFloat(Prefix + "level_share", 1);
        }

        void LookAround()
        {
            var roots = transform.parent ? new[] { transform.parent.gameObject } : gameObject.scene.GetRootGameObjects();
            var known = pieces;
            pieces = new Dictionary<Renderer, Piece>();
            foreach (var one in roots.SelectMany(root => root.GetComponentsInChildren<Renderer>(true)))
            {
                var skin = one as SkinnedMeshRenderer;
                var mesh = skin ? skin.sharedMesh : one is MeshRenderer && one.TryGetComponent(out MeshFilter filter) ? filter.sharedMesh : null;
                if (!mesh || one.shadowCastingMode == ShadowCastingMode.ShadowsOnly) continue;
                if (!known.TryGetValue(one, out var piece))
                {
                    piece = new Piece { renderer = one, placed = one.localToWorldMatrix, rest = Pose(one) };
                    piece.hasLods = one.GetComponentInParent<LODGroup>(true);
                    piece.isBody = one.GetComponentInParent<Rigidbody>(true) || one.GetComponentInParent<CharacterController>(true);
                    piece.settlesAt = known.Count > 0 && Application.isPlaying ? Time.unscaledTime + 0.25f : 0;
                }
                piece.mesh = !skin ? mesh : piece.mesh ? piece.mesh : Own(new Mesh());
                piece.bases = one.sharedMaterials;
                piece.isCharacter = skin || walkers.Any(walker => walker && one.transform.IsChildOf(walker));
                pieces[one] = piece;
            }
            foreach (var gone in known.Where(pair => !pieces.ContainsKey(pair.Key)).Select(pair => pair.Value))
            {
                isStale |= gone.sheltered != default(Bounds);
                if (gone.renderer is SkinnedMeshRenderer) DestroyImmediate(gone.mesh);
            }
            lastCount = transform.hierarchyCount;
            nextLook = Time.unscaledTime + 1;
        }

        void Draw(ScriptableRenderContext context, Camera view) => Draw(view);

        void Draw(Camera view)
        {
            if (amount <= 0 || !twoSided || view.cameraType == CameraType.Preview) return;
            foreach (var piece in pieces.Values)
            {
                var skin = piece.renderer as SkinnedMeshRenderer;
                if (!piece.IsShown || (piece.hasLods || skin) && !piece.renderer.isVisible) continue;
                int layer = piece.renderer.gameObject.layer;
                if ((bareLayers.value & 1 << layer) != 0) continue;
                if (skin) skin.BakeMesh(piece.mesh);
                for (int index = 0; index < piece.bases.Length; index++)
                {
                    var under = piece.bases[index];
                    int submesh = piece.FirstSubmesh + index;
                    if (!under || under.renderQueue > (int)RenderQueue.GeometryLast || submesh >= piece.mesh.subMeshCount) continue;
                    CutOut(under);
                    if (piece.isCharacter) block.SetFloat(Prefix + "level_share", characterCover);
                    if (skin || piece.hasMoved) Anchor(skin ? Matrix4x4.zero : piece.rest * Pose(piece.renderer).inverse);
                    bool isLeaf = under.HasProperty("_Cull") && under.GetFloat("_Cull") == (float)CullMode.Off;
                    var matrix = skin ? Pose(skin) : piece.renderer.localToWorldMatrix;
                    Graphics.DrawMesh(piece.mesh, matrix, isLeaf ? twoSided : material, layer, view, submesh, block.isEmpty ? null : block, false, true);
                }
            }
            DrawFlakes(view);
        }

        // Starts the block afresh, with the holes of a material that has any.
        void CutOut(Material under)
        {
            block.Clear();
            if (under.renderQueue < (int)RenderQueue.AlphaTest || !under.HasProperty("_Cutoff") || !under.mainTexture) return;
            Vector2 scale = under.mainTextureScale, offset = under.mainTextureOffset;
            block.SetTexture("_CutoutMap", under.mainTexture);
            block.SetVector("_CutoutMap_ST", new Vector4(scale.x, scale.y, offset.x, offset.y));
            block.SetFloat("_CutoutLevel", under.GetFloat("_Cutoff"));
        }

        // Keeps the pattern on an object that moves. The shaders' world has x the other way.
        void Anchor(Matrix4x4 toRest)
        {
            var mirror = Matrix4x4.Scale(new Vector3(-1, 1, 1));
            for (int row = 0; row < 3; row++) block.SetVector(Prefix + "rest_" + "xyz"[row], (mirror * toRest * mirror).GetRow(row));
        }

        static Matrix4x4 Pose(Renderer one) => Matrix4x4.TRS(one.transform.position, one.transform.rotation, Vector3.one);

        T Own<T>(T thing) where T : Object
        {
            thing.hideFlags = HideFlags.HideAndDontSave;
            made.RemoveAll(old => !old);
            made.Add(thing);
            return thing;
        }
    }
}
