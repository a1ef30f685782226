namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// The exits of a cache's blocks by their numbers, of which none is 0, and their details.
internal sealed class BlockExits
{
    public int Add(in BlockExit exit) => Append(ref All, ref count, exit);

    public int Add(in BusAccess access) => Append(ref Accesses, ref accessCount, access);

    // An instruction's guards share theirs.
    public int Add(in Situation guarded) => situations[situationCount - 1].Is(guarded)
        ? situationCount - 1
        : Append(ref situations, ref situationCount, guarded);

    public Block AddAlternative(ref BlockExit guard) => guard.Target = new Block(situations[guard.Detail])
    {
        Refund = guard.Refund, Depth = guard.Depth, KnowsCondition = guard.TestsCondition,
    };

    // An empty one for an exit of another kind.
    public ref BusAccess AccessOf(in BlockExit exit) =>
        ref Accesses[exit.Kind >= BlockExit.Kinds.Bus ? exit.Detail : 0];

    public ref readonly BlockExit Latest => ref All[count - 1];

    public BlockExit[] All = new BlockExit[FirstLength];
    public BusAccess[] Accesses = new BusAccess[FirstLength];

    private static int Append<T>(ref T[] items, ref int count, in T item)
    {
        if(count == items.Length)
        {
            Array.Resize(ref items, 2 * count);
        }
        items[count] = item;
        return count++;
    }

    private Situation[] situations = new Situation[FirstLength];
    private int count = 1, accessCount = 1, situationCount = 1;

    private const int FirstLength = 256;
}
