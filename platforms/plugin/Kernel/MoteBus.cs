using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// The address map of the .repl file, copied into an array. Renode's bus takes locks on every access.
public sealed class MoteBus
{
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public uint Read(uint address, int size)
    {
        var region = Find(address, size);
        if(region is null)
        {
            Miss("read", address);
            return 0;
        }
        var offset = address - region.Start + region.Offset;
        if(region.Bytes == null)
        {
            if(SteadyFor > 0 && region.Peripheral.SteadyUntil(offset, size) is var until and not Ps.Never)
            {
                SteadyFor = Math.Min(SteadyFor, until - mote.Now);
            }
            region.ClockAt(address)?.Use();
            return region.Peripheral.Read(offset, size);
        }
        MemoryUsed?.Invoke(address, size);
        var bytes = region.Bytes.AsSpan((int)offset, size);
        return size == 1 ? bytes[0] : size == 2 ? BitConverter.ToUInt16(bytes) : BitConverter.ToUInt32(bytes);
    }

    // The same, but quicker, for an aligned address while nothing is watched.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint ReadRegister(uint address, int size)
    {
        ref var known = ref Recent(address);
        if(known.Address != address && !TryLocate(address, ref known))
        {
            return Read(address, size);
        }
        known.Clock?.Use();
        return known.Peripheral.Read(known.Offset, size);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public void Write(uint address, int size, uint value)
    {
        var region = Find(address, size);
        SteadyFor = 0;
        if(region is null)
        {
            Miss("wrote", address);
            return;
        }
        var offset = address - region.Start + region.Offset;
        if(region.Bytes == null)
        {
            region.ClockAt(address)?.Use();
            region.Peripheral.Write(offset, size, value);
            return;
        }
        MemoryUsed?.Invoke(address, size);
        for(var i = 0; i < size; i++)
        {
            region.Bytes[offset + i] = (byte)(value >> 8 * i);
        }
        MemoryWritten?.Invoke(address, size);
    }

    // The same, but quicker, for an aligned address.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void WriteRegister(uint address, int size, uint value)
    {
        ref var known = ref Recent(address);
        if(known.Address != address && !TryLocate(address, ref known))
        {
            Write(address, size, value);
            return;
        }
        SteadyFor = 0;
        known.Clock?.Use();
        known.Peripheral.Write(known.Offset, size, value);
    }

    // As MotePeripheral.SteadyUntil. Memory changes only when it is written.
    public long SteadyUntil(uint address, int size) => Find(address, size) switch
    {
        null => MotePeripheral.Unsteady,
        { Bytes: not null } => Ps.Never,
        var region => region.Peripheral.SteadyUntil(address - region.Start + region.Offset, size),
    };

    public Counting? CountingAt(uint address, int size) => Find(address, size) is { } region
        ? region.Peripheral?.CountingAt(address - region.Start + region.Offset, size)
        : null;

    public Alarm AnswerTo(uint address) =>
        Find(address) is { } region ? region.Peripheral?.AnswerTo(address - region.Start + region.Offset) : null;

    // An alarm from AnswerTo has rung. It has left the registers as they were before the question. The same question
    // would take as many cycles again, and would only write the same to memory, if that came before `steadyUntil`.
    public void Answer(long steadyUntil) => (AnsweredAt, AnswerSteadyFor) = (mote.Core.Cycles, steadyUntil - mote.Now);

    // The read that has just been made is the only one since Watch, and only those of its bits matter.
    public void WatchOnly(uint address, uint bits)
    {
        if(SteadyFor > 0 && Find(address, 4) is { Peripheral: { } peripheral } region)
        {
            SteadyFor = peripheral.BitsSteadyUntil(address - region.Start + region.Offset, bits) - mote.Now;
        }
    }

    public byte[] ReadBytes(uint address, int count)
    {
        var bytes = new byte[count];
        for(var i = 0; i < count; i++)
        {
            bytes[i] = (byte)Read(address + (uint)i, 1);
        }
        return bytes;
    }

    public void WriteBytes(uint address, ReadOnlySpan<byte> bytes)
    {
        for(var i = 0; i < bytes.Length; i++)
        {
            Write(address + (uint)i, 1, bytes[i]);
        }
    }

    // The peripheral in that page, if one is modelled, tells the load whenever its registers are used.
    public void Watch(uint page, Load clock)
    {
        if(Find(page) is { Peripheral: not null } region)
        {
            (region.Clocks ??= new Load[region.Size / PageBytes + 1])[(page - region.Start) / PageBytes] = clock;
            clock.IsWatched = true;
            Array.Clear(registers);
        }
    }

    // Null where nothing is mapped.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Region Find(uint address, int size = 1)
    {
        ref var known = ref recent[address / GroupBytes * Mixer >> 32 - RecentBits];
        return known is not null && known.Holds(address, size) ? known : known = Search(address, size);
    }

    // From now on, SteadyFor follows what goes through this bus.
    public void Watch() => (SteadyFor, WatchedFrom) = (Ps.Never, mote.Core.Cycles);

    // Every read since Watch would give the same if it came later by less than this. It is 0 or less after a write
    // or a read with no promise, and peripherals are then no longer asked.
    public long SteadyFor { get; set; }

    // A peripheral may set it as a word is read. Until then, or until the next write or alarm, reading that word again
    // gives the same and does nothing, whatever else is read meanwhile. Compiled code then does not ask.
    public long HeldUntil { get; set; }

    // The core's Cycles at the latest Watch.
    public long WatchedFrom { get; private set; }

    // The core's Cycles at the latest Answer, and for how long that holds.
    public long AnsweredAt { get; private set; } = long.MinValue;

    public long AnswerSteadyFor { get; set; }

    // With the address and the size of each access to memory that goes through this bus, before it. Usually null.
    public Action<uint, int> MemoryUsed { get; set; }

    // The same after each write, and after each by Renode.
    public Action<uint, int> MemoryWritten { get; set; }

    // Either Bytes or Peripheral is set. Start is at Offset within it.
    public sealed record Region(uint Start, uint Size, uint Offset, byte[] Bytes, MotePeripheral Peripheral)
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Holds(uint address, int size) => (ulong)(address - Start) + (ulong)size <= Size;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Load ClockAt(uint address) => Clocks?[(address - Start) / PageBytes];

        internal Load[] Clocks;
    }

