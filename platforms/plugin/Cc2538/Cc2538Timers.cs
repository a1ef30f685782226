using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Ti;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// The general-purpose timers, with the CC2538's clock gates and interrupt lines.
public class Cc2538Timers : TiTimers
{
    public Cc2538Timers(Mote mote, Nvic nvic, Cc2538SysCtrl system) : base(mote, nvic, [19, 21, 23, 35])
    {
        this.system = system;
        system.TimerClocksChanged += ClocksChanged;
        system.TimerReset += Reset;
    }

    protected override double GatedHz(int timer) => system.GatedHz(Cc2538SysCtrl.Gate.Timers, timer);

    private readonly Cc2538SysCtrl system;
}
