namespace Antmicro.Renode.Peripherals.Motes.Arm;

// A chip's power controller, as its Cortex-M3 sees it. It sets Mote.Power.Cpu in both directions.
public interface ISleepControl
{
    // The core has just stopped, at a WFI, a WFE or the end of a handler. `deep` is SCR.SLEEPDEEP.
    void EnterSleep(bool deep);

    // Something should wake the core; this comes once for each sleep.
    // Call `resume` after the chip's wake-up time: at once, or from an alarm.
    void RequestWake(Action resume);
}
