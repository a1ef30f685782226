using System.Text.Json;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A setting that keeps a chip out of its deepest sleep.
public sealed class SleepBlocker
{
    // A chip calls this whenever the setting may have changed. It gives its Bit if it blocks.
    public ulong If(bool blocks)
    {
        if(blocks && !this.blocks)
        {
            setAt = CodePlace.Now(mote);
        }
        this.blocks = blocks;
        return blocks ? Bit : 0;
    }

    public ulong Bit { get; }

    public enum Kinds
    {
        // The firmware chose a lighter sleep. Its place is the instruction that sleeps.
        NotAsked,

        // The chip would refuse the deepest sleep. Its place is the last write that made it so.
        Refused,
    }

    internal SleepBlocker(Mote mote, int index, Kinds kind, string register, string bits, string text) =>
        (this.mote, Bit, this.kind, this.register, this.bits, this.text) =
            (mote, 1ul << index, kind, register, bits, text);

    // To be asked as the core falls asleep.
    internal CodePlace? Place => kind == Kinds.NotAsked ? CodePlace.Now(mote) : setAt;

    // As `Blocker` in src/motewatt/values/waste.py.
    internal void Write(Utf8JsonWriter json, CodePlace? place)
    {
        json.WriteStartObject();
        json.WriteString("kind", kind == Kinds.NotAsked ? "not asked" : "refused");
        json.WriteString("register_name", register);
        json.WriteString("bits", bits);
        json.WriteString("text", text);
        place?.Write(json, "place", mote);
        json.WriteEndObject();
    }

    private readonly Mote mote;
    private readonly Kinds kind;
    private readonly string register, bits, text;
    private CodePlace? setAt;
    private bool blocks;
}
