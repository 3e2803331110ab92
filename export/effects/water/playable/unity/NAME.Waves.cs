using System;
using System.Collections.Generic;
using System.Linq;

namespace Shaderkit
{
    // A row of columns of water, each on a spring and tied to its neighbours. Lengths are in pixels.
    // It knows nothing of Unity, so a server or a test can run it.
    public sealed class ${identifier}Waves
    {
        public const float Highest = 48;
        // The columns are stable while (stiffness + 4 tension) step² + 2 damping step < 4.
        // With this step, the ends of the sliders give 3.5.
        const float LongestStep = 1f / 60;

        public float travel = 190, stiffness = 12, damping = 1.3f;
        public readonly float spacing;
        // How far down each column is. They add up to 0, so the volume never changes.
        public readonly float[] heights;
        public bool IsMoving { get; private set; }

        readonly float[] speeds;
        bool[] isOpen;
        float untilCheck;
        int quietChecks;

        public ${identifier}Waves(float width)
        {
            int count = Math.Min(Math.Max((int)(width / 8), 1), 4096);
            heights = new float[count];
            speeds = new float[count];
            isOpen = Enumerable.Repeat(true, count).ToArray();
            spacing = Math.Max(width, 8) / count;
            Spans = new List<(int, int)> { (0, count) };
        }

        // Each stretch of the surface, from one wall to just past the next.
        public List<(int first, int end)> Spans { get; }

        // Says at which x there is a surface. Waves reflect from the ends of each stretch.
        public void Open(Func<float, bool> hasSurface)
        {
            var open = Enumerable.Range(0, heights.Length).Select(i => hasSurface((i + 0.5f) * spacing)).ToArray();
            if (open.SequenceEqual(isOpen)) return;
            isOpen = open;
            Spans.Clear();
            for (int i = 0; i < open.Length; i++)
            {
                if (!open[i]) heights[i] = speeds[i] = 0;
                else if (i > 0 && open[i - 1]) Spans[Spans.Count - 1] = (Spans[Spans.Count - 1].first, i + 1);
                else Spans.Add((i, i + 1));
            }
            foreach (var span in Spans)
                foreach (var values in new[] { heights, speeds })
                {
                    float mean = values.Take(span.end).Skip(span.first).Average();
                    for (int i = span.first; i < span.end; i++) values[i] -= mean;
                }
        }

        // Starts a dip of about that depth, with raised shoulders that hold what it pushes aside.
        public void Splash(float x, float depth, float radius)
        {
            double centre = x / spacing - 0.5, reach = Math.Max(radius / spacing, 4);
            double quickness = Math.Sqrt(Math.Pow(4.9 * travel / (reach * spacing), 2) + stiffness);
            double speed = Math.Min(Math.Max(depth, -Highest), Highest) * quickness;
            foreach (var span in Spans)
            {
                if (!(centre >= span.first - 0.5 && centre <= span.end - 0.5)) continue;
                int first = Math.Max((int)Math.Ceiling(centre - reach), span.first);
                int end = Math.Min((int)Math.Floor(centre + reach) + 1, span.end);
                double pushed = 0, room = 0;
                for (int i = first; i < end; i++)
                {
                    double bell = Bell((i - centre) / reach);
                    pushed += bell * bell;
                    room += bell;
                }
                for (int i = first; i < end; i++)
                {
                    double bell = Bell((i - centre) / reach);
                    speeds[i] += (float)(4 * speed * bell * (bell - pushed / room));
                }
                IsMoving = true;
                quietChecks = 0;
            }
        }

        public void Advance(float seconds)
        {
            int steps = Math.Max((int)Math.Ceiling(seconds / LongestStep - 0.001), 1);
            for (int count = 0; count < steps; count++)
                foreach (var span in Spans) Step(span.first, span.end - 1, seconds / steps);
            if ((untilCheck -= seconds) >= 0.001f) return;

            // Holds the waves within Highest, and stops them once they have been too low to see for a second.
            untilCheck = 0.2f;
            float peak = heights.Max(height => Math.Abs(height));
            for (int i = 0; peak > Highest && i < heights.Length; i++)
            {
                heights[i] *= Highest / peak;
                speeds[i] *= Highest / peak;
            }
            quietChecks = peak < 0.1f ? quietChecks + 1 : 0;
            if (quietChecks >= 5) Flatten();
        }

        public void Flatten()
        {
            Array.Clear(heights, 0, heights.Length);
            Array.Clear(speeds, 0, speeds.Length);
            IsMoving = false;
        }

        // How far down the surface is, on the same spline as the shader's.
        public float HeightAt(float x)
        {
            float column = Math.Min(Math.Max(x / spacing, -1), heights.Length + 1);
            int index = (int)Math.Floor(column);
            float t = column - index, middle = Column(index);
            return middle + 0.5f * ((1 - t) * (1 - t) * (Column(index - 1) - middle) + t * t * (Column(index + 1) - middle));
        }

        float Column(int index) => heights[Math.Min(Math.Max(index, 0), heights.Length - 1)];

        static double Bell(double away) => 0.5 + 0.5 * Math.Cos(Math.PI * away);

        void Step(int first, int last, float seconds)
        {
            float tension = travel * travel / (spacing * spacing);
            float before = heights[first];  // a wall mirrors the column beside it
            for (int i = first; i <= last; i++)
            {
                float here = heights[i], after = heights[Math.Min(i + 1, last)];
                speeds[i] += seconds * (tension * (before + after - 2 * here) - stiffness * here - damping * speeds[i]);
                heights[i] += seconds * speeds[i];
                before = here;
            }
        }
    }
}
