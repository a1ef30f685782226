using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Buses;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A mote's console: the bytes that it prints, and those that are typed at it. The host turns bytes into text.
public sealed class SerialLog : IUartDevice
{
    public void Receive(byte value)
    {
        if(++ByteCount > MaxBytes)
        {
            mote.Warn($"printed more than {MaxBytes >> 20} MB; the rest is left out");
            return;
        }
        printed.Add(value);
        lastByteAt = mote.Now;
        if(value == '\n')
        {
            var isLast = CollectionsMarshal.AsSpan(printed)[LineStart..].Trim("\r\n"u8).SequenceEqual(LastLine);
            lineEnds.Add((lastByteAt, printed.Count));
            PrintedLine?.Invoke();
            if(isLast)
            {
                PrintedLastLine?.Invoke();
            }
        }
    }

    // A byte has arrived at the UART's pin.
    public void Type(byte value)
    {
        if(mote.IsOn)
        {
            Sent?.Invoke(value);
        }
        else
        {
            mote.Warn("missed serial input, since it was switched off");
        }
    }

    public long ByteCount { get; private set; }

    public event Action<byte> Sent;

    public event Action PrintedLine, PrintedLastLine;

    internal SerialLog(Mote mote) => this.mote = mote;

    // Each with its line feed, and dated by its last byte. The last may have no line feed.
    internal IEnumerable<(long Time, byte[] Bytes)> Lines()
    {
        var start = 0;
        foreach(var (time, end) in printed.Count > LineStart ? lineEnds.Append((lastByteAt, printed.Count)) : lineEnds)
        {
            yield return (time, CollectionsMarshal.AsSpan(printed)[start..end].ToArray());
            start = end;
        }
    }

    private int LineStart => lineEnds.Count == 0 ? 0 : lineEnds[^1].End;

    // What motewatt's own firmware prints when it has nothing more to say.
    private static ReadOnlySpan<byte> LastLine => "END"u8;

    private readonly Mote mote;
    private readonly List<byte> printed = [];
    private readonly List<(long Time, int End)> lineEnds = [];
    private long lastByteAt;

    private const int MaxBytes = 64 << 20;
}
