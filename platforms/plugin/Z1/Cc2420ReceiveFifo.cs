namespace Antmicro.Renode.Peripherals.Motewatt;

// The CC2420's RXFIFO: 128 bytes of frames, each led by its length. The last may still be coming in.
public sealed class Cc2420ReceiveFifo
{
    public void Flush() => (written, read, complete, Overflowed) = (0, 0, 0, false);

    public void Add(byte value)
    {
        Overflowed |= Count == Size;
        if(!Overflowed)
        {
            bytes[written++ % Size] = value;
        }
    }

    public byte Take() => Count > 0 ? bytes[read++ % Size] : (byte)0;

    public void EndFrame() => complete = written;

    // Drops what there is of the frame that is coming in.
    public void RejectFrame() => written = Math.Max(complete, read);

    public int Count => (int)(written - read);

    public bool HoldsWholeFrame => read < complete;

    public bool Overflowed { get; private set; }

    private readonly byte[] bytes = new byte[Size];

    // Counts of bytes since the last flush. Those before `complete` belong to whole frames.
    private long written, read, complete;

    private const int Size = Cc2420Map.FifoSize;
}
