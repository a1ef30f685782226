using System.Numerics;

namespace Antmicro.Renode.Peripherals.Motes.Ti;

// Reads and builds a register's value from the masks of its fields, as TI's headers give them.
internal static class TiBits
{
    public static bool Has(uint value, uint mask) => (value & mask) != 0;

    public static uint Flag(bool set, uint mask) => set ? mask : 0;

    public static uint Field(uint value, uint mask) => (value & mask) >> BitOperations.TrailingZeroCount(mask);

    public static uint InField(uint number, uint mask) => number << BitOperations.TrailingZeroCount(mask) & mask;

    // Byte 0 is the lowest.
    public static uint ByteOf(uint value, int index) => value >> 8 * index & 0xFF;

    public static uint WithByte(uint value, int index, uint replacement) =>
        value & ~(0xFFu << 8 * index) | (replacement & 0xFF) << 8 * index;
}
