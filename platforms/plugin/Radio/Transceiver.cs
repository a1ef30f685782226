using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Radio;

// What all radio chips share: turning around, air time, signal levels and collisions.
// A chip's model adds its registers, filters and acknowledgements. Turning around is booked as the
// state that it leads to, since the synthesiser already draws that current.
public sealed class Transceiver
{
    public Transceiver(Mote mote, Phy phy, int nominalDbm)
    {
        (NominalDbm, antenna) = (nominalDbm, new Antenna(this));
        this.mote = mote;
        this.phy = phy;
        mote.Radio = this;
        syncSent = new Alarm(mote, () => SyncSent?.Invoke());
        sent = new Alarm(mote, FinishSending);
        heard = new Alarm(mote, FinishHearing) { AwaitsOthers = true };
    }

    // Neither sends nor listens. `mode` is the radio's power state, such as "off" or "idle".
    public void Rest(string mode, int dbm = 0)
    {
        Stop();
        mote.Power.SetRadio(mode, dbm);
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
        Medium.Send(this, Outgoing, ++framesSent);
        Sending?.Invoke();
    }

    // For a chip with no frame buffer. The frame starts after the turnaround, grows with each Feed, and ends
    // with its last whole byte at the next Listen or Rest. A byte must last longer than the turnaround: then
    // no receiver, however far ahead it runs, needs a byte that has not been fed.
    public void Announce(long firstByteAt)
    {
        Stop();
        Outgoing = new AirFrame(mote.Id, Channel, mote.Now + phy.Turnaround, firstByteAt + phy.ByteTime, [])
        {
            SyncEnd = firstByteAt + SyncTime,
            StreamStart = firstByteAt,
            Stream = [],
        };
        mote.Power.SetRadio("tx", TxDbm);
        Medium.Send(this, Outgoing, ++framesSent);
        Sending?.Invoke();
    }

    // The byte that has just begun. The air stays taken for one more, until the sender says otherwise.
    public void Feed(byte value)
    {
        Outgoing.Stream.Add(value);
        Outgoing.End = Outgoing.StreamStart + (Outgoing.Stream.Count + 1) * phy.ByteTime;
    }

    // Locks on to such a frame after its start, if one has been readable for as long as a lock takes.
    public bool Join()
    {
        var from = mote.Now - SyncTime;
        if(ListeningFrom > from || antenna.Readable(from, mote.Now) is not { } arrival)
        {
            return false;
        }
        Lock(arrival, since: from);
        return true;
    }

    // Gives up the frame that is coming in, as an address filter does, and goes on listening.
    public void Ignore()
    {
        Incoming = null;
        heard.Cancel();
    }

    // As LevelDbm, at a time that is at most 128 microseconds past.
    public int LevelDbmAt(long time) => Whole(antenna.LevelDbm(time, seenAt: mote.Now));

    // The link quality of the latest incoming frame at its sync word, on the chip's own scale.
    public int Correlation(int lowest, int best) => lowest + (int)Math.Round(quality * (best - lowest));

    // Until when LevelDbm and HearsFrame keep their values, as read `lag` late. A frame that is sent from now on
    // starts at the mote's horizon or later, and is not counted. Nor is what the chip does, such as ListeningFrom.
    public long SteadyUntil(long lag = 0)
    {
        var next = Math.Min(antenna.NextChangeAfter(mote.Now), Ps.Never);
        return lag == 0 ? next : Math.Min(next - lag, antenna.NextChangeAfter(mote.Now - lag)) + lag;
    }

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

    // Which channels get through its filter. Null if that is just its own.
    public Predicate<int> Passes { get; set; }

    // What the trace keeps of the whole bytes of a frame that was fed byte by byte.
    public Func<byte[], byte[]> WithoutPhyHeader { get; set; }

    public int TxDbm { get; set; }

    // The CC2420's PA_LEVEL, by which Cooja scales a range. Null on other chips.
    public int? PaLevel { get; set; }

    public ChannelModel Model { get; set; } = new DiscChannel();

    public Site Site { get; } = new();

    // The level of every frame, on a channel that has no levels.
    public int NominalDbm { get; }

    public int NoiseDbm => Whole(Model.NoiseDbm(this));

    // The RSSI: all that is on the air now, with the noise.
    public int LevelDbm => LevelDbmAt(mote.Now);

    // What LevelDbm was at the sync word of the latest incoming frame.
    public int FrameDbm { get; private set; }

    // When the receiver is, or was, ready. Ps.Never while it is off.
    public long ListeningFrom { get; private set; } = Ps.Never;

    // From the sync word to the last bit, or null.
    public AirFrame Incoming { get; private set; }

    // From the start of the turnaround to the last bit, or null.
    public AirFrame Outgoing { get; private set; }

    // A frame that is strong enough to be received is on the air now. One that its link loses still counts.
    public bool HearsFrame => antenna.HearsFrame(mote.Now, seenAt: mote.Now);

