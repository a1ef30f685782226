using System.Numerics;
using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// Timer_A and Timer_B (SLAU144, chapters 12 and 13), without their output units and Timer_B's compare latches.
// The count and the flags are brought up to date when something looks; only an enabled interrupt sets an alarm.
public sealed class Msp430Timer : MotePeripheral
{
    // `vector` is that of channel 0, and the other flags share the one below. The last channel's input B is ACLK.
    public Msp430Timer(
        Mote mote, Msp430Core cpu, Msp430Clocks clocks, int address, int vectorRegister, int channels, int vector)
        : base(mote)
    {
        this.cpu = cpu;
        this.clocks = clocks;
        this.vectorRegister = vectorRegister;
        this.vector = vector;
        this.address = (uint)address;
        controls = new uint[channels];
        compares = new uint[channels];
        pins = new bool[channels];
        alarm = new Alarm(mote, Refresh);
        var bytes = 2 + 2 * channels;
        cpu.Memory.Map(this, (address, bytes), (address + (int)Registers.TxR, bytes), (vectorRegister, 2));
        cpu.Accepted[vector] = () => Lower(0);
        clocks.Aclk.Changed += Retime;
        clocks.Smclk.Changed += Retime;
    }

    public override void Reset()
    {
        control = position = captureStep = 0;
        Msp430ClockLine.Choose(ref source, null);
        unchangedUntil = 0;
        period = Period;
        Array.Clear(controls);
        Array.Clear(compares);
        FollowChannels();
        Refresh();
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public override uint Read(uint offset, int size)
    {
        var now = Mote.Now;
        if(now >= unchangedUntil)
        {
            CatchUp(now);
        }
        if(offset - address == (uint)Registers.TxR)
        {
            cpu.Hold(offset, Count, now, unchangedUntil);
            return Count;
        }
        var channel = ChannelAt(offset);
        return offset == vectorRegister ? TakeVector() : (Registers)(offset - address) switch
        {
            Registers.TxCTL => control,
            < Registers.TxR => controls[channel] | (Input(channel) ? CCI : 0),
            _ => compares[channel],
        };
    }

    public override long SteadyUntil(uint offset, int size)
    {
        CatchUp();
        if(offset == vectorRegister)
        {
            return Unsteady;
        }
        var ticks = (Registers)(offset - address) == Registers.TxR ? 1 : TicksTo(0);
        for(var channel = 0; channel < controls.Length; channel++)
        {
            ticks = Math.Min(ticks, TicksToMatch(channel));
        }
        return Math.Min(TimeOfTick(ticks), NextCapture);
    }

    public override void Write(uint offset, int size, uint value)
    {
        CatchUp();
        var (channel, count) = (ChannelAt(offset), Count);
        switch((Registers)(offset - address))
        {
        case var _ when offset == vectorRegister:
            TakeVector();
            break;
        case Registers.TxCTL:
            SetControl(value);
            break;
        case Registers.TxR:
            position = value;
            break;
        case < Registers.TxR:
            SetChannel(channel, value);
            break;
        default:
            compares[channel] = value;
            ShowCompare(channel);
            break;
        }
        period = Period;
        // A period that ends below the count starts again from zero.
        position = position < period || Mode == Stopped ? position : 0;
        if(Count != count || unchangedUntil == 0)
        {
            cpu.Release();
        }
        Publish();
        Changed?.Invoke();
    }

    // When the count next comes to a channel's compare value, or Ps.Never.
    public long NextMatch(int channel)
    {
        CatchUp();
        return TimeOfTick(TicksToMatch(channel));
    }

    // A channel's TxCCTLn, but for its flags, which may be out of date.
    public uint ControlOf(int channel) => controls[channel];

    public bool Interrupts(int channel) => (controls[channel] & CCIE) != 0;

    // The core or the DMA controller has taken a channel's flag.
    public void Lower(int channel)
    {
        CatchUp();
        controls[channel] &= ~CCIFG;
        Publish();
    }

    // A register has been written, or the timer's clock has changed.
    public event Action Changed;

    // Under MSPSim's timing, each capture of ACLK then lies a whole number of ticks after the one before, by the
    // clocks' rates when the channel was last written. Firmware that tunes its DCO so ends on the step that it does in
    // Cooja, and not on a neighbour.
    public bool CapturesAsMspSim { get; init; }

    // A bit for each channel whose output unit something follows.
    public uint FollowedOutputs { get; set; }

    // The level of a channel's input A. A channel that it does not have is ignored.
    public void Apply(int channel, bool level)
    {
        if(channel < 0 || channel >= pins.Length)
        {
            return;
        }
        var before = Input(channel);
        pins[channel] = level;
        if((controls[channel] & CAP) != 0)
        {
            CatchUp();
            CaptureEdge(channel, before);
            Publish();
        }
    }

    private void SetControl(uint value)
    {
        position = (value & TxCLR) != 0 ? 0 : (value & MC) == (control & MC) ? position : Count;
        control = value & ~TxCLR;
        Msp430ClockLine.Choose(ref source, Mode == Stopped ? null : (value & TxSSEL) switch
        {
            TxSSEL_ACLK => clocks.Aclk,
            TxSSEL_SMCLK => clocks.Smclk,
            _ => null,
        });
        (countedEdge, unchangedUntil) = (source?.EdgeAt(Mote.Now) ?? 0, 0);
        if(Mode != Stopped && source == null)
        {
            Mote.Warn("clocked a timer from a pin, which is not modelled. The timer stands still");
        }
    }

    private void SetChannel(int channel, uint value)
    {
        var before = Input(channel);
        controls[channel] = value & ~CCI;
        FollowChannels();
        CaptureEdge(channel, before);
        if(channel == controls.Length - 1 && CapturesAclk)
        {
            (capturedEdge, unchangedUntil) = (clocks.Aclk.EdgeAt(Mote.Now), 0);
            captureStep = CapturesAsMspSim && cpu.Table.FollowsMspSim && source != null
                ? (uint)(source.Hz / clocks.Aclk.Hz) >> Divider
                : 0;
        }
        if((value & OUTMOD) != 0 && (FollowedOutputs >> channel & 1) == 0)
        {
            Mote.Warn("used a timer's output unit, which is not modelled. The timer counts, but its pin stays still");
        }
        if((value & CLLD) != 0 && !IsTimerA)
        {
            Mote.Warn("used Timer B's compare latches, which are not modelled. A new compare value acts at once");
        }
        var usesInputB = (value & (CCIS | CAP)) == (CCIS_B | CAP) && (value & CM) != 0;
        if(usesInputB && (channel == controls.Length - 1 ? (value & CM) == CM : IsTimerA))
        {
            Mote.Warn("set a timer to capture both edges of ACLK, or input B of TA0 or TA1, which is not modelled. "
                + "Only one edge of ACLK is captured, and none of those inputs");
        }
    }

    // Keeps what follows from the channels' controls, but for their flags.
    private void FollowChannels()
    {
        var capturesAclk = (controls[^1] & (CCIS | CAP)) == (CCIS_B | CAP) && (controls[^1] & CM) != 0;
        Msp430ClockLine.Choose(ref captured, capturesAclk ? clocks.Aclk : null);
        interrupting = 0;
        for(var channel = 0; channel < controls.Length; channel++)
        {
            interrupting |= Interrupts(channel) ? 1u << channel : 0;
            ShowCompare(channel);
        }
    }

    // Any read brings a capture of ACLK up to date.
    private void ShowCompare(int channel) => cpu.Show(address + (uint)Registers.TxR + 2 + 2 * (uint)channel,
        compares[channel], isPlain: (controls[channel] & CAP) == 0 && !CapturesAclk);

    // Reading TxIV names the first enabled flag, and clears it.
    private uint TakeVector()
    {
        for(var channel = 1; channel < controls.Length; channel++)
        {
            if(IsRaised(controls[channel]))
            {
                controls[channel] &= ~CCIFG;
                Publish();
                return (uint)(2 * channel);
            }
        }
        if(!OverflowIsRaised)
        {
            return 0;
        }
        control &= ~TxIFG;
        Publish();
        return IsTimerA ? TAIV_TAIFG : TBIV_TBIFG;
    }

    private void Retime(Msp430ClockLine line)
    {
        if(line == source || (line == clocks.Aclk && CapturesAclk))
        {
            unchangedUntil = 0;
            cpu.Release();
            Refresh();
            Changed?.Invoke();
        }
    }

    private void Refresh()
    {
        CatchUp();
        Publish();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void CatchUp()
    {
        if(Mote.Now is var now && now >= unchangedUntil)
        {
            CatchUp(now);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void CatchUp(long now)
    {
        if(CapturesAclk && clocks.Aclk.EdgeAt(now) is var edge && edge > capturedEdge)
        {
            CountUntil(clocks.Aclk.Runs ? clocks.Aclk.TimeOf(edge) : now);
            var stepped = (ushort)(compares[^1] + (edge - capturedEdge) * captureStep);
            Capture(controls.Length - 1, captureStep == 0 ? Count : stepped);
            capturedEdge = edge;
        }
        CountUntil(now);
        unchangedUntil = Math.Min(TimeOfTick(1), NextCapture);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void CountUntil(long time)
    {
        var ticks = source == null ? 0 : (source.EdgeAt(time) - countedEdge) >> Divider;
        if(ticks <= 0)
        {
            return;
        }
        countedEdge += ticks << Divider;
        for(var channel = 0; channel < controls.Length; channel++)
        {
            controls[channel] |= ticks >= TicksToMatch(channel) ? CCIFG : 0;
        }
        control |= ticks >= TicksTo(0) ? TxIFG : 0;
        position = (uint)(position + ticks < period ? position + ticks : (position + ticks) % period);
    }

    // Sets the interrupt lines, and the alarm for the next flag that would raise one.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Publish()
    {
        var ticks = (control & (TxIE | TxIFG)) == TxIE ? TicksTo(0) : NoTicks;
        var shared = OverflowIsRaised;
        for(var left = interrupting; left != 0; left &= left - 1)
        {
            var channel = BitOperations.TrailingZeroCount(left);
            var isRaised = (controls[channel] & CCIFG) != 0;
            ticks = isRaised ? ticks : Math.Min(ticks, TicksToMatch(channel));
            shared |= channel > 0 && isRaised;
        }
        var time = TimeOfTick(ticks);
        if(CapturesAclk && Interrupts(controls.Length - 1))
        {
            time = Math.Min(time, NextCapture);
        }
        if(time != alarm.Time)
        {
            alarm.At(time);
        }
        cpu.Request(vector, IsRaised(controls[0]));
        cpu.Request(vector - 1, shared);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long TimeOfTick(long ticks) =>
        source == null || ticks == NoTicks ? Ps.Never : source.TimeOf(countedEdge + (ticks << Divider));

    private long NextCapture => CapturesAclk ? clocks.Aclk.TimeOf(capturedEdge + 1) : Ps.Never;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long TicksToMatch(int channel)
    {
        var compare = compares[channel];
        if((controls[channel] & CAP) != 0 || (Mode != Continuous && compare > compares[0]))
        {
            return NoTicks;
        }
        return Mode == UpDown ? Math.Min(TicksTo(compare), TicksTo(period - compare)) : TicksTo(compare);
    }

    // With a period of one, the timer stands still.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long TicksTo(uint target) =>
        period == 1 || target > period ? NoTicks : target > position ? target - position : target + period - position;

    private void CaptureEdge(int channel, bool before)
    {
        var wanted = CAP | (before ? CM_FALLING : CM_RISING);
        if((controls[channel] & wanted) == wanted && Input(channel) != before)
        {
            Capture(channel, Count);
        }
    }

    private void Capture(int channel, uint count)
    {
        compares[channel] = count;
        controls[channel] |= (controls[channel] & CCIFG) != 0 ? COV : CCIFG;
    }

    private bool Input(int channel) => (controls[channel] & CCIS) switch
    {
        CCIS_A => pins[channel],
        // Timer B has both inputs on one pin, but for its last channel.
        CCIS_B => !IsTimerA && channel < pins.Length - 1 && pins[channel],
        CCIS_VCC => true,
        _ => false,
    };

    private static int ChannelAt(uint offset) => (int)(offset % (uint)Registers.TxR) / 2 - 1;

    private static bool IsRaised(uint channelControl) => (channelControl & (CCIE | CCIFG)) == (CCIE | CCIFG);

    private bool OverflowIsRaised => (control & (TxIE | TxIFG)) == (TxIE | TxIFG);

    private bool CapturesAclk => captured != null;

    private bool IsTimerA => controls.Length == 3;

    private uint Mode => control & MC;

    private int Divider => (int)((control & ID) / ID0);

    // Timer_B's CNTL field shortens the counter to 12, 10 or 8 bits.
    private uint Period => Mode switch
    {
        Up => compares[0] + 1,
        UpDown => Math.Max(1, 2 * compares[0]),
        _ => ((control & CNTL) / CNTL0) switch { 0 => 0x10000u, 1 => 0x1000, 2 => 0x400, _ => 0x100 },
    };

    private uint Count
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Mode == UpDown && position > compares[0] ? period - position : position;
    }

    private readonly Msp430Core cpu;
    private readonly Msp430Clocks clocks;
    private readonly Alarm alarm;
    private readonly uint[] controls, compares;
    private readonly bool[] pins;
    private readonly uint address;
    private readonly int vectorRegister, vector;
    private Msp430ClockLine source, captured;

    // A bit for each channel that has CCIE set.
    private uint interrupting;

    // `position` is the place within the period, which in up/down mode goes on rising while the count falls.
    private uint control, position, period, captureStep;
    private long countedEdge, capturedEdge, unchangedUntil;

    // TxCTL
    private const uint CNTL = 0x1800, CNTL0 = 0x0800, TxSSEL = 0x0300, TxSSEL_ACLK = 0x0100, TxSSEL_SMCLK = 0x0200;
    private const uint ID = 0xC0, ID0 = 0x40, MC = 0x30, Stopped = 0x00, Up = 0x10, Continuous = 0x20, UpDown = 0x30;
    private const uint TxCLR = 0x04, TxIE = 0x02, TxIFG = 0x01;

    // TxCCTLn
    private const uint CM = 0xC000, CM_FALLING = 0x8000, CM_RISING = 0x4000;
    private const uint CCIS = 0x3000, CCIS_A = 0x0000, CCIS_B = 0x1000, CCIS_VCC = 0x3000;
    private const uint CLLD = 0x0600, CAP = 0x0100, OUTMOD = 0xE0, CCIE = 0x10, CCI = 0x08, COV = 0x02, CCIFG = 0x01;

    private const uint TAIV_TAIFG = 10, TBIV_TBIFG = 14;
    private const long NoTicks = long.MaxValue;

    // TxCCTLn follow TxCTL, and TxCCRn follow TxR.
    private enum Registers : uint
    {
        TxCTL = 0x00,
        TxR = 0x10,
    }
}
