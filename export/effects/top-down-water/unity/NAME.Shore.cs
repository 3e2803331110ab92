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
        const float Spring = 0.92f;  // of the longest way to the outlet: the river starts beyond this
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

        // Water runs down the length of the way to the outlet, so every branch finds it. Smoothing that length then
        // makes it part round rocks, hurry through narrows and stand in bays. It gives x and y, as they are stored.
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
            var cells = (across >= down ? new[] { 0, 1, 2, 3 } : new[] { 1, 0, 3, 2 })
                .Where(side => toward == Toward.Auto || toward == Toward.Right + side)
                .Select(side => wet.Where(cell => isAt(cell, side)).ToList()).FirstOrDefault(edge => edge.Count > 0);
            if (cells == null) return flow;
            var numbers = Enumerable.Range(0, cells.Count).ToDictionary(number => cells[number]);
            var way = cells.Select(_ => 0f).ToList();
            var beside = new List<int[]>();
            for (int own = 0; own < cells.Count; own++)
            {
                var around = Sides.Select(side => (cells[own].x + side.x, cells[own].y + side.y)).ToArray();
                foreach (var other in around.Where(cell => wet.Contains(cell) && !numbers.ContainsKey(cell)))
                {
                    numbers[other] = cells.Count;
                    cells.Add(other);
                    way.Add(way[own] + 1);
                }
                beside.Add(around.Select(cell => wet.Contains(cell) ? numbers[cell] : own).ToArray());
            }

            var all = Enumerable.Range(0, cells.Count).ToArray();
            var free = all.Where(own => way[own] < Spring * way.Last() && !Enumerable.Range(0, 4).Any(side => isAt(cells[own], side)))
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
            float fastest = Fastest * speeds.Average() + 1e-6f;
            foreach (int own in all)
                for (int axis = 0; axis < 2; axis++) flow[axis][cells[own].x, cells[own].y] = fall(own, axis) / Math.Max(speeds[own], fastest);
            return flow;
        }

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
