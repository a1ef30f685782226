namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// A field of a register, or of a word in a radio command.
public readonly record struct Cc26xxField(int Position, int Width = 1)
{
    public uint Of(uint word) => (word & Mask) >> Position;

    public bool IsSetIn(uint word) => (word & Mask) != 0;

    // A word in which only this field is not zero.
    public uint Holding(uint value) => value << Position & Mask;

    public uint Replace(uint word, uint value) => word & ~Mask | Holding(value);

    public uint Mask { get; } = uint.MaxValue >> 32 - Width << Position;
}
