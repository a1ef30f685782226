using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The watchdog timer+ (SLAU144, chapter 10). It runs from reset, as on the chip.
// The 1xx family's (SLAU049, chapter 10) has no fail-safe: a sleep that stops its clock stops it too.
public sealed class Msp430Watchdog : MotePeripheral
{
    // `flags` are IE1 and IFG1.
    public Msp430Watchdog(
        Mote mote, Msp430Core cpu, Msp430Clocks clocks, Msp430InterruptFlags flags, Msp430Family family) : base(mote)
    {
        (this.cpu, this.clocks, this.flags, isPlus) = (cpu, clocks, flags, family == Msp430Family.X2xx);
        flags.AddLine(WDT_VECTOR, WDTIFG);
        mote.Resetting += ShowCauseOfReset;
        alarm = new Alarm(mote, Expire);
        cpu.Memory.Map(this, ((int)Registers.WDTCTL, 2));
        cpu.Accepted[WDT_VECTOR] = () => flags.Set(WDTIFG, false);
        clocks.Aclk.Changed += Retime;
        clocks.Smclk.Changed += Retime;
        Msp430ClockLine.Choose(ref source, clocks.Smclk);
    }

    public override void Reset() => Write((uint)Registers.WDTCTL, 2, WDTPW | WDTCNTCL);

    public override uint Read(uint offset, int size) => ReadKey | control;

    public override long SteadyUntil(uint offset, int size) => Ps.Never;

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public override void Write(uint offset, int size, uint value)
    {
        if((value & KeyMask) != WDTPW)
        {
            Reboot("it wrote WDTCTL without the password");
            return;
        }
        var now = Mote.Now;
        counted = (value & WDTCNTCL) != 0 ? 0 : counted + (IsHeld ? 0 : source.EdgeAt(now) - startEdge);
        control = value & ~KeyMask & ~WDTCNTCL;
        cpu.Show(offset & ~1u, ReadKey | control);
        Msp430ClockLine.Choose(ref source, (control & WDTSSEL) != 0 ? clocks.Aclk : clocks.Smclk);
        startEdge = IsHeld ? 0 : source.EdgeAt(now);
        clocks.KeepRunning(isPlus && (control & (WDTHOLD | WDTTMSEL)) == 0 ? source : null);
        // A later expiry leaves the alarm where it is: firmware clears the count far more often than it runs out.
        if(Expiry < alarm.Time)
        {
            Schedule();
        }
    }

    private void Reboot(string cause)
    {
        causedReset = true;
        Mote.Reboot(cause);
    }

    // After the flags' own reset. A crystal counts as faulty until the firmware clears OFIFG.
    private void ShowCauseOfReset()
    {
        flags.Set(OFIFG | (causedReset ? WDTIFG : isPlus ? PORIFG : 0), true);
        causedReset = false;
    }

    private void Retime(Msp430ClockLine line)
    {
        if(line == source)
        {
            Schedule();
        }
    }

    private void Schedule()
    {
        if(!IsHeld)
        {
            alarm.At(Expiry);
        }
    }

    private void Expire()
    {
        if(Expiry > Mote.Now)
        {
            Schedule();
        }
        else if((control & WDTTMSEL) == 0)
        {
            Reboot("the watchdog ran out");
        }
        else
        {
            flags.Set(WDTIFG, true);
            counted = 0;
            startEdge = source.EdgeAt(Mote.Now);
            Schedule();
        }
    }

    private long Expiry
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            var interval = (control & WDTIS) switch { 0 => 32768, 1 => 8192, 2 => 512, _ => 64 };
            return IsHeld ? Ps.Never : source.TimeOf(startEdge + interval - (counted & interval - 1));
        }
    }

    private bool IsHeld => (control & WDTHOLD) != 0;

    private readonly Msp430Core cpu;
    private readonly Msp430Clocks clocks;
    private readonly Msp430InterruptFlags flags;
    private readonly Alarm alarm;
    private readonly bool isPlus;
    private Msp430ClockLine source;
    private uint control = WDTHOLD;
    private long counted, startEdge;
    private bool causedReset;

    // WDTCTL. Its high byte is written as WDTPW, and reads as ReadKey.
    private const uint KeyMask = 0xFF00, WDTPW = 0x5A00, ReadKey = 0x6900;
    private const uint WDTHOLD = 0x80, WDTTMSEL = 0x10, WDTCNTCL = 0x08, WDTSSEL = 0x04, WDTIS = 0x03;

    // IFG1
    private const uint PORIFG = 0x04, OFIFG = 0x02, WDTIFG = 0x01;
    private const int WDT_VECTOR = 26;

    private enum Registers
    {
        WDTCTL = 0x120,
    }
}
