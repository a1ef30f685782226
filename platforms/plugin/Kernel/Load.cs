namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Something that draws its own current while it is on, whatever the CPU and the radio do: a peripheral's clock,
// a power domain, an LED. Loads add up, so they are timed one by one and are no part of the joint state.
public sealed class Load
{
    public string Name { get; }

    public bool IsOn
    {
        get => isOn;
        set
        {
            if(value != isOn)
            {
                var ns = ledger.NowNs;
                (onNs, sinceNs, isOn) = (TotalNs(ns), Math.Max(sinceNs, ns), value);
            }
        }
    }

    internal Load(string name, Ledger ledger) => (Name, this.ledger) = (name, ledger);

    // How long it has been on in all, up to that time.
    internal long TotalNs(long ns) => onNs + (isOn ? Math.Max(0, ns - sinceNs) : 0);

    private readonly Ledger ledger;
    private long onNs, sinceNs;
    private bool isOn;
}
