namespace Antmicro.Renode.Peripherals.Motewatt;

// The general-purpose timers, with the CC26xx's clock gates and interrupt lines.
public sealed class Cc26xxTimers : TiTimers
{
    public Cc26xxTimers(Mote mote, Nvic nvic, Cc26xxPrcm prcm) : base(mote, nvic, [15, 17, 19, 21])
    {
        this.prcm = prcm;
        prcm.ClocksChanged += ClocksChanged;
    }

    protected override double GatedHz(int timer) => prcm.Runs(Cc26xxClock.Timer0 + timer) ? prcm.TimerHz : 0;

    private readonly Cc26xxPrcm prcm;
}
