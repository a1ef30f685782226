using static Antmicro.Renode.Peripherals.Motewatt.Cc2420Map;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The CC2420's TXFIFO, its transmitter and its acknowledgements.
public sealed partial class Cc2420
{
    // A write to the TXFIFO. The first after a transmission replaces the frame.
    public void Enqueue(byte value)
    {
        if(wasSent)
        {
            queued = 0;
            wasSent = false;
        }
        if(queued < FifoSize)
        {
            Ram[queued++] = value;
        }
    }

    private void FlushTransmitter()
    {
        queued = 0;
        underflowed = false;
    }

    private void Transmit()
    {
        if(BodyLength < 0 || queued <= BodyLength)
        {
            mote.Warn("told the CC2420 to send before the whole frame was in its TXFIFO, so nothing was sent");
            underflowed = true;
            return;
        }
        Send(QueuedFrame(), Phy.Ieee802154);
        wasSent = true;
    }

    private byte[] QueuedFrame()
    {
        var body = Ram.AsSpan(1, BodyLength);
        return Has(Registers.MDMCTRL0, AUTOCRC) ? MacFrame.WithFcs(body) : body.ToArray();
    }

    // While a frame is still coming in, the acknowledgement waits for its end.
    private void OrderAck(bool pending)
    {
        framePending = pending;
        ackIsOrdered = air.Incoming != null;
        if(!ackIsOrdered && IsListening && lastGood != null)
        {
            Acknowledge();
        }
    }

    private void Acknowledge()
    {
        var ack = new MacFrame(lastGood).Acknowledgement(framePending);
        Send(ack, cpu.Table.FollowsMspSim ? LateAck : Phy.Ieee802154);
    }

    private void Send(byte[] frame, Phy phy)
    {
        Abandon();
        air.Phy = phy;
        air.TxDbm = LevelsDbm[Math.Max(0, Get(Registers.TXCTRL, PA_LEVEL) - LowestLevel) / LevelStep];
        isSending = true;
        air.Transmit(frame);
    }

    // The frame in the TXFIFO, without its length and the checksum that the chip adds.
    private int BodyLength => (Ram[0] & FRAME_LENGTH) - AutomaticBytes;

    private int AutomaticBytes => Has(Registers.MDMCTRL0, AUTOCRC) ? FcsBytes : 0;

    private int queued;
    private bool isSending, wasSent, underflowed, ackIsOrdered, framePending;

    private static readonly Phy LateAck = Phy.Ieee802154 with { Turnaround = Phy.Ieee802154.Turnaround + ByteTime };

    // Table 9 gives the power for these values of PA_LEVEL: 3, 7 and so on up to 31.
    private static ReadOnlySpan<int> LevelsDbm => [-25, -15, -10, -7, -5, -3, -1, 0];

    private const int LowestLevel = 3, LevelStep = 4;
}
