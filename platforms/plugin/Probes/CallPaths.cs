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
        var arranged = Fitting(out var first).Sorted(out var second);
        numbers = Array.ConvertAll(first, path => second[path]);
        return arranged;
    }

    // Lowers the limit if there are too many, so that a long run's memory stays flat.
    public void Bound()
    {
        if(All.Count > bounded)
        {
            Fitting(out _);
            bounded = All.Count + MaxPaths;
        }
    }

    public int DepthLimit { get; private set; } = depthLimit;

    public bool IsCut { get; private set; }

    public readonly List<Path> All = [new(-1, FunctionMap.Nameless, 0, 0), new(-1, FunctionMap.Nameless, 0, 0)];

    public const int Program = 0, Handlers = 1, MaxDepth = 64, MaxPaths = 20_000;

    // A path's children are a list, through their siblings, that ends at 0.
    public record struct Path(int Parent, int Function, int Depth, int Sibling, int LastChild = 0);

    private CallPaths Fitting(out int[] numbers)
    {
        while(true)
        {
            var copy = Blank(out numbers);
            for(var path = Handlers + 1; path < All.Count; path++)
            {
                numbers[path] = copy.Child(numbers[All[path].Parent], All[path].Function);
            }
            if(copy.All.Count <= MaxPaths || DepthLimit == 1)
            {
                return copy;
            }
            DepthLimit--;
        }
    }

    private CallPaths Sorted(out int[] numbers)
    {
        var copy = Blank(out numbers);
        var queue = new List<int> { Program, Handlers };
        for(var next = 0; next < queue.Count; next++)
        {
            var (path, first) = (queue[next], queue.Count);
            for(var child = All[path].LastChild; child != 0; child = All[child].Sibling)
            {
                queue.Add(child);
            }
            var children = CollectionsMarshal.AsSpan(queue)[first..];
            children.Sort((one, other) => All[one].Function - All[other].Function);
            foreach(var child in children)
            {
                numbers[child] = copy.Child(numbers[path], All[child].Function);
            }
        }
        return copy;
    }

    private CallPaths Blank(out int[] numbers)
    {
        numbers = new int[All.Count];
        numbers[Handlers] = Handlers;
        return new CallPaths(DepthLimit) { IsCut = IsCut };
    }

    private int bounded = MaxPaths;
}
