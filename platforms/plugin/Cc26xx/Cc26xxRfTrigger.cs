namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// Where a radio operation has the byte that says when something happens, and the time that goes with it.
public readonly record struct Cc26xxRfTrigger(uint Offset, uint TimeOffset)
{
    public Cc26xxRfField Type => Cc26xxRfField.Byte(Offset).Part(0, 4);

    // A time that has passed counts as now.
    public Cc26xxRfField PastTrig => Cc26xxRfField.Byte(Offset).Part(7);

    public Cc26xxRfField Time => Cc26xxRfField.Word(TimeOffset);
}
