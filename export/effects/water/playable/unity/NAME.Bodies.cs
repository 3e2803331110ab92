using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Events;

namespace Shaderkit
{
    // Each Rigidbody2D in the water splashes, leaves a wake and, if it is dynamic, floats.
    public partial class ${identifier}
    {
        [Header("Bodies")]
        public LayerMask bodyLayers = ~0;
        [Tooltip("The mass of a square of water 100 pixels across. What is lighter than that floats.")]
        [Range(0, 1000)] public float density = ${density}f;
        [Tooltip("How fast the water slows what is in it, per second.")]
        [Range(0, 30)] public float drag = ${drag}f;
        [Tooltip("Pixels a second at which it carries bodies to the right.")]
        [Range(-1000, 1000)] public float current = ${current}f;
        [Tooltip("Scales the splashes and wakes of bodies.")]
        [Range(0, 4)] public float splashiness = ${splashiness}f;
        public UnityEvent<Rigidbody2D> bodyEntered = new UnityEvent<Rigidbody2D>(), bodyExited = new UnityEvent<Rigidbody2D>();

        const float MostLift = 4;  // times its weight, or a big body of the default mass would shoot out
        const float WakeSeconds = 0.1f;

        class Swimmer
        {
            public Collider2D collider;
            public Bounds box;
            public Vector2 lastPlace, lastHeights, lastSettings;
            public float untilWake;
            public bool isWet, isNear;
        }

        readonly Dictionary<Rigidbody2D, Swimmer> swimmers = new Dictionary<Rigidbody2D, Swimmer>();
        readonly List<Collider2D> hits = new List<Collider2D>();

        public bool HasBody(Rigidbody2D body) => swimmers.ContainsKey(body) && swimmers[body].isWet;

        void MoveBodies(float seconds)
        {
            var filter = new ContactFilter2D { useLayerMask = true, layerMask = bodyLayers, useTriggers = false };
            var top = new Vector2(bounds.max.x, Mathf.Max(bounds.max.y, rest) + Headroom / unit);
            if (Physics2D.OverlapArea(bounds.min, top, filter, hits) + swimmers.Count == 0) return;
            foreach (var hit in hits)
            {
                var body = hit.attachedRigidbody;
                if (!body || body.bodyType == RigidbodyType2D.Static) continue;
                if (!swimmers.ContainsKey(body))
                    swimmers[body] = new Swimmer { lastPlace = (Vector2)hit.bounds.center - seconds * Velocity(body) };
                var swimmer = swimmers[body];
                if (swimmer.isNear) swimmer.box.Encapsulate(hit.bounds);
                else swimmer.box = hit.bounds;
                swimmer.collider = swimmer.isNear ? null : hit;  // only a body's one collider tells its form
                swimmer.isNear = true;
            }
            foreach (var pair in swimmers.ToList())
            {
                if (pair.Key && pair.Value.isNear && isActiveAndEnabled) Move(pair.Key, pair.Value, seconds);
                else Forget(pair.Key);
                pair.Value.isNear = false;
            }
        }

        void Forget(Rigidbody2D body)
        {
            bool wasWet = HasBody(body);
            swimmers.Remove(body);
            if (wasWet) bodyExited.Invoke(body);
        }

        static Vector2 Velocity(Rigidbody2D body) => body.GetPointVelocity(body.worldCenterOfMass);