    internal MoteBus(Mote mote, IBusController bus)
    {
        this.mote = mote;
        var entries = bus.GetRegisteredPeripherals().ToArray();
        regions = [.. entries
            .Where(entry => entry.Peripheral is MoteMemory or MotePeripheral)
            .Select(entry => new Region(
                (uint)entry.RegistrationPoint.Range.StartAddress,
                (uint)entry.RegistrationPoint.Range.Size,
                (uint)entry.RegistrationPoint.Offset,
                (entry.Peripheral as MoteMemory)?.Bytes,
                entry.Peripheral as MotePeripheral))
            .OrderBy(region => region.Start)];
        foreach(var entry in entries)
        {
            var origin = (uint)(entry.RegistrationPoint.Range.StartAddress - entry.RegistrationPoint.Offset);
            (entry.Peripheral as MoteMemory)?.Patched += offset => MemoryWritten?.Invoke(origin + offset, 1);
        }
    }

    private void Miss(string verb, uint address)
    {
        SteadyFor = 0;
        mote.Missing($"{verb} address 0x{address:X}, where nothing is modelled");
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref Register Recent(uint address) => ref registers[address * Mixer >> 32 - RegisterBits];

    private bool TryLocate(uint address, ref Register found)
    {
        if(Find(address, sizeof(uint)) is not { Peripheral: not null } region)
        {
            return false;
        }
        found = new(address, address - region.Start + region.Offset, region.Peripheral, region.ClockAt(address));
        return true;
    }

    private Region Search(uint address, int size)
    {
        var (low, high) = (0, regions.Length - 1);
        while(low < high)
        {
            var middle = (low + high + 1) / 2;
            (low, high) = regions[middle].Start <= address ? (middle, high) : (low, middle - 1);
        }
        return high >= 0 && regions[low].Holds(address, size) ? regions[low] : null;
    }

    private readonly Mote mote;
    private readonly Region[] regions;

    // The region that was last used in each of some parts of pages. Small blocks may share a page.
    private readonly Region[] recent = new Region[1 << RecentBits];

    // The same for single registers. None has address 0.
    private readonly Register[] registers = new Register[1 << RegisterBits];

    private const uint PageBytes = 4096, GroupBytes = 64, Mixer = 0x9E3779B1;
    private const int RecentBits = 8, RegisterBits = 8;

    private readonly record struct Register(uint Address, uint Offset, MotePeripheral Peripheral, Load Clock);
}
