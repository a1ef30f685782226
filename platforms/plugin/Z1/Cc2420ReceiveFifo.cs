using static Antmicro.Renode.Peripherals.Motewatt.Cc2420Map;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The CC2420's RXFIFO: a ring in its RAM that holds frames, each led by its length. The last may still be coming in.
public sealed class Cc2420ReceiveFifo(byte[] ram)
{
    public void Flush()
    {
        written = read = complete = frameStart = frameEnd = 0;
        Overflowed = false;
    }

    public void Add(byte value)
    {
        Overflowed |= Count == FifoSize;
        if(!Overflowed)
        {
            At(written++) = value;
        }
    }

    public byte Take()
    {
        if(Count == 0)
        {
            return 0;
        }
        FindFirstFrame();
        return At(read++);
    }

    public void EndFrame() => complete = written;

    // Drops what there is of the frame that is coming in.
    public void RejectFrame()
    {
        written = Math.Max(complete, read);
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

    public bool HoldsWholeFrame => read < complete;

    // Later frames have overwritten the part of the first that was read.
    public bool FirstFrameIsDamaged => written - (frameStart + 1) > FifoSize;

    public bool Overflowed { get; private set; }

    private void FindFirstFrame()
    {
        if(read >= frameEnd && Count > 0)
        {
            frameStart = read;
            frameEnd = read + 1 + (At(read) & FRAME_LENGTH);
        }
    }

    private ref byte At(long position) => ref ram[RXFIFO_RAM + position % FifoSize];

    // Counts of bytes since the last flush. Those before `complete` belong to whole frames.
    private long written, read, complete, frameStart, frameEnd;
}
