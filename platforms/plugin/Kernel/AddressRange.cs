using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A function or a variable.
public readonly record struct AddressRange(uint Start, uint Size)
{
    // From a Monitor command: each one's start and size, as little-endian words in hex.
    public static AddressRange[] Parse(string hex) =>
        [.. MemoryMarshal.Cast<byte, AddressRange>(Hex.Bytes(hex))];

    public bool Holds(uint address) => address - Start < Size;

    public uint End => Start + Size;
}
