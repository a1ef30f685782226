using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Numbers a mote's power states in the order that they first occur.
internal sealed class StateIndex
{
    // The number of a state that follows the one numbered `from`, or -1 if it is new.
    public int Find(int from, in PowerState state)
    {
        ref var followers = ref entries[from].Followers;
        foreach(var number in followers)
        {
            if(IsSame(entries[number].State, state))
            {
                return number;
            }
        }
        if(!numbers.TryGetValue(state, out var found))
        {
            return -1;
        }
        if(followers.Length < MostFollowers)
        {
            followers = [.. followers, found];
        }
        return found;
    }

    public int Add(in PowerState state)
    {
        if(States.Count == Most)
        {
            throw new MoteFault($"went through more than {Most} combinations of power states, clocks and loads, "
                + "which is more than can be recorded. Name fewer `devices`");
        }
        if(States.Count == entries.Length)
        {
            Array.Resize(ref entries, 2 * entries.Length);
        }
        entries[States.Count] = new Entry { State = state, Followers = [], AfterMode = States.Count };
        numbers[state] = States.Count;
        States.Add(state);
        return States.Count - 1;
    }

    public ref Entry this[int number]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => ref entries[number];
    }

    public List<PowerState> States { get; } = [];

    public struct Entry
    {
        public PowerState State;
        public int[] Followers;

        // The ledger's: the time in it, and the state to which the CPU last went from it.
        public long TotalNs;
        public int AfterMode;
    }

    // Few states follow any one, and their names are nearly always the very same strings, which is quicker to see
    // than that two strings differ.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsSame(in PowerState one, in PowerState other) =>
        ReferenceEquals(one.Cpu, other.Cpu) && one.Loads == other.Loads
        && ReferenceEquals(one.Radio, other.Radio) && ReferenceEquals(one.Accelerator, other.Accelerator)
        && one.TxDbm == other.TxDbm && one.ClockHz == other.ClockHz;

    private readonly Dictionary<PowerState, int> numbers = [];
    private Entry[] entries = new Entry[8];

    private const int Most = 4096, MostFollowers = 12;
}
