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

    protected readonly Mote Mote;
}
