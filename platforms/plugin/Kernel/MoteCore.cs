using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Probes;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A processor that the scheduler's thread steps. It counts cycles; this class turns them into time.
public abstract class MoteCore : IPeripheral
{
    // Puts the core at its reset vector. Firmware is in memory by then.
    public abstract void Reset();

    public abstract uint GetRegister(int index);

    public abstract InstructionClass Classify(uint address);

    // Whether a peripheral answers at that address. The core's own registers do not count.
    public abstract bool IsRegister(uint address);

    // For messages.
    public virtual string NameRegister(uint address) => $"the register at 0x{address:X}";

    public void Attach(IProbe probe) => SetProbes([.. Probes, probe]);

    public void Detach(IProbe probe) => SetProbes([.. Probes.Where(other => other != probe)]);

    // Lets a sleeping core run again, from now. Whoever calls it also sets Mote.Power.Cpu.
    public void Wake()
    {
        if(Asleep)
        {
            Asleep = false;
            Rebase(clock.From(Math.Max(Mote.Now, Now)));
            Mote.Reschedule();
        }
    }

    // Holds the bus, as a slow register does. The cycles count as active ones.
    public void Stall(long duration) => Cycles += (long)Math.Ceiling(duration * clock.Hz / Ps.Second);

    // The address of the instruction that is running, or of the next one.
    public abstract uint Pc { get; }

    public abstract uint Sp { get; }

    // The address of the lowest byte that is on the stack.
    public virtual uint StackLow => Sp;

    public abstract int RegisterCount { get; }

    // It is known once the core has been reset.
    public AddressRange Ram { get; private set; }

    // A byte for each of RAM. Where it is not 0, the core asks Guard before it writes.
    public byte[] Locked { get; private set; }

    public IWriteGuard Guard { get; set; }

    public StackWatch Stack { get; }

    public IProbe[] Probes { get; private set; } = [];

    public double Hz
    {
        get => clock.Hz;
        set
        {
            Profile?.CatchUp();
            Rebase(new Clock(value, Now));
            Yield();
        }
    }

    public bool Asleep { get; private set; } = true;

    public long Now => TimeOf(Cycles);

    // When the core will have counted that many cycles, if it neither sleeps nor changes its clock.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long TimeOf(long cycles) => clock.TimeOf(cycles - cyclesAtOrigin);

    // The first count of cycles at which Now is `time` or later. That must be a time that can come, and not Never.
    public long CycleAt(long time) => cyclesAtOrigin + clock.EdgeAt(time - 1) + 1;

    // Active cycles since power-on. It must be up to date whenever the core calls out of itself.
    public long Cycles;

    // The core calls Stack.Moved when StackLow goes below `floor`. It may be late to see it above `ceiling`.
    protected internal abstract void SetStackWindow(uint floor, uint ceiling);

    internal void RunUntil(long time)
    {
        while(Cycles >= callCycle)
        {
            callCycle = long.MaxValue;
            call();
        }
        StopAt = Math.Min(CycleAt(time), callCycle);
        Execute();
    }

    // Moves the end of Execute, unless it was to come for another reason than the time `from`.
    internal bool TryGoOn(long from, long to)
    {
        var goesOn = StopAt == CycleAt(from) && Cycles < callCycle;
        StopAt = goesOn ? Math.Min(CycleAt(to), callCycle) : StopAt;
        return goesOn;
    }

    // Calls `action` between two instructions, once the core has counted that many cycles. It replaces any other.
    internal void CallAt(long cycle, Action action)
    {
        (callCycle, call) = (cycle, action);
        Yield();
    }

    internal ref readonly Clock Clock => ref clock;

    // Null unless there is one. The core itself tells it of crossings, so it does not count as a Probe.
    internal FunctionProfile Profile { get; private set; }

    // The profile's, for compiled code. With no profile its address is null.
    internal ref ProfileCursor Cursor =>
        ref Profile == null ? ref Unsafe.NullRef<ProfileCursor>() : ref Profile.Cursor;

    // Forgets whatever it was doing or waiting for. Only a reset can follow.
    protected internal virtual void SwitchOff() => Sleep();

    // Something is now to happen at `time`, which is sooner than Execute was to return.
    protected internal virtual void StopBy(long time) => Yield();

    // Makes Execute return after the current instruction.
    internal void Yield() => StopAt = long.MinValue;

    protected MoteCore(Mote mote, double hz)
    {
        Mote = mote;
        clock = new Clock(hz);
        mote.Core = this;
        Stack = new StackWatch(mote, this);
    }

    protected void SetRam(uint start, uint size)
    {
        Ram = new AddressRange(start, size);
        Locked ??= new byte[size];
    }

    // Runs instructions while Cycles < StopAt. Any call out of the core may lower StopAt.
    protected abstract void Execute();

    // Stops the core until Wake. Whoever calls it also sets Mote.Power.Cpu.
    protected void Sleep()
    {
        Asleep = true;
        Yield();
    }

    protected readonly Mote Mote;
    protected long StopAt;

    // Null unless something watches every instruction.
    protected IProbe Probe;

    private void SetProbes(IProbe[] probes)
    {
        (Probes, Profile) = (probes, null);
        var others = new List<IProbe>();
        foreach(var probe in probes)
        {
            if(probe is FunctionProfile profile)
            {
                Profile = profile;
            }
            else
            {
                others.Add(probe);
            }
        }
        Probe = others.Count > 1 ? new ProbeGroup([.. others]) : others.Count == 1 ? others[0] : null;
        Yield();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Rebase(in Clock next)
    {
        var (gap, isRetuned) = (next.Origin - Now, next.Period != clock.Period);
        (clock, cyclesAtOrigin) = (next, Cycles);
        Profile?.Retime(gap, isRetuned);
    }

    private Clock clock;
    private long cyclesAtOrigin, callCycle = long.MaxValue;
    private Action call;
}
