// The C# side of scripts/benchmark-bindings, which says what the arguments and the output are.
using System.Diagnostics;
using System.Text;
using Ocrc;

using Reader reader = new(args[0], new() { CacheFolder = args[1] });
using BufferedStream input = new(Console.OpenStandardInput());
while (ReadNumbers() is [int calls, int width, int height])
{
    byte[] pixels = new byte[3 * width * height];
    input.ReadExactly(pixels);
    StringBuilder rows = new();
    while (calls-- > 0)
    {
        long start = Stopwatch.GetTimestamp();
        Page page = reader.Read(pixels, new(width, height, PixelFormat.Rgb8));
        string text = page.Text;
        double wall = Stopwatch.GetElapsedTime(start).TotalMicroseconds;
        rows.Append($"{wall:F1} {page.Elapsed.TotalMicroseconds:F1} {Encoding.UTF8.GetByteCount(text)}\n");
    }
    Console.Write(rows);
}

int[] ReadNumbers()
{
    StringBuilder row = new();
    for (int next; (next = input.ReadByte()) is not (-1 or '\n');) row.Append((char)next);
    return [.. row.ToString().Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(int.Parse)];
}
