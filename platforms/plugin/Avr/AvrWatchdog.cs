namespace Antmicro.Renode.Peripherals.Motewatt;

// The watchdog, which runs in every sleep mode. It takes any write, without the chip's timed sequence.
public sealed class AvrWatchdog
{
    // `shortest` is the timeout with WDP at 0. A `vector` of 0 means that it can only reset.
    public AvrWatchdog(Mote mote, AvrCore cpu, int wdtcsr, long shortest, int vector = 0)
    {
        this.mote = mote;
        this.shortest = shortest;
        timeout = new Alarm(mote, Expire);
        if(vector != 0)
        {
            wdif = new AvrInterrupt(cpu, vector, (wdtcsr, WDIF), (wdtcsr, WDIE)) { Refresh = Arm };
        }
        control = cpu.Io.Bits(wdtcsr, WDE | WDP | (vector != 0 ? WDP3 : 0), Restart);
        cpu.WdrExecuted = Restart;
        cpu.Io.Resetting += Restart;
    }

    private void Restart()
    {
        timeout.Cancel();
        interrupted = false;
        Arm();
    }

    private void Arm()
    {
        if(!control.Has(WDE) && wdif?.Enabled != true)
        {
            timeout.Cancel();
        }
        else if(!timeout.IsSet)
        {
            timeout.After(shortest << (control.Field(WDP) | (control.Has(WDP3) ? 8 : 0)));
        }
    }

    // With both WDE and WDIE, the first timeout interrupts and the second resets.
    private void Expire()
    {
        if(control.Has(WDE) && (interrupted || wdif?.Enabled != true))
        {
            mote.Reboot("watchdog");
            return;
        }
        wdif.Raised = interrupted = true;
        Arm();
    }

    private readonly Mote mote;
    private readonly long shortest;
    private readonly Alarm timeout;
    private readonly AvrInterrupt wdif;
    private readonly AvrBits control;
    private bool interrupted;

    // WDTCSR: the numbers of the interrupt's bits, and masks for the others.
    private const int WDIF = 7, WDIE = 6;
    private const int WDP3 = 0x20, WDE = 0x08, WDP = 0x07;
}
