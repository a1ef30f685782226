using System.Numerics;
using static Antmicro.Renode.Peripherals.Motes.Arm.ThumbOp;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Decodes ARMv7-M without the DSP and floating-point extensions (ARMv7-M Architecture Reference Manual, A5).
// This file builds the operations. The other two hold the 16-bit and the 32-bit encodings.
internal readonly partial struct ThumbDecoder(uint address, uint bits)
{
    public static bool IsWide(uint firstHalf) => firstHalf >= 0xE800;

    // A 32-bit instruction has its first halfword on top.
    public ThumbOp Decode()
    {
        var wide = bits > 0xFFFF;
        var op = wide ? Wide() : Narrow();
        (op.Size, op.Encoding) = ((byte)(wide ? 4 : 2), bits);
        if(op.Rd == Pc || op.Rn == Pc || op.Rm == Pc || op.Ra == Pc || op.Base == Pc)
        {
            op.Kind = OpKind.Undefined;
        }
        var readsSp = op.Kind == OpKind.Sub && op.Rn == Sp;
        if(!wide && op.Kind is (>= OpKind.Add and <= OpKind.Mul) or OpKind.Nop && op.Rd != Sp && !readsSp)
        {
            op.Traits |= OpTraits.TakesIt;
        }
        if(op.Kind != OpKind.It && (op.Traits & OpTraits.EarlyBranch) == 0)
        {
            op.Traits |= OpTraits.Ordinary;
        }
        return op;
    }

    private static ThumbOp Plain(
        OpKind kind, uint rd = Discard, uint rn = Zero, uint rm = Zero, uint imm = 0,
        FlagUse flags = FlagUse.Keeps) => new()
    {
        Kind = kind, Rd = (byte)rd, Rn = (byte)rn, Rm = (byte)rm, Ra = Zero, Base = Discard, Imm = imm, Flags = flags,
        Condition = Always, Writes = Set(rd),
        Traits = kind switch
        {
            OpKind.Nop => OpTraits.Nop,
            OpKind.Mul => flags == FlagUse.Keeps ? OpTraits.None : OpTraits.LateFlags,
            (> OpKind.Mul and <= OpKind.StoreMultiple) or OpKind.Mrs or OpKind.Msr => OpTraits.Multicycle,
            _ => OpTraits.None,
        },
    };

    private static ThumbOp Undefined() => Plain(OpKind.Undefined);

    // `type` and `amount` as they are encoded.
    private static ThumbOp Shifted(ThumbOp op, uint type, uint amount) => (type, amount) switch
    {
        (0, 0) => op,
        (3, 0) => op with { Shift = ShiftKind.Rrx },
        _ => op with { Shift = ShiftKind.Lsl + (byte)type, Amount = (byte)(amount == 0 ? 32 : amount) },
    };

    private static ThumbOp ShiftByRegister(uint rd, uint rn, uint rm, uint type, FlagUse flags) =>
        Plain(OpKind.ShiftByRegister, rd, rn, rm, flags: flags) with { Amount = (byte)(ShiftKind.Lsl + (byte)type) };

    // Rotates Rn right by `lsb`, and keeps `width` bits.
    private static ThumbOp Extract(bool signed, uint rd, uint rn, uint lsb, uint width) =>
        Plain(signed ? OpKind.Sbfx : OpKind.Ubfx, rd, rn, imm: 32 - width) with { Amount = (byte)lsb };

    // The address is Rn + (Rm << shift) + offset, and a `step` writes Rn back.
    private ThumbOp Access(
        OpKind kind, uint width, uint rt, uint rn, int offset, uint rm = Zero, uint shift = 0, int? step = null)
    {
        var store = kind is >= OpKind.Store and <= OpKind.StoreMultiple;
        var op = rn == Pc && !store
            ? Plain(kind, rt, Zero, rm, AlignedPc + (uint)offset)
            : Plain(kind, rt, rn, rm, (uint)offset);
        (op.Width, op.Amount, op.AddressRegisters) = ((byte)width, (byte)shift, (ushort)(Set(op.Rn) | Set(rm)));
        (op.Base, op.Step) = (step == null ? Discard : (byte)rn, (short)(step ?? 0));
        op.Writes = (ushort)((store ? 0 : Set(rt)) | Set(op.Base));
        op.Traits |= step == null || store ? OpTraits.None : OpTraits.LateResult;
        return op;
    }

    // One register, with the rules by which loads and stores overlap.
    private ThumbOp Single(
        OpKind kind, uint width, uint rt, uint rn, int offset, uint rm = Zero, uint shift = 0, int? step = null)
    {
        var op = Access(kind, width, rt, rn, offset, rm, shift, step);
        op.Traits |= step == null ? OpTraits.FollowsAccess : OpTraits.None;
        if(kind == OpKind.Load && rt == Pc)
        {
            return op with { Kind = OpKind.LoadPc, Rd = Discard };
        }
        op.Traits |= kind switch
        {
            OpKind.Store when rm != Zero => OpTraits.LeadsNop,
            OpKind.Store when step != null => OpTraits.LeadsNop | OpTraits.LeadsSkipped,
            _ when rt == Sp => OpTraits.None,
            _ => OpTraits.LeadsAccess | OpTraits.LeadsNop | OpTraits.LeadsSkipped,
        };
        return op;
    }

    private ThumbOp Multiple(bool load, uint rn, uint list, bool decrement, bool writeBack)
    {
        var bytes = 4 * BitOperations.PopCount(list);
        var step = decrement ? -bytes : bytes;
        var kind = load ? OpKind.LoadMultiple : OpKind.StoreMultiple;
        var op = Access(kind, 4, Discard, rn, Math.Min(step, 0), step: writeBack ? step : null);
        op.List = (ushort)list;
        op.Writes |= (ushort)(load ? list : 0);
        return list == 0 || rn == Pc || (!load && list >> Pc != 0) ? Undefined() : op;
    }

    private ThumbOp Branch(int offset, uint condition = Always, uint link = Discard)
    {
        var op = Plain(OpKind.Branch, link, imm: ReadPc + (uint)offset);
        return op with { Condition = (byte)condition, Traits = OpTraits.EarlyBranch, Writes = 0 };
    }

    private static ThumbOp Hint(uint number) =>
        Plain(number switch { 2 => OpKind.Wfe, 3 => OpKind.Wfi, 4 => OpKind.Sev, _ => OpKind.Nop });

    private static ushort Set(uint register) => (ushort)(1 << (int)register);

    private static int SignExtend(uint value, int width) => (int)value << 32 - width >> 32 - width;

    private uint Field(int high, int low) => bits >> low & (2u << high - low) - 1;

    private bool Bit(int position) => (bits >> position & 1) != 0;

    private uint ReadPc => address + 4;

    private uint AlignedPc => ReadPc & ~3u;
}
