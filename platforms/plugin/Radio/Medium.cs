using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Radio;

// The air: who hears whom, which frames a link loses, and the record of every frame.
public sealed class Medium
{
    public List<AirFrame> Frames { get; } = [];

    // A little less than the least time from a radio's decision to send until its first bit, since a core stops
    // only at the end of an instruction.
    public long Lookahead => radios.Count == 0 ? Ps.Second : lookahead;

    internal Medium(IReadOnlyList<Mote> motes, int seed)
    {
        this.seed = seed;
        radios = motes.Where(mote => mote.Radio != null).ToDictionary(mote => mote.Id, mote => mote.Radio);
        foreach(var radio in radios.Values)
        {
            radio.Medium = this;
            Allow(radio.Phy);
        }
    }

    internal void Allow(Phy phy) => lookahead = Math.Min(lookahead, phy.Turnaround - phy.Turnaround / 16);

    // `number` counts the sender's frames, so whether one is lost does not depend on other traffic.
    internal void Send(Mote sender, AirFrame frame, long number)
    {
        Frames.Add(frame);
        foreach(var (id, loss) in sender.Links)
        {
            radios.GetValueOrDefault(id)?.Arrive(frame, lost: Dice.Uniform(seed, sender.Id, id, number) < loss);
        }
    }

    private readonly Dictionary<int, Transceiver> radios;
    private readonly int seed;
    private long lookahead = Ps.Never;
}
