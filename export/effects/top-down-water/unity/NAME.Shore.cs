using System;
using System.Collections.Generic;
using System.Linq;

namespace Shaderkit
{
    // Bakes a mask into the shore's map, as `shaderkit shore` does. It knows nothing of Unity.
    // Red holds the distance to the shore, and green and blue hold the flow. Lengths are in texels, and rows run down.
    public static class ${identifier}Shore
    {
        public enum Toward { None, Auto, Right, Bottom, Left, Top }

        const float Knee = 16, Farthest = 128;  // a distance d is stored as d / (|d| + Knee)
        const float Fastest = 2.5f;  // times the mean speed
        const float MostCells = 10000;  // wet ones, in the coarser grid of the flow
        const double Spring = 0.97;  // of the longest way to the outlet: a river with no inlet starts beyond this
        static readonly (int x, int y)[] Sides = { (1, 0), (0, 1), (-1, 0), (0, -1) };

        // Three bytes a texel. `cover` is how much of each texel is water.
        public static byte[] Bake(float[,] cover, Toward toward)
        {
            int width = cover.GetLength(0), height = cover.GetLength(1);
            var distances = Distances(cover);
            var flow = Flow(cover, toward);
            var texels = new byte[3 * width * height];
            for (int y = 0, at = 0; y < height; y++)
                for (int x = 0; x < width; x++)
                {
                    double distance = Math.Min(distances[x, y], Farthest);
                    texels[at++] = (byte)Math.Round(127.5 + (cover[x, y] > 0.5f ? 127.5 : -127.5) * distance / (distance + Knee));
                    foreach (var part in flow)
                        texels[at++] = (byte)Math.Round(128 + 127 * Between(part, (x + 0.5f) / width, (y + 0.5f) / height));
                }
            return texels;
        }

        // The distance that red, from 0 to 1, stands for. It is positive in the water.
        public static float DistanceIn(float red) => Knee * (2 * red - 1) / Math.Max(1 - Math.Abs(2 * red - 1), 0.01f);

        // The speed that green or blue stands for, in mean speeds.
        public static float SpeedIn(float level) => Fastest * (255 * level - 128) / 127;

        // Each texel takes the nearest of its neighbours' points of the shore, first downward and then back.
        static double[,] Distances(float[,] cover)
        {
            int width = cover.GetLength(0), height = cover.GetLength(1);
            var nearest = new (float x, float y)[width + 2, height + 2];  // with a margin that has none
            var distances = new double[width, height];
            Action<int, int, (float x, float y)> offer = (x, y, point) =>
            {
                double distance = Math.Sqrt((point.x - x) * (point.x - x) + (point.y - y) * (point.y - y));
                if (distance >= distances[x, y]) return;
                distances[x, y] = distance;
                nearest[x + 1, y + 1] = point;
            };
            foreach (var cell in Cells(width + 2, height + 2)) nearest[cell.x, cell.y] = (1e6f, 1e6f);
            foreach (var cell in Cells(width, height)) distances[cell.x, cell.y] = 1e6;
            foreach (var cell in Cells(width, height))
                for (int side = 0; side < 2; side++)
                {
                    int x = Math.Min(cell.x + Sides[side].x, width - 1), y = Math.Min(cell.y + Sides[side].y, height - 1);
                    float own = cover[cell.x, cell.y], other = cover[x, y], share = (0.5f - own) / (other - own);
                    if (own > 0.5f == other > 0.5f) continue;
                    var point = (cell.x + share * Sides[side].x, cell.y + share * Sides[side].y);
                    offer(cell.x, cell.y, point);
                    offer(x, y, point);
                }
            foreach (int way in new[] { 1, -1 })
                for (int y = way > 0 ? 0 : height - 1; y >= 0 && y < height; y += way)
                    foreach (int along in new[] { way, -way })
                        for (int x = along > 0 ? 0 : width - 1; x >= 0 && x < width; x += along)
                        {
                            offer(x, y, nearest[x + 1 - along, y + 1]);
                            for (int beside = 0; beside < 3 && along == way; beside++) offer(x, y, nearest[x + beside, y + 1 - way]);
                        }
            return distances;
        }

