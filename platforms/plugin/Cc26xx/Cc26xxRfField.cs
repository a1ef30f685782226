namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// A field of a structure that firmware shares with the radio: some bits of the `Size` bytes at `Offset`.
public readonly record struct Cc26xxRfField(uint Offset, int Size, Cc26xxField Bits)
{
    public static Cc26xxRfField Byte(uint offset) => new(offset, 1, new(0, 8));

    public static Cc26xxRfField Half(uint offset) => new(offset, 2, new(0, 16));

    public static Cc26xxRfField Word(uint offset) => new(offset, 4, new(0, 32));

    public Cc26xxRfField Part(int position, int width = 1) => this with { Bits = new(position, width) };
}
