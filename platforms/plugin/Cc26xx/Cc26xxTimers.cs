using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Ti;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The general-purpose timers, with the CC26xx's clock gates and interrupt lines.
public class Cc26xxTimers : TiTimers
{
    public Cc26xxTimers(Mote mote, Nvic nvic, Cc26xxPrcm prcm) : base(mote, nvic, [15, 17, 19, 21])
    {
        this.prcm = prcm;
        prcm.ClocksChanged += ClocksChanged;
    }

    protected override double GatedHz(int timer) => prcm.Runs(Cc26xxClock.Timer0 + timer) ? prcm.TimerHz : 0;

    private readonly Cc26xxPrcm prcm;
}
