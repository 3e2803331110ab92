// Takes the Winter component through a game's life on the stand-ins, and prints a line of JSON for each frame.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Shaderkit;
using UnityEngine;
using UnityEngine.Rendering;

static class Game
{
    static readonly GameObject level = new GameObject("level");
    static readonly Material solid = new Material(new Shader());
    static Winter winter;

    static void Main(string[] files)
    {
        var look = new Material(new Shader());
        look.shader.all_properties["_WinterSnowColor"] = ShaderPropertyType.Color;
        look.SetColor("_WinterSnowColor", new Color(0.5f, 0.5f, 0.5f, 1));
        look.SetVector("_WinterSnowDirection", new Vector3(-0.5f, 1, -0.25f));
        look.SetFloat("_Cull", 2);
        winter = Put("winter").AddComponent<Winter>();
        winter.material = look;
        winter.bareLayers = new LayerMask { value = 1 << 4 };

        var leaf = new Material(solid) { renderQueue = 2450, mainTexture = new Texture() };
        leaf.SetFloat("_Cutoff", 0.25f);
        leaf.SetFloat("_Cull", 0);
        var ground = Mesh("ground", solid);
        ground.transform.position = new Vector3(-3, -1, 2);
        ground.box_size = new Vector3(20, 2, 12);
        Mesh("tree", solid, leaf);
        Mesh("glass", new Material(solid) { renderQueue = 3000 });
        Mesh("layered", solid).gameObject.layer = 4;
        Mesh("outside", solid).transform.parent = null;
        Mesh("crate", solid).gameObject.AddComponent<Rigidbody>();
        var far = Mesh("far model", solid);
        far.gameObject.AddComponent<LODGroup>();
        far.isVisible = false;
        var raft = Mesh("raft", solid);
        var hero = Put("hero").AddComponent<SkinnedMeshRenderer>();
        hero.sharedMesh = new Mesh { name = "hero" };
        hero.sharedMaterials = new[] { solid };

        Call("OnEnable");
        winter.amount = 0;
        Frame("none");
        winter.amount = 1;
        Frame("full");
        Frame("still");
        raft.transform.position = new Vector3(1, 0, 2);
        raft.transform.rotation = new Quaternion { turn_about_y = Math.PI / 2 };
        Mesh("late", solid);
        Frame("changed");
        Frame("settled");

        winter.bakedShelter = new TextAsset { bytes = File.ReadAllBytes(files[0]) };
        winter.walkers.Add(hero.transform);
        winter.falling = true;
        for (int step = 0; step < 5; step++)
        {
            hero.transform.position = new Vector3(-1 - 0.5f * step, 0, 3);
            Frame("trodden");
        }
        File.WriteAllBytes(files[1], ((Texture2D)Shader.all_globals["winter_trail_map"]).raw_bytes);
        Time.time += winter.refillTime;
        Frame("filled");
        Call("OnDisable");
        Frame("disabled", false);
    }

    static GameObject Put(string name)
    {
        var made = new GameObject(name);
        made.transform.parent = level.transform;
        return made;
    }

    static MeshRenderer Mesh(string name, params Material[] materials)
    {
        var renderer = Put(name).AddComponent<MeshRenderer>();
        renderer.gameObject.AddComponent<MeshFilter>().sharedMesh = new Mesh { name = name, subMeshCount = materials.Length };
        renderer.sharedMaterials = materials;
        renderer.transform.position = new Vector3(0, -1, 0);
        renderer.box_size = Vector3.one;
        return renderer;
    }

    static void Call(string message) => typeof(Winter).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(winter, null);

    static string Json(IEnumerable<KeyValuePair<string, object>> values) =>
        "{" + string.Join(", ", values.Select(pair => $"\"{pair.Key}\": {(pair.Value is Texture ? "\"texture\"" : pair.Value ?? "null")}")) + "}";

    static void Frame(string title, bool updates = true)
    {
        var drawn = new Dictionary<string, object>();
        var captured = new List<string>();
        Graphics.on_draw = (mesh, submesh, material, block) =>
            drawn[$"{mesh.name ?? "flakes"} {submesh}"] = Json(material.all_values.Where(pair => pair.Key == "_Cull").Concat(block?.all_values ?? new Dictionary<string, object>()));
        Graphics.on_execute = commands => captured.AddRange(commands.drawn_meshes.Select(name => $"\"{name}\""));
        Time.unscaledTime = Time.time += Time.deltaTime = 0.5f;
        if (updates) Call("LateUpdate");
        if (title == "still") RenderPipelineManager.begin_camera(new Camera());
        else Camera.onPreCull?.Invoke(new Camera());
        Console.WriteLine($"[\"{title}\", {{\"drawn\": {Json(drawn)}, \"captured\": [{string.Join(", ", captured)}], \"globals\": {Json(Shader.all_globals)}}}]");
    }
}
