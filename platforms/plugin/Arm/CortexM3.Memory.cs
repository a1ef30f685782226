using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Loads and stores. SRAM and flash are plain arrays; all else goes through the mote's bus.
public partial class CortexM3
{
    // Addresses that agree in the bits of BitBandMask are on the same bus, and are all bit-band aliases or not.
    internal const uint RamStart = 0x20000000, PeripheralStart = 0x40000000, BitBandMask = 0xFE000000;

    [MethodImpl(Inline)]
    private uint Address(in ThumbOp op) => r[op.Rn] + (r[op.Rm] << op.Amount) + op.Imm;

    [MethodImpl(Inline)]
    private uint LoadSingle(in ThumbOp op)
    {
        var value = Load(Address(op), op.Width);
        r[op.Base] = r[op.Rn] + (uint)op.Step;
        Loaded(op, op.Rd);
        return value;
    }

    // Returns Rd, which stays as it is.
    [MethodImpl(Inline)]
    private uint StoreSingle(in ThumbOp op)
    {
        Store(Address(op), op.Width, r[op.Rd]);
        r[op.Base] = r[op.Rn] + (uint)op.Step;
        pipeline.Delays(0);
        if(op.Rm == ThumbOp.Zero)
        {
            pipeline.Post();
        }
        return r[op.Rd];
    }

    [MethodImpl(Inline)]
    private void Loaded(in ThumbOp op, int register) =>
        pipeline.Delays((op.Traits & OpTraits.LateResult) != 0 ? 1u << register : 0);

    // The loads and stores other than plain single ones. Returns the next PC.
    [MethodImpl(Hot)]
    private uint Transfer(in ThumbOp op, uint next)
    {
        if(op.Kind == OpKind.LoadSigned)
        {
            var value = LoadSingle(op);
            r[op.Rd] = (uint)(op.Width == 1 ? (sbyte)value : (short)value);
            return next;
        }
        var (address, written) = (Address(op), r[op.Rn] + (uint)op.Step);
        if((address & op.Width - 1) != 0)
        {
            throw Fault($"used the unaligned address 0x{address:X} with an instruction that needs an aligned one");
        }
        pipeline.Delays(0);
        switch(op.Kind)
        {
        case OpKind.LoadMultiple:
            r[op.Base] = written;
            for(uint list = op.List; list != 0; list &= list - 1, address += 4)
            {
                r[(byte)BitOperations.TrailingZeroCount(list)] = Load(address, 4);
            }
            Loaded(op, BitOperations.Log2(op.List));
            return op.List >> ThumbOp.Pc != 0 ? Exchange(r[ThumbOp.Pc], delay: 1) : next;
        case OpKind.StoreMultiple:
            for(uint list = op.List; list != 0; list &= list - 1, address += 4)
            {
                Store(address, 4, r[(byte)BitOperations.TrailingZeroCount(list)]);
            }
            break;
        case OpKind.LoadDual or OpKind.StoreDual:
            TransferDual(op, address);
            break;
        default:
            TransferExclusive(op, address);
            break;
        }
        r[op.Base] = written;
        return next;
    }

    [MethodImpl(Hot)]
    private void TransferDual(in ThumbOp op, uint address)
    {
        if(op.Kind == OpKind.LoadDual)
        {
            (r[op.Rd], r[op.Ra]) = (Load(address, 4), Load(address + 4, 4));
            Loaded(op, op.Ra);
        }
        else
        {
            Store(address, 4, r[op.Rd]);
            Store(address + 4, 4, r[op.Ra]);
        }
    }

    // The Cortex-M3's monitor does not compare addresses.
    private void TransferExclusive(in ThumbOp op, uint address)
    {
        if(op.Kind == OpKind.LoadExclusive)
        {
            (r[op.Rd], exclusive) = (Load(address, op.Width), true);
            return;
        }
        if(exclusive)
        {
            Store(address, op.Width, r[op.Rd]);
        }
        (r[op.Ra], exclusive) = (exclusive ? 0u : 1u, false);
    }