    // Whether other frames have spoiled the incoming one so far.
    public bool Disturbed => !antenna.Survives(Locked, lockedSince, mote.Now, seenAt: mote.Now);

    // It has begun to turn around for a frame.
    public event Action Sending;

    public event Action SyncSent;

    public event Action Sent;

    public event Action<AirFrame> SyncHeard;

    // The flag is false after a collision: the chip then sees a bad checksum.
    public event Action<AirFrame, bool> Heard;

    internal void Arrive(Arrival arrival)
    {
        antenna.ForgetBefore(Math.Min(Incoming == null ? Ps.Never : lockedSince, mote.Now - phy.AirTime(0)));
        antenna.Add(arrival);
        mote.Rouse(arrival.Frame.Start);
        var (frame, canBeHeard) = (arrival.Frame, arrival.IsAudible && !arrival.IsLost);
        // An alarm that does nothing keeps the clock of a sleeping mote moving, so that it can forget old frames.
        if(canBeHeard || antenna.Count > FewFrames)
        {
            Action action = canBeHeard ? () => Synchronise(arrival) : Pass;
            new Alarm(mote, action) { Rank = Alarm.RankOf(frame.Sender) }.At(frame.SyncEnd);
        }
    }

    internal bool IsTunedTo(AirFrame frame) => Passes?.Invoke(frame.Channel) ?? frame.Channel == Channel;

    // For a chip that takes a frame byte by byte, and so knows itself what became of it.
    internal void NoteOutcome(in Arrival arrival, bool intact)
    {
        if(intact)
        {
            arrival.Frame.NoteHeard(mote.Id, Model is DiscChannel ? null : arrival.Dbm);
        }
        else if(!arrival.Frame.Cut)
        {
            arrival.Frame.NoteCollision(mote.Id);
        }
    }

    // The frame that is, or was last, Incoming.
    internal Arrival Locked { get; private set; }

    internal Medium Medium { get; set; }

    internal Mote Mote => mote;

    private static void Pass()
    {
    }

    private static int Whole(double dbm) => (int)Math.Clamp(Math.Floor(dbm + 0.5), LowestDbm, HighestDbm);

    private void Synchronise(Arrival arrival)
    {
        var (frame, now) = (arrival.Frame, mote.Now);
        var ready = ListeningFrom <= Onset(frame) + (long)(phy.SpareBytes * phy.ByteTime);
        if(!ready || !IsTunedTo(frame) || frame.EndSeenAt(now) <= now || Recognises?.Invoke(frame) == false)
        {
            return;
        }
        if(Incoming != null || !(Model.LocksOnSpoiledFrames || antenna.Survives(arrival, Onset(frame), now, now)))
        {
            frame.NoteCollision(mote.Id);
            return;
        }
        Lock(arrival, Onset(frame));
        heard.At(frame.Stream == null ? Onset(frame) + phy.AirTime(frame.Data.Length) : Ps.Never);
        SyncHeard?.Invoke(frame);
    }

    private void Lock(in Arrival arrival, long since)
    {
        (Incoming, Locked, lockedSince) = (arrival.Frame, arrival, since);
        (FrameDbm, quality) = Model.HasLevels ? (LevelDbm, antenna.Quality(arrival, mote.Now)) : (NominalDbm, 1);
    }

    private void FinishHearing()
    {
        var frame = Incoming;
        Incoming = null;
        var intact = !frame.Cut && antenna.Survives(Locked, Onset(frame), frame.End, seenAt: Ps.Never);
        NoteOutcome(Locked, intact);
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

    private void Stop()
    {
        Ignore();
        if(Outgoing?.Stream is { } stream)
        {
            var whole = (int)(Math.Max(0, mote.Now - Outgoing.StreamStart) / phy.ByteTime);
            var end = whole == 0 ? Outgoing.Start : Outgoing.StreamStart + whole * phy.ByteTime;
            Outgoing.StopEarly(end, mote.Now + phy.Turnaround, cut: false);
            Outgoing.Data = WithoutPhyHeader([.. stream.Take(whole)]);
        }
        else
        {
            Outgoing?.StopEarly(mote.Now, mote.Now + phy.Turnaround, cut: true);
        }
        if(Outgoing != null)
        {
            Medium.Rouse(mote.Now + phy.Turnaround);
        }
        Outgoing = null;
        ListeningFrom = Ps.Never;
        syncSent.Cancel();
        sent.Cancel();
    }

    private readonly Mote mote;
    private readonly Alarm syncSent, sent, heard;
    private readonly Antenna antenna;
    private Phy phy;
    private long framesSent, lockedSince;
    private double quality;

    private const int FewFrames = 8;

    // Within what every chip's register can hold, beside its value for "no reading".
    private const int LowestDbm = -127, HighestDbm = 30;
}
