// Plays in both waters on the stand-ins, and prints a line of JSON for each finding.
// The folder has each material's numbers, and the masks, as test_water_unity.py writes them.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Shaderkit;
using UnityEngine;
using UnityEngine.Tilemaps;

static class Game
{
    static string folder;

    static void Main(string[] arguments)
    {
        folder = arguments[0];
        foreach (Action scene in new Action[] { Columns, Floating, Arms, Bakes, Wading })
        {
            GameObject.every_one.Clear();
            scene();
        }
    }

    static void Columns()
    {
        var waves = new PoolWaves(1000);
        Say("columns", Enumerable.Range(0, 600).Select(step =>
        {
            if (step % 150 == 0) waves.Splash(new[] { 300, 990, 13, 512.5f }[step / 150], new[] { 20, -9, 6, 14 }[step / 150], 20 + step / 10);
            waves.Advance(1f / new[] { 60, 50 }[step % 2]);
            return waves.heights;
        }));
    }

    static void Floating()
    {
        var pool = Water<Pool>("pool", new Vector3(4, -3, 0), new Vector3(8, 4, 1));
        var heard = new List<string>();
        pool.bodyEntered.AddListener(body => heard.Add("entered"));
        pool.bodyExited.AddListener(body => heard.Add("exited"));
        Call(pool, "Awake");
        var crate = Body(4, 0);
        crate.rotation = 30;
        Run(pool, 45);
        var mesh = GameObject.every_one.SelectMany(one => one.all_parts.OfType<MeshFilter>()).Single().sharedMesh;
        Say("drawn", mesh.vertices.Select(point => new[] { point.x, point.y }));
        Say("edge", Enumerable.Range(0, 200).Select(x => pool.HeightAt(3 + (x + 0.5f) / 100)));
        Say("look", pool.Look.all_values.Select(pair => new object[] { pair.Key, pair.Value }));
        Run(pool, 750);
        Say("settled", new[] { 100 * (crate.transform.position.y - pool.HeightAt(crate.transform.position.x)), crate.rotation, 100 * crate.linear_velocity.magnitude });
        pool.Look.SetFloat("_WaveMagnitude", 10);
        pool.Look.SetFloat("_WaveFrequency", 2);
        Say("tilts", Enumerable.Range(0, 300).Select(_ =>
        {
            Run(pool, 1);
            float x = crate.transform.position.x;
            return new[] { crate.rotation * Mathf.Deg2Rad, (pool.HeightAt(x + 0.2f) - pool.HeightAt(x - 0.2f)) / 0.4f };
        }));
        pool.current = 40;
        pool.level = 200;
        Run(pool, 250);
        Say("carried", new[] { 100 * crate.linear_velocity.x, crate.transform.position.y });
        Call(pool, "OnDisable");
        Say("heard", heard);
    }

    static void Arms()
    {
        var pool = Water<Pool>("pool", Vector3.zero, Vector3.one);
        pool.shape = new GameObject("shape").AddComponent<Collider2D>();
        pool.shape.all_boxes = new[] { 1, 4 }.Select(x => new Bounds(new Vector3(x, -1, 0), new Vector3(2, 2, 0))).ToArray();
        Call(pool, "Awake");
        pool.Splash(1, 20);
        Run(pool, 100);
        Say("arms", pool.Look.GetTexture("_Waves"));
    }

    static void Bakes()
    {
        foreach (var name in new[] { "river", "turned", "painted" })
        {
            var mask = new Texture2D(1, 1, TextureFormat.RGBA32, false, true);
            var bytes = File.ReadAllBytes($"{folder}/{name}.rgba");
            mask.Reinitialize(BitConverter.ToInt32(bytes, 0), BitConverter.ToInt32(bytes, 4));
            mask.set_pixels = Enumerable.Range(2, bytes.Length / 4 - 2).Select(at => new Color(bytes[4 * at], bytes[4 * at + 1], bytes[4 * at + 2], bytes[4 * at + 3]) * (1f / 255)).ToArray();
            var stream = Water<Shaderkit.Stream>("stream", Vector3.zero, new Vector3(mask.width / 50f, mask.height / 50f, 1));
            stream.mask = mask;
            Call(stream, "Awake");
            File.WriteAllBytes($"{folder}/{name}.rgb", ((Texture2D)stream.Look.GetTexture("_Shore")).set_pixels.Select(color => (Color32)color).SelectMany(color => new[] { color.r, color.g, color.b }).ToArray());
        }
    }

