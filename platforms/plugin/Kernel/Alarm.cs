using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Something that a mote does at a set time. While it runs, Mote.Now is exactly that time.
public sealed class Alarm(Mote mote, Action action)
{
    // Replaces any earlier setting.
    public void At(long time)
    {
        Cancel();
        if(time != Ps.Never)
        {
            Time = time;
            mote.Enqueue(this);
        }
    }

    public void After(long delay) => At(mote.Now + delay);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Cancel()
    {
        if(IsSet)
        {
            mote.Dequeue(this);
            Time = Ps.Never;
        }
    }

    public bool IsSet
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Time != Ps.Never;
    }

    public long Time { get; private set; } = Ps.Never;

    // Alarms of one time run by rank, and then in the order that they were set. The order in which the motes run
    // must not matter, so what another mote sets has its sender's rank. Only the chips' alarms end with the power.
    public long Rank { get; init; } = ChipRank;

    // It rings only once every other mote has reached its time, and so sees all that they did before it.
    public bool AwaitsOthers { get; init; }

    public static long RankOf(int sender) => ChipRank + 1 + (uint)sender;

    public const long OutsideRank = 0, FirstStartRank = 1, ChipRank = 2;

    internal Action Action => action;

    internal Alarm Next;
}
