using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// A structure that firmware shares with the radio, in the mote's memory.
public readonly record struct Cc26xxRfStruct(MoteBus Bus, uint Address)
{
    // Output structures are optional, so writing through a null pointer does nothing.
    public void Set(Cc26xxRfField field, uint value)
    {
        if(!IsNull)
        {
            var rest = field.Bits.Width < 8 * field.Size ? Bus.Read(Address + field.Offset, field.Size) : 0;
            Bus.Write(Address + field.Offset, field.Size, field.Bits.Replace(rest, value));
        }
    }

    public void Increment(Cc26xxRfField field) => Set(field, IsNull ? 0 : this[field] + 1);

    public bool Has(Cc26xxRfField flag) => this[flag] != 0;

    // What that pointer points to.
    public Cc26xxRfStruct Follow(Cc26xxRfField pointer) => this with { Address = this[pointer] };

    public byte[] Bytes(uint count) => Bus.ReadBytes(Address, (int)count);

    public uint this[Cc26xxRfField field] => field.Bits.Of(Bus.Read(Address + field.Offset, field.Size));

    public bool IsNull => Address == 0;

    public bool IsInMemory => !IsNull && Bus.Find(Address)?.Bytes != null;
}
