using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// An MSP430's address space, as its core sees it.
public sealed class Msp430Memory
{
    public Msp430Memory(Mote mote, MoteMemory lower, MoteMemory upper, Msp430Layout layout)
    {
        this.mote = mote;
        Lower = lower.Bytes;
        this.upper = upper?.Bytes ?? [];
        Layout = layout;
        Lower.AsSpan((int)(RamStart - LowerStart), (int)Layout.RamSize).Clear();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool IsRam(uint address) => address - RamStart < Layout.RamSize || address - MirrorStart < MirrorSize;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool IsFlash(uint address) => address >= Layout.FlashStart && address < Layout.End;

    public void Map(MotePeripheral module, params ReadOnlySpan<(int Start, int Size)> ranges)
    {
        foreach(var (start, size) in ranges)
        {
            modules.AsSpan(start, size).Fill(module);
        }
    }

    // Zero, which is no instruction, where there is no memory.
    public uint Fetch(uint address) => Locate(address) is { IsEmpty: false } bytes ? BitConverter.ToUInt16(bytes) : 0u;

    // A word's address is even. The modules below WordModulesStart are a byte wide, and the others a word.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint Read(uint address, int size)
    {
        if(size == 2 && address - LowerStart < UpperStart - LowerStart)
        {
            return Unsafe.As<byte, ushort>(ref Lower[address - LowerStart & ~1u]);
        }
        if(address < modules.Length && modules[address] is { } module)
        {
            return address < WordModulesStart ? module.Read(address, 1) & byte.MaxValue
                : size == 2 ? module.Read(address, 2)
                : module.Read(address & ~1u, 2) >> (int)(address & 1) * 8 & byte.MaxValue;
        }
        return ReadMemory(address, size);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Write(uint address, int size, uint value)
    {
        if(size == 2 && address - RamStart < Layout.RamSize)
        {
            Unsafe.As<byte, ushort>(ref Lower[address - LowerStart & ~1u]) = (ushort)value;
        }
        else if(address < modules.Length && modules[address] is { } module)
        {
            module.Write(address, size, address < WordModulesStart || size == 1 ? (byte)value : (ushort)value);
        }
        else
        {
            WriteMemory(address, size, value);
        }
    }

    // As MotePeripheral.SteadyUntil, for 1, 2 or 4 bytes. Where there is nothing, each read gives a warning.
    public long SteadyUntil(uint address, int size) =>
        size <= 2 && address < modules.Length && modules[address] is { } module
            ? module.SteadyUntil(address < WordModulesStart ? address : address & ~1u, size)
            : Locate(address).Length >= size ? Ps.Never : MotePeripheral.Unsteady;

    // For decoding. Later writes do not reach it.
    public Msp430Memory Copy() => new(Lower, upper, Layout);

    // Whether the two hold the same code.
    public bool HasFlashOf(Msp430Memory other) => Layout == other.Layout
        && Locate(Layout.FlashStart).SequenceEqual(other.Locate(Layout.FlashStart))
        && upper.AsSpan().SequenceEqual(other.upper);

    public readonly Msp430Layout Layout;

    // Information memory, RAM and flash, from LowerStart to the end of the first 64 KB. A gap between RAM and flash
    // reads as if it were erased.
    public byte[] Lower { get; }

    public Msp430FlashControl FlashControl { get; set; }

    public const uint IE2 = 0x01, ModulesEnd = 0x200, LowerStart = 0x1000, UpperStart = 0x10000, RamStart = 0x1100;
    public const uint WordModulesStart = 0x100;

    private Msp430Memory(byte[] lower, byte[] upper, Msp430Layout layout) =>
        (Lower, this.upper, Layout) = ([.. lower], [.. upper], layout);

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private uint ReadMemory(uint address, int size)
    {
        var bytes = Locate(address);
        return bytes.IsEmpty ? Missing("read", address) : size == 1 ? bytes[0] : BitConverter.ToUInt16(bytes);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void WriteMemory(uint address, int size, uint value)
    {
        if(!IsRam(address))
        {
            if(!IsProgrammable(address) || FlashControl?.Take(address, size, value) != true)
            {
                Missing("wrote", address);
            }
        }
        else if(size == 1)
        {
            Locate(address)[0] = (byte)value;
        }
        else
        {
            BitConverter.TryWriteBytes(Locate(address), (ushort)value);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Span<byte> Locate(uint address) => address switch
    {
        >= LowerStart and < UpperStart => Lower.AsSpan((int)(address - LowerStart)),
        >= UpperStart when address < Layout.End => upper.AsSpan((int)(address - UpperStart)),
        >= MirrorStart and < MirrorEnd => Lower.AsSpan((int)(address - MirrorStart + RamStart - LowerStart)),
        _ => [],
    };

    private bool IsProgrammable(uint address) => address is >= LowerStart and < RamStart || IsFlash(address);

    private uint Missing(string verb, uint address)
    {
        mote.Missing(address switch
        {
            (>= DMACTL0 and < DMAIV + 2) or (>= DMA0CTL and < DMA2SZ + 2) =>
                "used the DMA controller, which is not modelled",
            _ when IsProgrammable(address) => "wrote to flash, which has no effect",
            _ => $"{verb} address 0x{address:X}, where nothing is modelled",
        });
        return 0;
    }

    private readonly Mote mote;
    private readonly byte[] upper;
    private readonly MotePeripheral[] modules = new MotePeripheral[ModulesEnd];

    // The first 2 KB of RAM also answer here.
    private const uint MirrorStart = 0x200, MirrorSize = 0x800, MirrorEnd = MirrorStart + MirrorSize;

    // The first and the last word of each range of the 2xx family's DMA controller, which is not modelled.
    private const uint DMACTL0 = 0x122, DMAIV = 0x126, DMA0CTL = 0x1D0, DMA2SZ = 0x1F2;
}
