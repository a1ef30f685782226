namespace Antmicro.Renode.Peripherals.Motes.Avr;

// A peripheral's share of an I/O register, in place.
public sealed class AvrBits
{
    public bool Has(int mask) => (Value & mask) != 0;

    // The number in the bits that `mask` covers.
    public int Field(int mask) => (Value & mask) >> int.TrailingZeroCount(mask);

    public int Value;
}
