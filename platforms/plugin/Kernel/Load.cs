using System.Text.Json;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Something that draws its own current while it is on, whatever the CPU and the radio do: a peripheral's clock,
// a power domain, an LED. A current model prices it by its name, and loads add up.
public sealed class Load
{
    // It is on until that time, and no longer.
    public void OnUntil(long time)
    {
        IsOn = true;
        (ending ??= new Alarm(mote, () => IsOn = false)).At(time);
    }

    // The firmware has touched a register of the peripheral that this load clocks.
    public void Use() => usedNs = ledger.SettledNs;

    // Its Bit if that holds.
    public ulong If(bool holds) => holds ? Bit : 0;

    public string Name { get; }

    public ulong Bit { get; }

    public bool IsOn
    {
        get => (ledger.State.Loads & Bit) != 0;
        set => ledger.SetLoads(Bit, If(value));
    }

    // Whether something calls Use.
    public bool IsWatched { get; set; }

    public const int Most = 64;

    internal Load(string name, int index, Mote mote, Ledger ledger) =>
        (Name, Bit, this.mote, this.ledger) = (name, 1ul << index, mote, ledger);

    internal void NoteOn()
    {
        if(!HasBeenOn)
        {
            (HasBeenOn, firstOn) = (true, CodePlace.Now(mote));
        }
    }

    // As `LoadRecord` in src/motewatt/values/waste.py.
    internal void Write(Utf8JsonWriter json)
    {
        json.WriteStartObject(Name);
        firstOn?.Write(json, "first_on", mote);
        json.WriteBoolean("watched", IsWatched);
        if(usedNs >= 0)
        {
            json.WriteNumber("used_ns", usedNs);
        }
        json.WriteEndObject();
    }

    internal bool HasBeenOn { get; private set; }

    private readonly Mote mote;
    private readonly Ledger ledger;
    private Alarm ending;
    private CodePlace? firstOn;
    private long usedNs = -1;
}