        // Water runs down a potential, as an ideal fluid does. The first guess at that is the mean of the way to the
        // outlet and the way back from the inlets, which is level in any dead end. Smoothing then makes it part round
        // rocks and hurry through narrows. It gives x and y, as they are stored.
        static float[][,] Flow(float[,] cover, Toward toward)
        {
            int width = cover.GetLength(0), height = cover.GetLength(1);
            double size = Math.Max(Math.Sqrt(cover.Cast<float>().Count(value => value > 0.5f) / MostCells), 1);
            int across = Math.Max((int)(width / size), 1), down = Math.Max((int)(height / size), 1);
            var flow = new[] { new float[across, down], new float[across, down] };
            var wet = new HashSet<(int x, int y)>(Cells(across, down).Where(
                cell => cover[(2 * cell.x + 1) * width / (2 * across), (2 * cell.y + 1) * height / (2 * down)] > 0.5f));
            Func<(int x, int y), int, bool> isAt = (cell, side) => side % 2 == 0 ? cell.x == (side < 2 ? across - 1 : 0) : cell.y == (side < 2 ? down - 1 : 0);

            // Left to choose, the water takes the longer way across the map.
            var edges = Enumerable.Range(0, 4).Select(side => Cells(across, down).Where(cell => isAt(cell, side)).ToArray()).ToArray();
            var outlet = (across >= down ? new[] { 0, 1, 2, 3 } : new[] { 1, 0, 3, 2 })
                .Where(side => toward == Toward.Auto || toward == Toward.Right + side)
                .Select(side => edges[side]).FirstOrDefault(edge => edge.Any(cell => wet.Contains(cell)));
            if (outlet == null) return flow;
            var steps = Descent(wet, outlet.ToDictionary(cell => cell, _ => 0)).ToDictionary(pair => pair.Key, pair => -pair.Value);
            var inlets = Inlets(steps, edges.Where(edge => edge != outlet));
            var back = Descent(wet, inlets);

            var cells = steps.Keys.ToArray();
            var all = Enumerable.Range(0, cells.Length).ToArray();
            var numbers = all.ToDictionary(own => cells[own]);
            var beside = all.Select(own => Around(cells[own]).Select(cell => wet.Contains(cell) ? numbers[cell] : own).ToArray()).ToArray();
            var way = cells.Select(cell => inlets.ContainsKey(cell) ? inlets[cell]
                : steps[cell] > 0 && back.ContainsKey(cell) ? 0.5f * (steps[cell] + back[cell]) : 0).ToArray();
            var free = all.Where(own => steps[cells[own]] > 0 && !inlets.ContainsKey(cells[own]))
                .OrderBy(own => (cells[own].x + cells[own].y) % 2).ToArray();
            for (int sweep = 0; sweep < 150; sweep++)
                foreach (int own in free)
                {
                    var at = beside[own];
                    way[own] += 1.9f * (0.25f * (way[at[0]] + way[at[1]] + way[at[2]] + way[at[3]]) - way[own]);
                }

            // At an edge, the difference spans one cell and not two.
            Func<int, int, float> fall = (own, axis) =>
                (way[beside[own][axis + 2]] - way[beside[own][axis]]) * (isAt(cells[own], axis) || isAt(cells[own], axis + 2) ? 2 : 1);
            var speeds = all.Select(own => (float)Math.Sqrt(Math.Pow(fall(own, 0), 2) + Math.Pow(fall(own, 1), 2))).ToArray();
            float fastest = Fastest * (speeds.Sum(speed => speed * speed) + 1e-6f) / speeds.Sum();  // still water does not count
            foreach (int own in all)
                for (int axis = 0; axis < 2; axis++) flow[axis][cells[own].x, cells[own].y] = fall(own, axis) / Math.Max(speeds[own], fastest);
            return flow;
        }

        // Each cell's highest of the starts less the steps from there.
        static Dictionary<(int x, int y), int> Descent(HashSet<(int x, int y)> wet, Dictionary<(int x, int y), int> starts)
        {
            var found = new Dictionary<(int x, int y), int>();
            var waiting = starts.ToLookup(pair => pair.Value, pair => pair.Key);
            var front = new List<(int x, int y)>();
            for (int level = starts.Values.Max(), lowest = starts.Values.Min(); front.Count > 0 || level >= lowest; level--)
            {
                var next = new HashSet<(int x, int y)>(waiting[level]);
                foreach (var cell in front) next.UnionWith(Around(cell));
                front = next.Where(cell => wet.Contains(cell) && !found.ContainsKey(cell)).ToList();
                foreach (var cell in front) found[cell] = level;
            }
            return found;
        }

        // The potential at which water comes in. An inlet is a wet stretch of an edge at which a way ends.
        static Dictionary<(int x, int y), int> Inlets(Dictionary<(int x, int y), int> steps, IEnumerable<(int x, int y)[]> edges)
        {
            var inlets = new Dictionary<(int x, int y), int>();
            foreach (var edge in edges)
                for (int at = 0; at < edge.Length; at++)
                {
                    var run = edge.Skip(at).TakeWhile(cell => steps.ContainsKey(cell)).ToArray();
                    at += run.Length;
                    bool hasEnd = run.Except(new[] { edge.First(), edge.Last() })
                        .Any(cell => Around(cell).All(other => !steps.ContainsKey(other) || steps[other] <= steps[cell]));
                    if (!hasEnd || run.Any(cell => steps[cell] == 0)) continue;
                    int level = run.Max(cell => steps[cell]);
                    foreach (var cell in run) inlets[cell] = Math.Max(level, inlets.ContainsKey(cell) ? inlets[cell] : 0);
                }
            int spring = (int)Math.Ceiling(Spring * steps.Values.Max());
            return inlets.Count > 0 ? inlets : steps.Keys.Where(cell => steps[cell] >= spring).ToDictionary(cell => cell, _ => spring);
        }

        static IEnumerable<(int x, int y)> Around((int x, int y) cell) => Sides.Select(side => (cell.x + side.x, cell.y + side.y));

        static IEnumerable<(int x, int y)> Cells(int width, int height) => Enumerable.Range(0, width * height).Select(at => (at % width, at / width));

        static float Between(float[,] grid, float u, float v)
        {
            int right = grid.GetLength(0) - 1, bottom = grid.GetLength(1) - 1;
            float across = Math.Max(u * (right + 1) - 0.5f, 0), down = Math.Max(v * (bottom + 1) - 0.5f, 0);
            int x = (int)across, y = (int)down, nextX = Math.Min(x + 1, right), nextY = Math.Min(y + 1, bottom);
            float upper = grid[x, y] + (across - x) * (grid[nextX, y] - grid[x, y]);
            float lower = grid[x, nextY] + (across - x) * (grid[nextX, nextY] - grid[x, nextY]);
            return upper + (down - y) * (lower - upper);
        }
    }
}
