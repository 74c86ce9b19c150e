// Uses every part of the library, and prints what came of it as JSON.
// tests/e2e/test_csharp.py runs this, and knows the right answers.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.Json;
using Ocrc;

(string ocrPlan, string reluPlan, Crop page, Crop word) =
    (args[0], args[1], Netpbm.Load(args[2]), Netpbm.Load(args[3]));
EngineOptions options = new() { CacheFolder = args[4], Device = 0, MaxInFlight = 2 };
Dictionary<string, object?> seen = [];

string Failure(Action action)
{
    try
    {
        action();
        return "none";
    }
    catch (Exception error)
    {
        return $"{(error as OcrcException)?.Status.ToString() ?? error.GetType().Name}: {error.Message}";
    }
}

List<string> log = [];
void Log(LogLevel level, string text)
{
    log.Add($"{level}: {text}");
    throw new IOException("the log is full");
}
Reader reader = new(ocrPlan, options);
Page Read(Crop crop, ReadOptions? how = null) => reader.Read(crop.Pixels.Span, crop.Layout, how);

IEnumerable<Crop> WordThenBlank()
{
    byte[] buffer = word.Pixels.ToArray();
    yield return word with { Pixels = buffer };
    Array.Fill<byte>(buffer, 255);
    yield return word with { Pixels = buffer };
}

[MethodImpl(MethodImplOptions.NoInlining)]
WeakReference ForgottenNetwork()
{
    List<Network> owner = [];
    owner.Add(new(reluPlan, new() { Log = (_, _) => owner.Clear() }));
    return new(owner);
}

seen["log"] = log;
seen["device"] = reader.Device == Device.List()[0] ? reader.Device : null;
seen["variant"] = reader.Variant;
seen["page"] = Read(page, new() { Words = true });
seen["chosen"] = Read(page, new()
{
    Regions = [new(0, 0, (uint)page.Layout.Width, (uint)page.Layout.Height / 2)],
    Deny = "eé",
    Order = ReadingOrder.Rows,
    LineThreshold = 0,
    UnclipRatio = 2,
    NoTurning = true,
});
seen["skipped"] = Read(page, new() { Skip = Stages.Order | Stages.Retry });
seen["boxes"] = Read(word, new() { DetectOnly = true });
seen["crops"] = reader.Recognize([word, word]).Select(line => line.Text);
seen["one buffer"] = reader.Recognize(WordThenBlank()).Select(line => line.Text.Trim());
seen["no crops"] = reader.Recognize([]);
seen["threads"] = Enumerable.Range(0, 4).AsParallel().Select(_ => Read(word).Text).ToArray();

// The grey word as a camera's frame, with a gap after each row.
(int width, int height) = (word.Layout.Width, word.Layout.Height);
byte[] frame = new byte[(width + 8) * height * 3 / 2];
Array.Fill<byte>(frame, 128);
for (int y = 0; y < height; ++y)
{
    word.Pixels.Slice(y * width, width).CopyTo(frame.AsMemory(y * (width + 8)));
}
seen["frame"] = reader.Read(frame, new(width, height, PixelFormat.Nv12, Stride: width + 8)).Text;

seen["short buffer"] = Failure(() => reader.Read(word.Pixels.Span[1..], word.Layout));
seen["negative stride"] = Failure(() => reader.Read(frame, word.Layout with { Stride = -width }));
seen["no plan"] = Failure(() => new Reader("absent-é.ocrplan"));
seen["bad plan"] = Failure(() => new Reader(new byte[4096]));
seen["wrong plan"] = Failure(() => new Reader(reluPlan));

using (Network network = new(File.ReadAllBytes(reluPlan), new() { CacheFolder = "/dev/null/é", Log = Log }))
{
    GC.Collect();
    float[] values = [.. Enumerable.Range(-30, 60).Select(i => (float)i)];
    Tensor output = network.Run(new Tensor(values, 1, 3, 4, 5)).Single();
    seen["network"] = new { network.Inputs, network.Outputs, output.Shape, output.Values };
    seen["wrong shape"] = Failure(() => network.Run(new Tensor(values, 60)));
}

WeakReference forgotten = ForgottenNetwork();
GC.Collect();
GC.WaitForPendingFinalizers();
seen["kept by its log"] = forgotten.IsAlive;

Task<Page> running = Task.Run(() => Read(page));
Thread.Sleep(20);
reader.Dispose();
seen["disposed in a call"] = Failure(() => running.GetAwaiter().GetResult());
seen["disposed"] = Failure(() => Read(word));

seen["offsets"] = typeof(Native).GetNestedTypes().ToDictionary(
    type => type.Name,
    type => type.GetFields(BindingFlags.Public | BindingFlags.Instance)
        .ToDictionary(field => field.Name, field => (int)Marshal.OffsetOf(type, field.Name)));

Console.WriteLine(JsonSerializer.Serialize(seen));
