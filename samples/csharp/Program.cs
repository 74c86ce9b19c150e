// Prints the lines of a binary PGM or PPM picture, each after its score and top left corner.
using Ocrc;

if (args.Length != 2)
{
    Console.Error.WriteLine("usage: ReadPicture PLAN PICTURE");
    return 2;
}
try
{
    Crop picture = Netpbm.Load(args[1]);
    using Reader reader = new(args[0]);
    foreach (Line line in reader.Read(picture.Pixels.Span, picture.Layout).Lines)
    {
        Console.WriteLine($"{line.Score:F2}\t{line.Box.TopLeft.X:F0},{line.Box.TopLeft.Y:F0}\t{line.Text}");
    }
    return 0;
}
catch (Exception error) when (error is OcrcException or IOException or InvalidDataException)
{
    Console.Error.WriteLine($"error: {error.Message}");
    return 1;
}
