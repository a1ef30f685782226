using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A block of registers. Cores reach it through MoteBus, and the Monitor through Renode's own bus.
// It keeps time with Mote.Now and Alarm, since Renode's own clocks never run.
public abstract class MotePeripheral : IBytePeripheral, IWordPeripheral, IDoubleWordPeripheral
{
    // Called at power-on and at each reboot, in the order of construction, before the core's.
    public abstract void Reset();

    // `size` is 1, 2 or 4 bytes.
    public abstract uint Read(uint offset, int size);

    public abstract void Write(uint offset, int size, uint value);

    // Lets a core skip a loop that polls a register. The core asks just before it reads. The answer is a time before
    // which that read, and any number of repeats, give one value and have no more effect than the first alone.
    // The promise ends early at the mote's next alarm, at its horizon, at any write to a register, and at any read
    // that has no promise. So a register that only those can change answers Ps.Never. Asking changes nothing.
    public virtual long SteadyUntil(uint offset, int size) => Unsteady;

    // The same for a loop that looks at only those bits of a word.
    public virtual long BitsSteadyUntil(uint offset, uint bits) => SteadyUntil(offset, 4);

    // Lets a core skip a loop that compares a timer with a deadline, over more than one tick. The core asks just after
    // it has read. For that long, what the timer's other registers promised since must hold although this one counts.
    public virtual Counting? CountingAt(uint offset, int size) => null;

    // Lets a core skip a loop that asks a question again and again, by writing that register. The write sets the alarm
    // that this returns, and does nothing else that lasts beyond it. The alarm tells MoteBus.Answer.
    public virtual Alarm AnswerTo(uint offset) => null;

    // The answer for a register whose read takes something, such as a FIFO's, or that may change at any time.
    public const long Unsteady = 0;

    byte IBytePeripheral.ReadByte(long offset) => (byte)Read((uint)offset, 1);

    void IBytePeripheral.WriteByte(long offset, byte value) => Write((uint)offset, 1, value);

    ushort IWordPeripheral.ReadWord(long offset) => (ushort)Read((uint)offset, 2);

    void IWordPeripheral.WriteWord(long offset, ushort value) => Write((uint)offset, 2, value);

    uint IDoubleWordPeripheral.ReadDoubleWord(long offset) => Read((uint)offset, 4);

    void IDoubleWordPeripheral.WriteDoubleWord(long offset, uint value) => Write((uint)offset, 4, value);

    protected MotePeripheral(Mote mote)
    {
        Mote = mote;
        mote.Resetting += Reset;
    }

    // What is not modelled reads as zero, but never silently.
    protected uint Unmodelled(uint offset)
    {
        Mote.Missing($"used register 0x{offset:X} of {GetType().Name}, which is not modelled");
        return 0;
    }

    // Returns the value of the word that is being read, with the promise of MoteBus.HeldUntil.
    protected uint Held(uint value, long until = Ps.Never)
    {
        Mote.Bus.HeldUntil = until;
        return value;
    }

    // For SteadyUntil: a time at which something changes, or Ps.Never if that has come.
    protected long IfAhead(long time) => time > Mote.Now ? time : Ps.Never;

    protected readonly Mote Mote;
}