        void Move(Rigidbody2D body, Swimmer swimmer, float seconds)
        {
            Vector2 place = swimmer.box.center, reach = swimmer.box.extents;
            // A body does not feel the chop.
            var heights = new Vector2(Depth((place.x - 0.6f * reach.x) * unit, 0), Depth((place.x + 0.6f * reach.x) * unit, 0));
            float sunk = (reach.y - place.y) * unit - 0.5f * (heights.x + heights.y), radius = reach.x * unit;
            var velocity = unit / seconds * (place - swimmer.lastPlace);
            swimmer.lastPlace = place;

            // It has to be clear of the surface to be out, or each ripple would make it enter again.
            bool wasWet = swimmer.isWet;
            var lowest = new Vector2(place.x, place.y - Mathf.Clamp(reach.y - sunk / unit, 0, reach.y));
            swimmer.isWet = sunk > (wasWet ? -4 : 0) && Holds(lowest);
            if (swimmer.isWet && (swimmer.untilWake -= seconds) < 0.001f)
            {
                swimmer.untilWake = WakeSeconds;
                float slip = velocity.x - current, under = Mathf.Max(sunk - 2 * reach.y * unit, 0);
                float bow = Mathf.Min(Mathf.Abs(slip) / 60, 5) * splashiness * Mathf.Exp(-under / 40) * Mathf.Clamp01(sunk / 16);
                if (bow > 0.4f && IsSeen) waves.Splash((place.x - bounds.min.x) * unit + Mathf.Sign(slip) * radius, -bow, 40);
            }
            if (swimmer.isWet && body.bodyType == RigidbodyType2D.Dynamic)
            {
                float share = Mathf.Clamp01(0.5f * sunk / Mathf.Max(reach.y * unit, 2));
                var settings = new Vector2(density, current);
                bool isStirred = settings != swimmer.lastSettings || share < 1 && Vector2.Distance(heights, swimmer.lastHeights) > 0.1f;
                if (isStirred || !body.IsSleeping())
                {
                    swimmer.lastSettings = settings;
                    swimmer.lastHeights = heights;
                    Float(body, swimmer, share, Mathf.Atan2(heights.x - heights.y, 1.2f * radius), seconds);
                }
            }
            if (swimmer.isWet == wasWet) return;
            float speed = Mathf.Abs(velocity.y) + 0.2f * Mathf.Abs(velocity.x);
            if (Mathf.Abs(sunk) < 3 * speed * seconds + 4)  // it went through the surface, and not a side
                Splash(place.x, Mathf.Min(splashiness * speed * Mathf.Sqrt(radius) / (wasWet ? -250 : 100), 2 * radius), radius);
            (wasWet ? bodyExited : bodyEntered).Invoke(body);
        }

        void Float(Rigidbody2D body, Swimmer swimmer, float share, float slope, float seconds)
        {
            Vector2 reach = swimmer.box.extents, size = 2 * reach;
            var box = swimmer.collider as BoxCollider2D;
            if (box) size = new Vector2(Mathf.Abs(box.size.x * box.transform.lossyScale.x), Mathf.Abs(box.size.y * box.transform.lossyScale.y));
            bool isBall = swimmer.collider is CircleCollider2D;
            float area = (isBall ? Mathf.PI / 4 : 1) * size.x * size.y * unit * unit / 10000;
            float displaced = Mathf.Min(density * area, MostLift * body.mass);
            var lift = -displaced * body.gravityScale * Physics2D.gravity;

            // Water slows a fast body more than a slow one, and a light one more than a heavy one.
            var slip = new Vector2(current / unit, 0) - Velocity(body);
            float rate = drag * Mathf.Max(0.5f * displaced / body.mass, 0.5f) * (1 + slip.magnitude * unit / 400) * Mathf.Clamp01(2 * share);
            float grip = (1 - Mathf.Exp(-rate * seconds)) / seconds;
            float torque = -grip * body.inertia * body.angularVelocity * Mathf.Deg2Rad;
            if (!isBall && share < 1)
            {
                // The water under each end turns its nearest broad face to the surface.
                float between = !box || Mathf.Abs(Mathf.Log(size.x / size.y)) < 0.3f ? Mathf.PI / 2 : Mathf.PI;
                float lean = body.rotation * Mathf.Deg2Rad - slope + (size.y > size.x ? Mathf.PI / 2 : 0);
                float righting = lift.y * reach.x * reach.x / (6 * Mathf.Max(reach.y, 2 / unit)) * Mathf.Clamp01(8 * share);
                lean -= between * Mathf.Round(lean / between);
                torque -= lean * Mathf.Min(righting, 0.25f * body.inertia / (seconds * seconds));
            }
            body.AddForce(grip * body.mass * slip + share * lift);
            body.AddTorque(torque);
        }
    }
}
