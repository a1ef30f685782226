using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// One mote's tree of call paths. A path has a higher number than its parent, and the first two are the roots.
// A function that is called deeper than the limit loses its nearest callers, but never its own time.
internal sealed class CallPaths(int depthLimit = CallPaths.MaxDepth)
{
    // The path that leads through `parent` to the function. It is new at its first use.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public int Child(int parent, int function)
    {
        var all = CollectionsMarshal.AsSpan(All);
        for(; all[parent].Depth >= DepthLimit; parent = all[parent].Parent)
        {
            IsCut = true;
        }
        for(var child = all[parent].LastChild; child != 0; child = all[child].Sibling)
        {
            if(all[child].Function == function)
            {
                return child;
            }
        }
        var added = new Path(parent, function, all[parent].Depth + 1, all[parent].LastChild);
        all[parent].LastChild = all.Length;
        All.Add(added);
        return all.Length;
    }

    // The same paths as deep as MaxPaths allows, in the order of their depths, their parents and their addresses.
    // That does not depend on the order in which they came. `numbers` says what became of each.
    public CallPaths Arranged(out int[] numbers)
    {
        while(true)
        {
            var arranged = new CallPaths(DepthLimit) { IsCut = IsCut };
            var (found, depth) = (numbers = new int[All.Count], 0);
            numbers[Handlers] = Handlers;
            foreach(var level in Levels())
            {
                var order = level.ConvertAll(path => (long)found[All[path].Parent] << 32 | All[path].Function + 1L);
                CollectionsMarshal.AsSpan(order).Sort(CollectionsMarshal.AsSpan(level));
                level.ForEach(path => found[path] = arranged.Child(found[All[path].Parent], All[path].Function));
                depth++;
            }
            if(arranged.All.Count <= MaxPaths || DepthLimit == 1)
            {
                return arranged;
            }
            DepthLimit = Math.Max(1, Math.Min(DepthLimit, depth) - 1);
        }
    }

    // Lowers the limit if there are too many, so that a long run's memory stays flat.
    public void Bound()
    {
        if(All.Count > bounded)
        {
            Arranged(out _);
            bounded = All.Count + MaxPaths;
        }
    }

    public int DepthLimit { get; private set; } = depthLimit;

    public bool IsCut { get; private set; }

    public readonly List<Path> All = [new(-1, FunctionMap.Nameless, 0, 0), new(-1, FunctionMap.Nameless, 0, 0)];

    public const int Program = 0, Handlers = 1, MaxDepth = 64, MaxPaths = 20_000;

    // A path's children are a list, through their siblings, that ends at 0.
    public record struct Path(int Parent, int Function, int Depth, int Sibling, int LastChild = 0);

    // The paths of each depth, from 1 on.
    private List<List<int>> Levels()
    {
        var levels = new List<List<int>>();
        for(var path = Handlers + 1; path < All.Count; path++)
        {
            if(All[path].Depth > levels.Count)
            {
                levels.Add([]);
            }
            levels[All[path].Depth - 1].Add(path);
        }
        return levels;
    }

    private int bounded = MaxPaths;
}
