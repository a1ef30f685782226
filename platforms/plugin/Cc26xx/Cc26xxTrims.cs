namespace Antmicro.Renode.Peripherals.Motewatt;

// Analogue trims, flash timing and the radio's patch memory. They change nothing that is modelled, so they only
// keep what is written.
public sealed class Cc26xxTrims(Mote mote) : Cc26xxBlock(mote)
{
    public override void Reset() => words.Clear();

    protected override uint ReadRegister(uint offset) => words.GetValueOrDefault(offset);

    protected override void WriteRegister(uint offset, uint value) => words[offset] = value;

    private readonly Dictionary<uint, uint> words = [];
}
