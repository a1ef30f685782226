using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Radio;

// What all radio chips share: turning around, air time, clear-channel assessment and collisions.
// A chip's model adds its registers, filters and acknowledgements. Turning around is booked as the
// state that it leads to, since the synthesiser already draws that current.
public sealed class Transceiver
{
    public Transceiver(Mote mote, Phy phy)
    {
        this.mote = mote;
        this.phy = phy;
        mote.Radio = this;
        syncSent = new Alarm(mote, () => SyncSent?.Invoke());
        sent = new Alarm(mote, FinishSending);
        heard = new Alarm(mote, FinishHearing) { AwaitsOthers = true };
    }

    // Neither sends nor listens. `mode` is the radio's power state, such as "off" or "idle".
    public void Rest(string mode)
    {
        Stop();
        mote.Power.SetRadio(mode);
    }

    // Hears the frames that start after the turnaround. If it listens already, it starts afresh.
    public void Listen()
    {
        Stop();
        ListeningFrom = mote.Now + phy.Turnaround;
        mote.Power.SetRadio("rx");
    }

    // Sends `data` after the turnaround. Sent must then call Listen, Rest or Transmit.
    public void Transmit(byte[] data, object signature = null, long extraPreamble = 0)
    {
        Stop();
        var start = mote.Now + phy.Turnaround;
        Outgoing = new AirFrame(mote.Id, Channel, start, start + extraPreamble + phy.AirTime(data.Length), data)
        {
            SyncEnd = start + extraPreamble + SyncTime,
            Signature = signature,
        };
        syncSent.At(Outgoing.SyncEnd);
        sent.At(Outgoing.End);
        mote.Power.SetRadio("tx", TxDbm);
        Medium.Send(mote, Outgoing, ++framesSent);
        Sending?.Invoke();
    }

    // For a chip with no frame buffer. The frame starts after the turnaround, grows with each Feed, and ends
    // with its last whole byte at the next Listen or Rest. A byte must last longer than the turnaround: then
    // no receiver, however far ahead it runs, needs a byte that has not been fed.
    public void Announce()
    {
        Stop();
        var start = mote.Now + phy.Turnaround;
        Outgoing = new AirFrame(mote.Id, Channel, start, start + phy.ByteTime, [])
        {
            SyncEnd = start + SyncTime,
            Stream = [],
        };
        mote.Power.SetRadio("tx", TxDbm);
        Medium.Send(mote, Outgoing, ++framesSent);
        Sending?.Invoke();
    }

    // The byte that has just begun. The air stays taken for one more, until the sender says otherwise.
    public void Feed(byte value)
    {
        Outgoing.Stream.Add(value);
        Outgoing.End = Outgoing.Start + (Outgoing.Stream.Count + 1) * phy.ByteTime;
    }

    // Gives up the frame that is coming in, as an address filter does, and goes on listening.
    public void Ignore()
    {
        Incoming = null;
        heard.Cancel();
    }

    // As ChannelClear, at a time that is at most 128 microseconds past.
    public bool ClearAt(long time) => !Busy(time, time + 1, null, seenAt: mote.Now);

    public Phy Phy
    {
        get => phy;
        set
        {
            phy = value;
            Medium?.Allow(value);
        }
    }

    // Null for a radio that can lock on to any frame on its channel.
    public Predicate<AirFrame> Recognises { get; set; }

    public int Channel { get; set; }

    public int TxDbm { get; set; }

    // When the receiver is, or was, ready. Ps.Never while it is off.
    public long ListeningFrom { get; private set; } = Ps.Never;

    // From the sync word to the last bit, or null.
    public AirFrame Incoming { get; private set; }

    // From the start of the turnaround to the last bit, or null.
    public AirFrame Outgoing { get; private set; }

    // No neighbour's frame is on the air now. A frame that its link loses still counts.
    public bool ChannelClear => ClearAt(mote.Now);

    // Whether another frame has overlapped the incoming one so far.
    public bool Disturbed => Busy(Onset(Incoming), mote.Now, Incoming, seenAt: mote.Now);

    // It has begun to turn around for a frame.
    public event Action Sending;

    public event Action SyncSent;

    public event Action Sent;

    public event Action<AirFrame> SyncHeard;

    // The flag is false after a collision: the chip then sees a bad checksum.
    public event Action<AirFrame, bool> Heard;

    internal void Arrive(AirFrame frame, bool lost)
    {
        var oldest = Math.Min(Incoming == null ? Ps.Never : Onset(Incoming), mote.Now - phy.AirTime(0));
        arrivals.RemoveAll(old => old.EndSeenAt(oldest) < oldest);
        arrivals.Add(frame);
        // Even a lost frame sets an alarm, which keeps the clock of a sleeping mote moving for the line above.
        var alarm = new Alarm(mote, lost ? Pass : () => Synchronise(frame)) { Rank = Alarm.RankOf(frame.Sender) };
        alarm.At(frame.SyncEnd);
    }

    internal Medium Medium { get; set; }

    private static void Pass()
    {
    }

    private void Synchronise(AirFrame frame)
    {
        var ready = ListeningFrom <= Onset(frame) + (long)(phy.SpareBytes * phy.ByteTime);
        if(ready && Incoming == null && frame.Channel == Channel && frame.EndSeenAt(mote.Now) > mote.Now
            && Recognises?.Invoke(frame) != false)
        {
            Incoming = frame;
            heard.At(frame.Stream == null ? Onset(frame) + phy.AirTime(frame.Data.Length) : Ps.Never);
            SyncHeard?.Invoke(frame);
        }
    }

    private void FinishHearing()
    {
        var frame = Incoming;
        Incoming = null;
        var intact = !frame.Cut && !Busy(Onset(frame), frame.End, frame, seenAt: Ps.Never);
        if(intact)
        {
            frame.HeardBy.Add(mote.Id);
        }
        Heard?.Invoke(frame, intact);
    }

    private void FinishSending()
    {
        Outgoing = null;
        Sent?.Invoke();
    }

    // When the frame would have started with this radio's own preamble. What comes before that does not matter.
    private long Onset(AirFrame frame) => frame.SyncEnd - SyncTime;

    private long SyncTime => phy.SyncBytes * phy.ByteTime;

    private bool Busy(long from, long to, AirFrame except, long seenAt)
    {
        foreach(var frame in arrivals)
        {
            var overlaps = Math.Max(frame.Start, from) < Math.Min(frame.EndSeenAt(seenAt), to);
            if(overlaps && frame != except && frame.Channel == Channel)
            {
                return true;
            }
        }
        return false;
    }

    private void Stop()
    {
        Ignore();
        if(Outgoing?.Stream is { } stream)
        {
            var whole = (int)(Math.Max(0, mote.Now - Outgoing.Start) / phy.ByteTime);
            Outgoing.StopEarly(Outgoing.Start + whole * phy.ByteTime, mote.Now + phy.Turnaround, cut: false);
            Outgoing.Data = [.. stream.Take(whole).Skip(phy.SyncBytes + phy.HeaderBytes)];
        }
        else
        {
            Outgoing?.StopEarly(mote.Now, mote.Now + phy.Turnaround, cut: true);
        }
        Outgoing = null;
        ListeningFrom = Ps.Never;
        syncSent.Cancel();
        sent.Cancel();
    }

    private readonly Mote mote;
    private readonly Alarm syncSent, sent, heard;
    private readonly List<AirFrame> arrivals = [];
    private Phy phy;
    private long framesSent;
}
