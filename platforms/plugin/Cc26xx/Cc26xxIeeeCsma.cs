using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxIeeeLayouts;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// One CMD_IEEE_CSMA: the CSMA-CA algorithm of IEEE 802.15.4-2006, 7.5.1.4. Its back-offs follow from the run's seed.
public sealed class Cc26xxIeeeCsma(Cc26xxRadio radio, Cc26xxIeeeCca cca, Cc26xxRfChain chain)
{
    public void Start()
    {
        if(operation.Has(Csma.rxOffMode))
        {
            radio.Mote.Warn("asked for its receiver to be off during CSMA back-offs, which is not modelled. "
                + "It stays on, so the result overstates the time spent listening");
        }
        var periods = operation[Csma.remainingPeriods];
        operation.Set(Csma.remainingPeriods, 0);
        BackOff(periods != 0 ? periods : RandomPeriods());
    }

    private void BackOff(uint periods)
    {
        window = Math.Max(1, operation[Csma.initCW]);
        AssessAt(radio.Mote.Now + periods * BackoffPeriod);
    }

    private void AssessAt(long time)
    {
        if(time < end)
        {
            chain.At(time, Assess);
            return;
        }
        chain.At(end, () =>
        {
            operation.Set(Csma.remainingPeriods, (uint)((time - end + BackoffPeriod - 1) / BackoffPeriod));
            chain.Finish(Cc26xxIeeeMode.DoneTimeout, false);
        });
    }

    private void Assess()
    {
        var (state, now) = (cca.State, radio.Mote.Now);
        operation.Set(Csma.lastRssi, radio.Rssi);
        operation.Set(Csma.lastTimeStamp, radio.Timer.CountAt(now));
        if(state == Cc26xxIeeeCca.Invalid)
        {
            AssessAt(now + (operation.Has(Csma.bSlotted) ? BackoffPeriod : Symbol));
        }
        else if(state == Cc26xxIeeeCca.Busy)
        {
            TryAgain();
        }
        else if(--window > 0)
        {
            AssessAt(now + BackoffPeriod);
        }
        else
        {
            chain.Finish(Cc26xxIeeeMode.DoneOk, true);
        }
    }

    private void TryAgain()
    {
        var backoffs = operation[Csma.NB] + 1;
        operation.Set(Csma.NB, backoffs);
        operation.Set(Csma.BE, Math.Min(operation[Csma.BE] + 1, operation[Csma.macMaxBE]));
        if(backoffs > operation[Csma.macMaxCSMABackoffs] || backoffs > byte.MaxValue)
        {
            chain.Finish(Cc26xxIeeeMode.DoneBusy, false);
        }
        else
        {
            BackOff(RandomPeriods());
        }
    }

    private uint RandomPeriods() => (uint)radio.Mote.Random.Next(1 << (int)Math.Min(operation[Csma.BE], MaxExponent));

    private readonly Cc26xxRfStruct operation = chain.Operation;
    private readonly long end = chain.EndTime(Csma.endTrigger);
    private uint window;

    private const long Symbol = 16 * Ps.Microsecond, BackoffPeriod = 20 * Symbol;
    private const uint MaxExponent = 8;
}
