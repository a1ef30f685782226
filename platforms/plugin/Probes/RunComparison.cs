namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Walks two runs of one program side by side, and reports each instruction at which they differ.
// Where their paths part, it goes on from the first place that every path from there must pass, so that one leak
// does not make all that follows look different.
public sealed class RunComparison(List<RunStep> first, List<RunStep> second, Action<string, RunStep> report)
{
    public void Run()
    {
        for(int i = 0, j = 0; i < first.Count || j < second.Count;)
        {
            if(PlaceAt(first, i) == PlaceAt(second, j))
            {
                Compare(first[i++], second[j++]);
                continue;
            }
            var branch = first[i - 1];
            var join = Join(branch.Place, i);
            report(Branches, branch);
            if(SkipTo(join, first, ref i) != SkipTo(join, second, ref j))
            {
                report(Cycles, branch);
            }
        }
    }

    private void Compare(RunStep one, RunStep other)
    {
        if(one.Cycles == null || other.Cycles == null)
        {
            return;
        }
        if(one.Addresses != other.Addresses)
        {
            report(Addresses, one);
        }
        if(one.Cycles != other.Cycles)
        {
            report(Cycles, one);
        }
    }

    // Returns the cycles on the way.
    private static long SkipTo(ulong place, List<RunStep> run, ref int index)
    {
        var cycles = 0L;
        for(; PlaceAt(run, index) != place; index++)
        {
            cycles += run[index].Cycles ?? 0;
        }
        return cycles;
    }

    // The branch's immediate post-dominator, in the graph of the two runs. The first run passes it after `from`.
    private ulong Join(ulong branch, int from)
    {
        if(!joins.TryGetValue(branch, out var join))
        {
            successors ??= new[] { first, second }
                .SelectMany(run => run.Select((step, i) => (From: step.Place, To: PlaceAt(run, i + 1))))
                .Distinct().ToLookup(edge => edge.From, edge => edge.To);
            var ahead = first.Skip(from).Select(step => step.Place).Distinct();
            joins[branch] = join = ahead.FirstOrDefault(place => place != branch && !EndsWithout(branch, place), End);
        }
        return join;
    }

    private bool EndsWithout(ulong start, ulong avoided)
    {
        HashSet<ulong> seen = [start, avoided];
        Stack<ulong> open = new([start]);
        while(!seen.Contains(End) && open.TryPop(out var place))
        {
            foreach(var next in successors[place].Where(seen.Add))
            {
                open.Push(next);
            }
        }
        return seen.Contains(End);
    }

    private static ulong PlaceAt(List<RunStep> run, int index) => index < run.Count ? run[index].Place : End;

    private readonly Dictionary<ulong, ulong> joins = [];
    private ILookup<ulong, ulong> successors;

    private const ulong End = ulong.MaxValue;
    private const string Cycles = "cycles", Branches = "branches", Addresses = "addresses";
}
