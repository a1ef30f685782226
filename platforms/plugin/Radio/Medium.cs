using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Radio;

// The air: the radios that share it, and the record of every frame.
public sealed class Medium
{
    public List<AirFrame> Frames { get; } = [];

    // A little less than the least time from a radio's decision to send until its first bit, since a core stops
    // only at the end of an instruction.
    public long Lookahead => bands.Count == 0 ? Ps.Second : lookahead;

    internal Medium(IReadOnlyList<Mote> motes, int seed)
    {
        (this.motes, this.seed) = (motes, seed);
        // Until firmware has run, the form of a radio's frames tells its kind.
        var kinds = motes.Where(mote => mote.Radio != null)
            .GroupBy(mote => (mote.Radio.Phy.ByteTime, mote.Radio.Phy.SyncBytes, mote.Radio.Phy.HeaderBytes));
        foreach(var radios in kinds.Select(kind => kind.ToDictionary(mote => mote.Id, mote => mote.Radio)))
        {
            foreach(var (id, radio) in radios)
            {
                (radio.Medium, bands[id]) = (this, radios);
                HasMoves |= radio.Site.HasMovedBy(Ps.Never);
                Allow(radio.Phy);
            }
        }
    }

    internal void Allow(Phy phy) => lookahead = Math.Min(lookahead, phy.Turnaround - Overrun(phy));

    // A core may be a little past a pause, so it must not yet see a move that is made in that pause.
    internal void Send(Transceiver sender, AirFrame frame, long number)
    {
        Frames.Add(frame);
        var placedAt = sender.Mote.Now - Overrun(sender.Phy);
        sender.Model.Spread(new Transmission(sender, frame, number, placedAt, seed), bands[frame.Sender]);
    }

    // Every idle mote is to look again by then, as when a frame has stopped early.
    internal void Rouse(long time)
    {
        foreach(var mote in motes)
        {
            mote.Rouse(time);
        }
    }

    // Whether any radio has been given a move, for whatever time.
    internal bool HasMoves { get; set; }

    private static long Overrun(Phy phy) => phy.Turnaround / 16;

    // By node, the radios of its kind. Others neither hear its frames nor are disturbed by them.
    private readonly Dictionary<int, Dictionary<int, Transceiver>> bands = [];
    private readonly IReadOnlyList<Mote> motes;
    private readonly int seed;
    private long lookahead = Ps.Never;
}
