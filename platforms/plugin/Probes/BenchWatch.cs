using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Measures how deep the stack goes below the frame of a bench's main(), during `setup` and `cipher`.
// It can also confine the user's code to its own memory. To cost little, it locks all other RAM,
// and the core asks only about a write to a locked byte or outside RAM.
public sealed class BenchWatch : IProbe, IWriteGuard
{
    public BenchWatch(Mote mote, AddressRange main)
    {
        (this.mote, this.main, core) = (mote, main, mote.Core);
        foreach(var phase in (Phase[])[mote.Power.Phase("setup"), mote.Power.Phase("cipher")])
        {
            phase.Marked += open => (open ? Begin : (Action)End)();
        }
    }

    // Only `code` is checked. It may write `data`, `owned` and the stack; with `sharesFrame`, that of main() too.
    public void Confine(AddressRange[] code, AddressRange data, AddressRange[] owned, bool sharesFrame) =>
        (this.code, this.data, this.owned, this.sharesFrame) = (code, data, owned, sharesFrame);

    // A phase opens inside the function that drives the markers. This waits until that has returned to main().
    public void Step(uint pc)
    {
        if(!main.Holds(pc))
        {
            return;
        }
        core.Detach(this);
        frame = core.StackLow;
        if(code != null)
        {
            core.Locked.AsSpan().Fill(1);
            foreach(var range in owned.Append(data).Append(new AddressRange(frame, StackEnd - frame)))
            {
                Unlock(range);
            }
            core.Guard = this;
        }
        var unlocked = frame;
        core.Stack.Measure(low =>
        {
            mote.StackBytes = Math.Max(mote.StackBytes ?? 0, frame - low);
            Unlock(new AddressRange(low, unlocked - low));
            unlocked = low;
        });
    }

    public void Check(uint address, int size)
    {
        for(var at = address; at < address + size; at++)
        {
            var isFree = core.Ram.Holds(at) && core.Locked[at - core.Ram.Start] == 0;
            if(isFree || (at >= core.StackLow && at < StackEnd) || !code.Any(range => range.Holds(core.Pc)))
            {
                continue;
            }
            if(at < NullPointerReach || !core.IsRegister(at))
            {
                throw Stray(at);
            }
            mote.Warn("wrote a peripheral's register from the code under test. If it means to, all is well");
        }
    }

    private void Begin()
    {
        mote.StackBytes ??= 0;
        core.Attach(this);
    }

    private void End()
    {
        core.Detach(this);
        core.Stack.Measure(null);
        core.Locked.AsSpan().Clear();
        core.Guard = null;
    }

    private void Unlock(AddressRange range)
    {
        if(core.Ram.Holds(range.Start))
        {
            var size = Math.Min(range.Size, core.Ram.End - range.Start);
            core.Locked.AsSpan((int)(range.Start - core.Ram.Start), (int)size).Clear();
        }
    }

    private MoteFault Stray(uint address)
    {
        if(address == core.Sp && address < core.StackLow)
        {
            return new MoteFault("wrote the byte below its stack. On an AVR, clang gets variable-length arrays "
                + "and alloca() wrong in just that way, so give the array a fixed size");
        }
        var index = (long)address - data.Start;
        if(index < -NearBytes || index >= data.Size + NearBytes)
        {
            var text = $"wrote outside its data and its own variables, at 0x{address:X}";
            return new MoteFault(text) { Address = address };
        }
        return new MoteFault(index < 0
            ? $"wrote before the start of its data, at data[{index}]"
            : $"wrote past the end of its data, at data[{index}]. It may write {data.Size} bytes there");
    }

    private uint StackEnd => sharesFrame ? core.Ram.End : frame;

    private readonly Mote mote;
    private readonly MoteCore core;
    private readonly AddressRange main;
    private AddressRange[] code, owned;
    private AddressRange data;
    private uint frame;
    private bool sharesFrame;

    // A write this close to the data is told by its index, and one this close to 0 is no register's.
    private const int NearBytes = 16, NullPointerReach = 16;
}
