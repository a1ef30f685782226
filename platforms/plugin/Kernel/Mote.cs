using System.Runtime.CompilerServices;
using Antmicro.Renode.Core;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals.Motes.Radio;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// One node: a core, its peripherals' alarms, and everything that is recorded about it.
public partial class Mote : IPeripheral
{
    // The board's four marker pins are bits markerPin to markerPin + 3 of markerPort.
    public Mote(IMachine machine, int markerPort, int markerPin)
    {
        this.machine = machine;
        machine.PeripheralsChanged += Admit;
        Power = new Ledger(this);
        Serial = new SerialLog(this);
        Pins = new Pins(this, markerPort, markerPin);
    }

    // Renode's reset is not the chip's: the scheduler powers a mote on.
    public void Reset()
    {
    }

    // Monitor: writes bytes, given in hex, into memory before the mote starts.
    public void Load(uint address, string hex) => Bus.WriteBytes(address, Hex.Bytes(hex));

    // Monitor: the node with that id hears this one, and misses that share of its frames.
    public void Reaches(int id, double loss) => Links.Add((id, loss));

    // Something that a chip does once.
    public void At(long time, Action action) => new Alarm(this, action).At(time);

    // Something that is done to the mote, whether or not it has power by then.
    public void FromOutside(long time, Action action)
    {
        if(time < (scheduler?.Now ?? 0))
        {
            throw new RecoverableException($"{time / Ps.Nanosecond} ns is in the past.");
        }
        new Alarm(this, action) { Rank = Alarm.OutsideRank }.At(time);
    }

    // Something that the user should know but that need not end the run. It continues "node 3 ...".
    public void Warn(string text) => Warn(text, Core.Pc);

    // A warning that the firmware has asked for hardware that is not there, or is not modelled.
    public void Missing(string text)
    {
        Warn(text);
        Asked?.Invoke(text);
    }

    public int Id { get; set; } = 1;

    public double DriftPpm { get; set; }

    // Monitor: false makes the core interpret every instruction, with no compiled code and no skipped loop.
    // That changes no result. Set it before the mote starts.
    public bool FastPaths { get; set; } = true;

    public long Now
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => executing ? Core.TimeOf(Core.Cycles) : now;
    }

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

    // Null for motewatt's own firmware.
    internal Probes.SpinSampler Sampler { get; set; }

    // With the text given to Missing.
    public event Action<string> Asked;

    internal void Start(Scheduler scheduler, int seed)
    {
        this.scheduler = scheduler;
        Random = new Random((int)Dice.Hash(seed, Id, 0, 0));
        ScheduleFirstStart();
        Reschedule();
    }

    // Runs the core and the alarms in order of time, until the next of either is at Horizon or later.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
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
            else if(alarm < Horizon && (alarm <= OthersAt || !alarms.AwaitsOthers))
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
        while(link != null && (link.Time < alarm.Time || (link.Time == alarm.Time && link.Rank <= alarm.Rank)))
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

    internal bool HasStarted => scheduler != null;

    // The earliest time at which this mote may do anything.
    internal long NextEvent => Math.Min(alarms?.Time ?? Ps.Never, Core.Asleep ? Ps.Never : Core.Now);

    internal long Horizon { get; set; }

    // The earliest next event of any other mote.
    internal long OthersAt { get; set; }

    // Among the scheduler's motes.
    internal int Index { get; set; }

    internal List<(int Id, double Loss)> Links { get; } = [];

    internal List<Incident> Warnings { get; } = [];

    internal void Warn(string text, uint pc)
    {
        Core.Profile?.CatchUp();
        if(Warnings.Count <= MaxWarnings && warned.Add(text))
        {
            if(Warnings.Count == MaxWarnings)
            {
                text = $"gave more than {MaxWarnings} warnings; the rest are left out";
            }
            Warnings.Add(new Incident(Id, Now, pc, text));
        }
    }

    private void YieldBefore(long time)
    {
        if(executing && time < runningUntil)
        {
            Core.StopBy(runningUntil = time);
        }
    }

    private readonly IMachine machine;
    private readonly HashSet<string> warned = [];
    private Scheduler scheduler;
    private MoteBus bus;
    private Alarm alarms;
    private long now, runningUntil;
    private bool executing;

    private const int MaxWarnings = 50;
}
