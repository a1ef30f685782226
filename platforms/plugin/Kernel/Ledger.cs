using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Exact time per power state, for the measured run and for each phase.
// Times are rounded to nanoseconds before they are subtracted, so the states add up with no remainder.
public sealed partial class Ledger
{
    public void SetRadio(string mode, int txDbm = 0) => Enter(State with { Radio = mode, TxDbm = txDbm });

    // The phase of that name, new at its first use.
    public Phase Phase(string name)
    {
        var phase = Phases.Find(known => known.Name == name);
        if(phase == null)
        {
            Phases.Add(phase = new Phase(name));
        }
        return phase;
    }

    // Opens or closes a phase, now. Phases may overlap.
    public void Mark(Phase phase, bool open)
    {
        if(phase.IsOpen == open)
        {
            return;
        }
        Settle(mote.Now);
        phase.Mark(open, settledNs, mote.Core.Cycles);
        if(open)
        {
            openPhases.Add(phase);
        }
        else
        {
            openPhases.Remove(phase);
        }
    }

    public string Cpu
    {
        get => State.Cpu;
        set => SetMode(new CpuMode(value, State.Loads & modeLoads, State.ClockHz));
    }

    // What an AES engine or a coprocessor is doing.
    public string Accelerator
    {
        get => State.Accelerator;
        set => Enter(State with { Accelerator = value });
    }

    public ref readonly PowerState State => ref states[index].State;

    // Of the joint state.
    public long StateChanges { get; private set; }

    // The measured part of the run.
    public Phase Run { get; }

    public const string Active = "active", Off = "off";

    internal Ledger(Mote mote)
    {
        this.mote = mote;
        states.Add(new PowerState(Active, Off, 0, Off));
        Run = new Phase("run");
        Sleeps = new SleepLog(mote);
    }

    internal void SwitchOff()
    {
        Enter(new PowerState(Off, Off, 0, Off));
        Sleeps.Begin(0);
    }

    // Closes whatever is still open when the simulation ends.
    internal void Close(long time)
    {
        Settle(time);
        openPhases.ForEach(phase => phase.Mark(false, settledNs, mote.Core.Cycles));
        openPhases.Clear();
    }

    // The time in one of States from the start of the simulation until `time`, which is now.
    internal long TotalNs(int state, long time) =>
        states[state].TotalNs + (state == index ? Math.Max(0, time / Ps.Nanosecond - settledNs) : 0);

    internal long[] TotalsNs(long time) => [.. Enumerable.Range(0, States.Count).Select(i => TotalNs(i, time))];

    internal List<PowerState> States => states.States;

    // TotalsNs at some times, in nanoseconds.
    internal SortedDictionary<long, long[]> Marks { get; } = [];

    internal List<Phase> Phases { get; } = [];

    // The time up to which the phases have been charged.
    internal long SettledNs => settledNs;

    // Of the present state, in States.
    internal int StateNumber => index;

    internal Timeline Timeline { get; } = new();

    private void Enter(in PowerState next)
    {
        ref readonly var now = ref State;
        var isJoint = now.Cpu != next.Cpu || now.Radio != next.Radio || now.TxDbm != next.TxDbm
            || now.Accelerator != next.Accelerator;
        if(!isJoint && now.Loads == next.Loads && now.ClockHz == next.ClockHz)
        {
            return;
        }
        var found = states.Find(index, next);
        MoveTo(found < 0 ? states.Add(next) : found, isJoint);
        if(found < 0)
        {
            NoteLoads();
        }
    }

    private void MoveTo(int state, bool isJoint)
    {
        Settle(mote.Now);
        StateChanges += isJoint ? 1 : 0;
        index = state;
        mote.Core?.Profile?.FollowLedger();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Settle(long time)
    {
        // An alarm may be dated a few cycles before the end of the instruction that it interrupts.
        var ns = (long)((ulong)time / Ps.Nanosecond);
        var spent = ns - settledNs;
        if(spent <= 0)
        {
            return;
        }
        states[index].TotalNs += spent;
        foreach(var phase in CollectionsMarshal.AsSpan(openPhases))
        {
            phase.Add(index, spent);
        }
        if(Run.IsOpen)
        {
            Sleeps.Add(index, spent);
        }
        Timeline.Add(settledNs, ns, index, Run.IsOpen);
        settledNs = ns;
    }

    private readonly Mote mote;
    private readonly StateIndex states = new();
    private readonly List<Phase> openPhases = [];
    private long settledNs;
    private int index;
}
