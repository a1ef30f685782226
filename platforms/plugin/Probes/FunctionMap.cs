using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Where the functions of an image lie.
public sealed class FunctionMap
{
    // `functions` are in order of address. One with no size reaches to the next. Motes with the same functions
    // get the same map, so code that was compiled for one of them can be shared.
    public static FunctionMap Of(AddressRange[] functions)
    {
        var map = Recent.Find(known => known.functions.AsSpan().SequenceEqual(functions)) ?? new(functions);
        Recent.Remove(map);
        Recent.Add(map);
        Recent.RemoveRange(0, Math.Max(0, Recent.Count - MaxRecent));
        return map;
    }

    // Whether the profile has to hear of the instruction at `to`, when it runs straight after the one at `from`.
    public bool Crosses(uint from, uint to) =>
        !(latest.Holds(from) ? latest : latest = Locate(from).Inside).Holds(to);

    public uint StartOf(int function) => starts[function];

    internal Place Locate(uint pc)
    {
        var index = starts.AsSpan().BinarySearch(pc);
        index = index < 0 ? ~index - 1 : index;
        if(index >= 0 && pc < ends[index])
        {
            return new(pc, index, pc == starts[index], new(starts[index] + 1, ends[index] - starts[index] - 1));
        }
        var low = index < 0 ? 0 : ends[index];
        var high = index + 1 < starts.Length ? starts[index + 1] : uint.MaxValue;
        return new(pc, Nameless, false, new(low, high - low));
    }

    // In place of a function's index, for code that has no symbol.
    internal const int Nameless = -1;

    // Inside is the function but for its first instruction, or else the gap between two functions.
    internal readonly record struct Place(uint Pc, int Function, bool IsEntry, AddressRange Inside);

    private FunctionMap(AddressRange[] functions)
    {
        this.functions = functions;
        (starts, ends) = (new uint[functions.Length], new uint[functions.Length]);
        for(var i = 0; i < functions.Length; i++)
        {
            var next = i + 1 < functions.Length ? functions[i + 1].Start : uint.MaxValue;
            starts[i] = functions[i].Start;
            ends[i] = functions[i].Size == 0 ? next : Math.Min(functions[i].End, next);
        }
    }

    private readonly AddressRange[] functions;
    private readonly uint[] starts, ends;

    // A compiler asks of one instruction after another.
    private AddressRange latest;

    private static readonly List<FunctionMap> Recent = [];

    private const int MaxRecent = 8;
}