    [MethodImpl(Inline)]
    private uint Load(uint address, int width)
    {
        pipeline.Access(address, write: false);
        var (bytes, offset) = address >= RamStart ? (ram, address - RamStart) : (flash, address - flashStart);
        if(offset < (uint)bytes.Length - 3 && (address & width - 1) == 0 && Probe == null)
        {
            ref var source = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(bytes), offset);
            return Unsafe.ReadUnaligned<uint>(ref source) & Mask(width);
        }
        return AccessSlowly(address, width, null);
    }

    [MethodImpl(Inline)]
    private void Store(uint address, int width, uint value)
    {
        pipeline.Access(address, write: true);
        var offset = address - RamStart;
        if(offset < (uint)ram.Length - 3 && (address & width - 1) == 0 && Probe == null && !IsLocked(offset, width))
        {
            ref var target = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(ram), offset);
            var kept = Unsafe.ReadUnaligned<uint>(ref target) & ~Mask(width);
            Unsafe.WriteUnaligned(ref target, kept | value & Mask(width));
            return;
        }
        AccessSlowly(address, width, value & Mask(width));
    }

    [MethodImpl(Inline)]
    private bool IsLocked(uint offset, int width)
    {
        ref var locks = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(locked), offset);
        return (Unsafe.ReadUnaligned<uint>(ref locks) & Mask(width)) != 0;
    }

    [MethodImpl(Inline)]
    private static uint Mask(int width) => uint.MaxValue >> 32 - 8 * width;

    // Writes `value`, or reads if there is none.
    [MethodImpl(Hot)]
    private uint AccessSlowly(uint address, int width, uint? value)
    {
        // The bus splits an unaligned access in two, or in three for a word at an odd address.
        var parts = (address & width - 1) == 0 ? 1 : width == 4 && (address & 1) != 0 ? 3 : 2;
        for(var part = 1; part < parts; part++)
        {
            pipeline.Access(part == parts - 1 ? address + (uint)width - 1 : address + 1, value != null);
        }
        var before = Cycles = accessedAt = Math.Max(Cycles, pipeline.Free - 1);
        var result = AccessBus(address, width, value);
        pipeline.Hold(Cycles - before);
        Probe?.Access(address, result, value != null);
        return result;
    }

    [MethodImpl(Inline)]
    private uint AccessBus(uint address, int width, uint? value)
    {
        // A push writes before it moves the stack pointer, and is the stack's business.
        if(Guard != null && value != null && code.At(pc).Base != ThumbOp.Sp)
        {
            var isBit = (address & BitBandMask) == SramBitBand;
            Guard.Check(isBit ? RamStart + (address - SramBitBand) / 32 : address, isBit ? 1 : width);
        }
        return (address & BitBandMask) is SramBitBand or PeripheralBitBand
            ? AccessBit(address, width, value)
            : Access(address, width, value);
    }

    // Each word of an alias region stands for one bit. A write reads first, which takes one more transfer.
    private uint AccessBit(uint alias, int width, uint? value)
    {
        var address = alias & RegionMask | (alias & ~BitBandMask) >> 5 & ~((uint)width - 1);
        var bit = (int)(alias >> 2) & 8 * width - 1;
        var old = Access(address, width, null);
        if(value is not { } written)
        {
            return old >> bit & 1;
        }
        pipeline.Hold(1);
        Access(address, width, old & ~(1u << bit) | (written & 1) << bit);
        return written;
    }

    [MethodImpl(Hot)]
    private uint Access(uint address, int width, uint? value)
    {
        var isDwt = address - ArmDwt.Start < ArmDwt.Size;
        // The mote's bus warns of a register that is not modelled. Anywhere else the chip itself would fault.
        if(!isDwt && address is < PeripheralStart or (>= PeripheralEnd and < SystemStart) or >= VendorSystemStart)
        {
            CheckMemory(address, width, value != null);
        }
        if(isDwt)
        {
            bus.SteadyFor = 0;
        }
        if(value is not { } written)
        {
            return isDwt ? dwt.Read(address - ArmDwt.Start, width) : bus.Read(address, width);
        }
        if(isDwt)
        {
            dwt.Write(address - ArmDwt.Start, width, written);
        }
        else
        {
            bus.Write(address, width, written);
        }
        return written;
    }

    private void CheckMemory(uint address, int width, bool write)
    {
        if(bus.Find(address, width) is not { } region)
        {
            throw Fault(address < RamStart && address + PushReach >= Sp && Sp < RamStart + PushReach
                ? "ran out of stack"
                : $"{(write ? "wrote" : "read")} address 0x{address:X}, where there is no memory");
        }
        if(write && (region.Bytes == flash || Rom.Holds(address)))
        {
            throw Fault($"wrote address 0x{address:X}, which is in {(Rom.Holds(address) ? "ROM" : "flash")}");
        }
    }

    private readonly uint flashStart;
    private byte[] flash, ram, locked;

    // The cycle of the latest access that went through the bus.
    private long accessedAt;

    private const uint PeripheralEnd = 0x70000000;
    private const uint SystemStart = 0xE0000000, VendorSystemStart = 0xE0100000, RegionMask = 0xF0000000;
    private const uint SramBitBand = 0x22000000, PeripheralBitBand = 0x42000000;

    // How far below the stack pointer one instruction can write.
    private const uint PushReach = 64;
}