    static void Wading()
    {
        var stream = Water<Shaderkit.Stream>("stream", Vector3.zero, Vector3.one);
        stream.tileMap = new GameObject("tiles").AddComponent<Tilemap>();
        for (int at = 0; at < 8; at++) stream.tileMap.all_cells.Add(new Vector3Int(at % 2, -1 - at / 2, 0));
        var heard = new List<string>();
        stream.bodyEntered.AddListener(body => heard.Add("entered"));
        stream.bodyExited.AddListener(body => heard.Add("exited"));
        Call(stream, "Awake");
        Camera.main = new GameObject("camera").AddComponent<Camera>();
        foreach (int order in new[] { -1, 1 })
        {
            var thing = new GameObject(order > 0 ? "tree" : "fish").AddComponent<SpriteRenderer>();
            thing.sortingOrder = order;
            thing.transform.position = new Vector3(1, 0.75f, 0);
            thing.sprite = new Sprite { vertices = new[] { new Vector2(0, -0.5f), new Vector2(0, 0.5f) } };
        }
        var views = new Dictionary<string, Matrix4x4>();
        Graphics.on_execute = commands => views = commands.drawn_views;
        var hero = Body(1, 1);
        hero.bodyType = RigidbodyType2D.Kinematic;
        hero.linear_velocity = new Vector2(0, -2);
        Run(stream, 75);
        var flow = stream.FlowAt(new Vector2(1, -2));
        Say("tiles", new[] { stream.DistanceAt(new Vector2(0.5f, -2)), stream.DistanceAt(new Vector2(1, 0.2f)), flow.x, flow.y });
        Say("rings", new object[] { stream.Look.GetFloat("_RingCount"), stream.Look.GetVector("_RingArea"), ((Texture2D)stream.Look.GetTexture("_Rings")).GetPixel(0, 0) });
        Say("mirrored", views.Select(pair => new object[] { pair.Key, pair.Value.GetRow(1) }));
        Say("top-down look", stream.Look.all_values.Keys);
        Run(stream, 100);
        Say("waded", heard);
    }

    static T Water<T>(string preset, Vector3 place, Vector3 scale) where T : Component, new()
    {
        var holder = new GameObject(preset);
        holder.transform.position = place;
        holder.transform.localScale = scale;
        var look = holder.AddComponent<SpriteRenderer>().sharedMaterial = new Material(new Shader());
        foreach (var words in File.ReadAllLines($"{folder}/{preset}.txt").Select(line => line.Split(' '))) look.SetFloat(words[0], float.Parse(words[1]));
        return holder.AddComponent<T>();
    }

    static Rigidbody2D Body(float x, float y)
    {
        var holder = new GameObject("body");
        holder.transform.position = new Vector3(x, y, 0);
        holder.AddComponent<BoxCollider2D>().size = new Vector2(0.4f, 0.4f);
        return holder.AddComponent<Rigidbody2D>();
    }

    static void Run(Component water, int ticks)
    {
        for (int tick = 0; tick < ticks; tick++)
        {
            Time.unscaledTime = Time.time += Time.deltaTime = Time.fixedDeltaTime;
            Call(water, "FixedUpdate");
            Physics2D.Simulate(Time.fixedDeltaTime);
            Call(water, "LateUpdate");
        }
    }

    static void Call(Component part, string message) => part.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(part, null);

    static void Say(string title, object found) => Console.WriteLine(Json(new[] { title, found }));

    static string Json(object value)
    {
        if (value is string) return $"\"{value}\"";
        if (value is Texture2D) return Json(((Texture2D)value).set_pixels);
        if (value is Color) return ((Vector4)(Color)value).ToString();
        if (value is IEnumerable) return $"[{string.Join(",", ((IEnumerable)value).Cast<object>().Select(Json))}]";
        return value is float ? ((float)value).ToString("R") : value.ToString();
    }
}
