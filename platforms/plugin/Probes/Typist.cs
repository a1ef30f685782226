using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Types at a mote's console, one byte after another.
public sealed class Typist
{
    public static Typist Of(Mote mote) => Typists.GetValue(mote, _ => new Typist(mote));

    // The bytes follow any that are still waiting.
    public void Type(byte[] bytes)
    {
        Array.ForEach(bytes, waiting.Enqueue);
        if(!pause.IsSet)
        {
            TypeNext();
        }
    }

    private Typist(Mote mote)
    {
        this.mote = mote;
        pause = new Alarm(mote, TypeNext) { Rank = Alarm.OutsideRank };
    }

    private void TypeNext()
    {
        if(waiting.TryDequeue(out var value))
        {
            pause.After(Pace);
            mote.Serial.Type(value);
        }
    }

    private readonly Mote mote;
    private readonly Alarm pause;
    private readonly Queue<byte> waiting = new();

    private static readonly ConditionalWeakTable<Mote, Typist> Typists = [];

    // A little over a byte's time at 9600 baud, so that any usual rate keeps up.
    private const long Pace = 1100 * Ps.Microsecond;
}
