using System.Text;
using System.Text.RegularExpressions;
using Ocrc;

/// <summary>.NET has no image decoder of its own, and this format needs none.</summary>
internal static class Netpbm
{
    public static Crop Load(string path)
    {
        byte[] file = File.ReadAllBytes(path);
        const string Gap = @"(?:\s|#.*\n)+";
        Match header = Regex.Match(
            Encoding.Latin1.GetString(file, 0, Math.Min(file.Length, 4096)),
            $@"^P([56]){Gap}([0-9]{{1,6}}){Gap}([0-9]{{1,6}}){Gap}255\s");
        if (!header.Success)
        {
            throw new InvalidDataException($"{path} is not an 8-bit binary PGM or PPM picture.");
        }
        int Number(int group) => int.Parse(header.Groups[group].Value);
        PixelFormat format = Number(1) == 5 ? PixelFormat.Grey8 : PixelFormat.Rgb8;
        return new(file.AsMemory(header.Length), new(Number(2), Number(3), format));
    }
}
