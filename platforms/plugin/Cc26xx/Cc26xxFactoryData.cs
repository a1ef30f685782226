using System.Buffers.Binary;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// FCFG1 (TI's hw_fcfg1.h), with the words by which TI's code tells the chips apart. Every trim is zero.
public class Cc26xxFactoryData : MoteMemory
{
    public Cc26xxFactoryData(uint deviceId, uint userId) : base(0x400)
    {
        Put(Registers.ICEPICK_DEVICE_ID, deviceId);
        Put(Registers.USER_ID, userId);
        Put(Registers.FCFG1_REVISION, Revision);
        Put(Registers.IOCONF, PinsOfLargestPackage);
    }

    private void Put(Registers register, uint value) =>
        BinaryPrimitives.WriteUInt32LittleEndian(Bytes.AsSpan((int)register), value);

    // The revision is the reset value in the manual (SWCU117).
    private const uint Revision = 0x25, PinsOfLargestPackage = 31;

    private enum Registers
    {
        USER_ID = 0x294,
        ICEPICK_DEVICE_ID = 0x318,
        FCFG1_REVISION = 0x31C,
        IOCONF = 0x344,
    }
}
