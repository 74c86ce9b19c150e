using System.Text;

namespace Ocrc;

/// <summary>Pixels from the picture's top left corner.</summary>
public readonly record struct Point(float X, float Y);

/// <summary>The corners are named as the text is read, however it is turned.</summary>
public readonly record struct Quad(Point TopLeft, Point TopRight, Point BottomRight, Point BottomLeft);

public readonly record struct Character(string Text, float Score, Quad Box);

/// <summary>What lies between spaces.</summary>
public sealed record Word(string Text, float Score, Quad Box, IReadOnlyList<Character> Characters);

/// <param name="Score">The mean probability of its characters.</param>
/// <param name="Block">Its column, paragraph or table, from 0.</param>
/// <param name="Row">Shared by the lines of a block that stand side by side.</param>
/// <param name="Words">Empty without <see cref="ReadOptions.Words"/>.</param>
public sealed record Line(
    string Text, float Score, Quad Box, bool Vertical, int Block, int Row, int Region,
    IReadOnlyList<Word> Words)
{
    /// <summary>Along the top of the text and back along its bottom; the box, unless it is curved.</summary>
    public IReadOnlyList<Point> Outline { get; init; } = [];
}

/// <summary>A line in a script that the plan cannot read.</summary>
/// <param name="Script">ISO 15924, such as "Cyrl".</param>
/// <param name="Language">Empty, unless the plan lacks only its letters: "vi", with "Latn".</param>
public sealed record Unread(Quad Box, string Script, string Language, int Region);

/// <summary>A managed copy of a result, which needs no disposing.</summary>
/// <param name="Lines">In reading order.</param>
/// <param name="Turn">How far the page was found turned clockwise: 0, 90, 180 or 270 degrees.</param>
/// <param name="Elapsed">How long the runtime took, from pixels to text.</param>
public sealed record Page(IReadOnlyList<Line> Lines, int Turn, TimeSpan Elapsed)
{
    /// <summary>All its lines, joined by line feeds.</summary>
    public string Text => string.Join('\n', Lines.Select(line => line.Text));

    /// <summary>Memory ran short, so the page was read in smaller tiles. Boxes may differ.</summary>
    public bool ShortOfMemory { get; init; }

    /// <summary>Found, but not among the lines.</summary>
    public IReadOnlyList<Unread> Unread { get; init; } = [];

    internal static unsafe Page From(ResultHandle result)
    {
        var lines = new Line[Native.ocrc_result_line_count(result)];
        for (uint i = 0; i < lines.Length; ++i)
        {
            Native.Line* line = Native.ocrc_result_line(result, i);
            lines[i] = new(
                Encoding.UTF8.GetString(line->Text, (int)line->TextSize), line->Score, line->Box,
                line->Vertical != 0, (int)line->Block, (int)line->Row, (int)line->Region,
                WordsOf(result, i, line->WordCount))
            {
                Outline = new ReadOnlySpan<Point>(line->Outline, (int)line->OutlineSize).ToArray(),
            };
        }
        Native.Statistics* statistics = Native.ocrc_result_statistics(result);
        return new(lines, (int)Native.ocrc_result_turn(result), TimeSpan.FromMicroseconds(statistics->TotalUs))
        {
            ShortOfMemory = statistics->ShortOfMemory != 0,
            Unread = UnreadOf(result),
        };
    }

    private static unsafe Unread[] UnreadOf(ResultHandle result)
    {
        List<Unread> lines = [];
        for (Native.Unread* line; (line = Native.ocrc_result_unread(result, (uint)lines.Count)) != null;)
        {
            lines.Add(new(line->Box, Native.Text(line->Script), Native.Text(line->Language), (int)line->Region));
        }
        return [.. lines];
    }

    private static unsafe Word[] WordsOf(ResultHandle result, uint line, uint count)
    {
        Word[] words = count == 0 ? [] : new Word[count];
        for (uint i = 0; i < count; ++i)
        {
            Native.Span* word = Native.ocrc_result_word(result, line, i);
            var characters = new Character[word->CharacterCount];
            for (uint k = 0; k < characters.Length; ++k)
            {
                Native.Span* one = Native.ocrc_result_character(result, line, word->FirstCharacter + k);
                characters[k] = new(Native.Text(one->Text), one->Score, one->Box);
            }
            words[i] = new(Native.Text(word->Text), word->Score, word->Box, characters);
        }
        return words;
    }
}
