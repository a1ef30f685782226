using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Cc2538.Cc2538RadioRegisters;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// Until when the registers that drivers poll keep their values.
public partial class Cc2538Radio
{
    // With the threshold as at reset, what FSMSTAT1 shows depends on which register was read before it.
    public override long SteadyUntil(uint offset, int size) => (Registers)offset switch
    {
        _ when level.HasResetThreshold => Unsteady,
        Registers.FSMSTAT1 or Registers.RSSI => Math.Min(NextStep, air.SteadyUntil()),
        Registers.FSMSTAT0 or Registers.RSSISTAT or Registers.RXFIFOCNT or Registers.TXFIFOCNT or Registers.RXENABLE
            or Registers.RFERRF or Registers.RFIRQF0 or Registers.RFIRQF1 => NextStep,
        var register => IsSetting(register) ? NextStep : Unsteady,
    };

    // The next change that no alarm marks: the end of a calibration, a valid RSSI, a delimiter that has been sent,
    // or a byte that has come in. Any read copies such a byte to the FIFO.
    private long NextStep
    {
        get
        {
            var (byteTime, now) = (air.Phy.ByteTime, Mote.Now);
            if(air.Outgoing is { } sent)
            {
                return Math.Min(IfAhead(sent.Start), IfAhead(sent.Start + air.Phy.SyncBytes * byteTime));
            }
            // A frame whose preamble was partly missed comes in before the RSSI is valid.
            var ready = !Listening ? Ps.Never
                : Math.Min(IfAhead(air.ListeningFrom), IfAhead(air.ListeningFrom + RssiBytes * byteTime));
            return !receiver.Receiving ? ready
                : air.Incoming is { } heard ? Math.Min(ready, now + byteTime - (now - heard.Start) % byteTime)
                : Unsteady;
        }
    }

    // The RSSI is a mean over eight symbols.
    private const int RssiBytes = 4;
}
