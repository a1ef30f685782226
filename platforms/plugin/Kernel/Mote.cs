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

    public MoteCore Core { get; internal set; }

    public MoteBus Bus
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => bus ??= new MoteBus(this, machine.SystemBus);
    }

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

    internal bool HasStarted => scheduler != null;

    internal List<(int Id, double Loss)> Links { get; } = [];

    internal List<Incident> Warnings { get; } = [];

    internal void Warn(string text, uint? pc, long? time = null)
    {
        if(Warnings.Count <= MaxWarnings && warned.Add(text))
        {
            if(Warnings.Count == MaxWarnings)
            {
                text = $"gave more than {MaxWarnings} warnings; the rest are left out";
            }
            Warnings.Add(new Incident(Id, time ?? Now, pc ?? 0, text) { HasPc = pc != null });
        }
    }

    private readonly IMachine machine;
    private readonly HashSet<string> warned = [];
    private Scheduler scheduler;
    private MoteBus bus;

    private const int MaxWarnings = 50;
}
