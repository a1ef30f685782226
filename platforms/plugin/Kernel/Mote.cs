using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Motewatt;

// One node: a core, its peripherals' alarms, and everything that is recorded about it.
public sealed class Mote : IPeripheral
{
    // The board's four marker pins are bits markerPin to markerPin + 3 of markerPort.
    public Mote(IMachine machine, int markerPort, int markerPin)
    {
        this.machine = machine;
        Power = new Ledger(this);
        Serial = new SerialLog(this);
        Pins = new Pins(this, markerPort, markerPin);
    }

    // Renode's reset is not the chip's: the scheduler powers a mote on.
    public void Reset()
    {
    }

    // Monitor: writes bytes, given in hex, into memory before the mote starts.
    public void Load(uint address, string hex) => Bus.WriteBytes(address, Convert.FromHexString(hex));

    // Monitor: the node with that id hears this one, and misses that share of its frames.
    public void Reaches(int id, double loss) => Links.Add((id, loss));

    // Something that happens once.
    public void At(long time, Action action) => new Alarm(this, action).At(time);

    // Something that the user should know but that need not end the run. It continues "node 3 ...".
    public void Warn(string text) => Warn(text, Core.Pc);

    // A warning that the firmware has asked for hardware that is not there, or is not modelled.
    public void Missing(string text)
    {
        Warn(text);
        Asked?.Invoke(text);
    }

    // A reset from within, such as the watchdog's. Memory keeps its contents.
    public void Reboot(string cause)
    {
        CountRestart(cause, Core.Pc);
        At(Now, PowerOn);
    }

    // A crystal on this board, off its nominal frequency by DriftPpm, with edge 0 at power-on.
    public Clock Crystal(double nominalHz) => new(nominalHz * (1 + DriftPpm / 1e6), PowerOnNs * Ps.Nanosecond);

    public int Id { get; set; } = 1;

    public double DriftPpm { get; set; }

    public long PowerOnNs { get; set; }

    public long Now => executing ? Core.Now : now;

    public MoteCore Core { get; internal set; }

    public MoteBus Bus => bus ??= new MoteBus(this, machine.SystemBus);

    public Ledger Power { get; }

    public SerialLog Serial { get; }

    public Pins Pins { get; }

    // Null on a board with no radio.
    public Transceiver Radio { get; internal set; }

    // For noise sources. It follows from the run's seed and the node's id.
    public Random Random { get; private set; }

    // How deep a bench's stack went. Null unless a BenchWatch measures it.
    public long? StackBytes { get; set; }

    public event Action Resetting;

    // With the text given to Missing.
    public event Action<string> Asked;

    // The instruction at `from` has led to the first one of the program, with no reset. Unless that is only a loop
    // in the first function, the program starts again.
    internal void Reenter(uint from, uint entry, bool isPlainJump)
    {
        if(isPlainJump && (ownLoops.Contains(from) || FunctionAt(from) == FunctionAt(entry)))
        {
            ownLoops.Add(from);
            return;
        }
        CountRestart($"it jumped to the start of its program, at 0x{entry:X}", from);
    }

    internal void Start(Scheduler scheduler, int seed)
    {
        this.scheduler = scheduler;
        Random = new Random((int)Dice.Hash(seed, Id, 0, 0));
        now = PowerOnNs * Ps.Nanosecond;
        At(now, PowerOn);
    }

    // Runs the core and the alarms in order of time, until the next of either is at Horizon or later.
    internal void Run()
    {
        while(true)
        {
            var alarm = alarms?.Time ?? Ps.Never;
            var until = Math.Min(alarm, Horizon);
            if(!Core.Asleep && Core.Now < until)
            {
                executing = true;
                runningUntil = until;
                Core.RunUntil(until);
                executing = false;
                now = Core.Now;
            }
            else if(alarm < Horizon)
            {
                var due = alarms;
                due.Cancel();
                now = alarm;
                due.Action();
            }
            else
            {
                return;
            }
        }
    }

    internal void LowerHorizon(long time)
    {
        Horizon = Math.Min(Horizon, time);
        YieldBefore(time);
    }

    internal void Enqueue(Alarm alarm)
    {
        ref var link = ref alarms;
        while(link != null && link.Time <= alarm.Time)
        {
            link = ref link.Next;
        }
        (alarm.Next, link) = (link, alarm);
        YieldBefore(alarm.Time);
        Reschedule();
    }

    internal void Dequeue(Alarm alarm)
    {
        ref var link = ref alarms;
        while(link != alarm)
        {
            link = ref link.Next;
        }
        link = alarm.Next;
    }

    internal void Reschedule() => scheduler?.Reschedule(this);

    internal void Finish() => scheduler.Finish(this);

    // The earliest time at which this mote may do anything.
    internal long NextEvent => Math.Min(alarms?.Time ?? Ps.Never, Core.Asleep ? Ps.Never : Core.Now);

    internal long Horizon { get; set; }

    internal int QueueIndex { get; set; }

    internal List<(int Id, double Loss)> Links { get; } = [];

    internal List<Incident> Warnings { get; } = [];

    private void PowerOn()
    {
        Power.Cpu = Ledger.Active;
        Resetting?.Invoke();
        Core.Reset();
        Core.Stack.Restart();
        Core.Wake();
    }

    private void Warn(string text, uint pc)
    {
        if(Warnings.Count <= MaxWarnings && warned.Add(text))
        {
            text = Warnings.Count < MaxWarnings ? text : $"gave more than {MaxWarnings} warnings; the rest are left out";
            Warnings.Add(new Incident(Id, Now, pc, text));
        }
    }

    private void CountRestart(string cause, uint pc)
    {
        if(++reboots > MaxReboots)
        {
            throw new MoteFault($"is in a reset loop ({cause})") { Pc = pc };
        }
        Warn($"rebooted ({cause})", pc);
    }

    private ulong? FunctionAt(uint address) =>
        machine.SystemBus.TryFindSymbolAt(address, out _, out var symbol) ? symbol.Start.RawValue : null;

    private void YieldBefore(long time)
    {
        if(executing && time < runningUntil)
        {
            Core.Yield();
        }
    }

    private readonly IMachine machine;
    private readonly HashSet<string> warned = [];
    private readonly HashSet<uint> ownLoops = [];
    private Scheduler scheduler;
    private MoteBus bus;
    private Alarm alarms;
    private long now, runningUntil;
    private bool executing;
    private int reboots;

    private const int MaxWarnings = 50, MaxReboots = 3;
}

// A warning or a fault, with where and when. A grave warning puts the whole result in doubt.
public sealed record Incident(int Node, long Time, uint Pc, string Text, uint? Address = null, bool Grave = false);
