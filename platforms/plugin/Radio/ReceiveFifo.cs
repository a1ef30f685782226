namespace Antmicro.Renode.Peripherals.Motes.Radio;

// A radio's RX FIFO: a ring in its RAM that holds frames, each led by its length. The last may still be coming in.
// The ring starts afresh at a flush.
public sealed class ReceiveFifo(Memory<byte> ring)
{
    public void Flush()
    {
        written = read = complete = frameStart = frameEnd = 0;
        Overflowed = false;
        ends.Clear();
    }

    // False from the byte that finds it full, until a flush.
    public bool Add(byte value)
    {
        Overflowed |= Count == ring.Length;
        if(!Overflowed)
        {
            At(written++) = value;
        }
        return !Overflowed;
    }

    // 0 if it is empty.
    public byte Take()
    {
        if(Count == 0)
        {
            return 0;
        }
        FindFirstFrame();
        var value = At(read++);
        HasJustEmptiedFrame = false;
        while(ends.TryPeek(out var end) && end <= read)
        {
            HasJustEmptiedFrame = ends.Dequeue() == read;
        }
        return value;
    }

    public void EndFrame() => ends.Enqueue(complete = written);

    // Drops what there is of the frame that is coming in.
    public void RejectFrame() => Drop((int)(written - complete));

    // Takes back the last bytes, as far as they have not been read.
    public void Drop(int bytes)
    {
        written = Math.Max(written - bytes, read);
        frameEnd = frameStart >= complete ? read : frameEnd;
    }

    // The first frame without its length, even if part of it has been read. Null until all of it is here.
    public byte[] CopyFirstFrame()
    {
        FindFirstFrame();
        if(Count == 0 || written < frameEnd)
        {
            return null;
        }
        var frame = new byte[frameEnd - frameStart - 1];
        for(var i = 0; i < frame.Length; i++)
        {
            frame[i] = At(frameStart + 1 + i);
        }
        return frame;
    }

    // Puts back what CopyFirstFrame gave, as far as it has not been read.
    public void ReplaceFirstFrame(byte[] frame)
    {
        for(var position = Math.Max(read, frameStart + 1); position < frameEnd; position++)
        {
            At(position) = frame[position - frameStart - 1];
        }
        complete = Math.Max(complete, frameEnd);
    }

    public int Count => (int)(written - read);

    // The byte that Take would give. In an empty ring, whatever was there before.
    public byte First => At(read);

    public bool HoldsWholeFrame => read < complete;

    // The latest Take gave the last byte of a whole frame.
    public bool HasJustEmptiedFrame { get; private set; }

    // Later frames have overwritten the part of the first that was read.
    public bool FirstFrameIsDamaged => written - (frameStart + 1) > ring.Length;

    public bool Overflowed { get; private set; }

    private void FindFirstFrame()
    {
        if(read >= frameEnd && Count > 0)
        {
            frameStart = read;
            frameEnd = read + 1 + (At(read) & LengthMask);
        }
    }

    private ref byte At(long position) => ref ring.Span[(int)(position % ring.Length)];

    // Counts of bytes since the last flush. Those before `complete` belong to whole frames, which end at `ends`.
    private readonly Queue<long> ends = [];
    private long written, read, complete, frameStart, frameEnd;

    private const int LengthMask = 0x7F;
}
