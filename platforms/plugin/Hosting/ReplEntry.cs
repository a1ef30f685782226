using System.Text.RegularExpressions;

namespace Antmicro.Renode.Peripherals.Motes.Hosting;

// An entry of a .repl file that is laid out exactly as the boards' own are. Renode's grammar reads every layout,
// but .NET takes a fifth of a second to compile it in each process.
internal sealed class ReplEntry(Match match)
{
    // Null if the text holds anything else.
    public static ReplEntry[] ReadAll(string text)
    {
        var rest = Ignored.Replace(text.Replace("\r\n", "\n") + '\n', "");
        var entries = Entry.Matches(rest);
        return entries is [.., var last] && last.Index + last.Length == rest.Length
            ? [.. entries.Select(entry => new ReplEntry(entry))]
            : null;
    }

    public string Name => match.Groups["name"].Value;

    public string Type => match.Groups["type"].Value;

    // For each place on the system bus: no number, or its address, and then its size and its offset if it has them.
    public IEnumerable<string[]> Places => WordsOf("place", Number);

    // A name, and a number, a flag or another entry's name.
    public IEnumerable<string[]> Arguments => WordsOf("argument", @"\w+");

    // The name of its output, that of the receiver, and the number of the input.
    public IEnumerable<string[]> Interrupts => WordsOf("interrupt", @"\w+");

    private IEnumerable<string[]> WordsOf(string group, string word) => match.Groups[group].Captures
        .Select(capture => Regex.Matches(capture.Value, word).Select(found => found.Value).ToArray());

    // Renode refuses these as names.
    private const string Reserved = "using|prefixed|local|as|new|none|empty|init|reset|machine|sysbus";

    private const string Word = $@"(?!({Reserved})\b)[A-Za-z][A-Za-z0-9]*", Number = "(0x[0-9A-Fa-f]+|[0-9]+)";

    private const string Place = $@"(?<place>sysbus( {Number}| <{Number}, \+{Number}>"
        + $@"| new Bus\.BusRangeRegistration {{ address: {Number}; size: {Number}; offset: {Number} }})?)";

    // Empty lines and comments. Renode takes three quotation marks to begin a text even there.
    private static readonly Regex Ignored = new("^(//(?!.*''').*)?\n", RegexOptions.Multiline);

    private static readonly Regex Entry = new(
        $@"\G(?!(true|false):)(?<name>{Word}): (?<type>{Word}(\.{Word})*) @ "
        + $@"({Place}|{{\n( {{8}}{Place};\n)* {{8}}{Place}\n {{4}}}})\n"
        + $@"( {{4}}((?<argument>{Word}: ({Number}|{Word}))|(?<interrupt>{Word} -> {Word}@[0-9]+))\n)*",
        RegexOptions.ExplicitCapture);
}
