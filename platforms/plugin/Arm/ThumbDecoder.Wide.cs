using System.Numerics;
using static Antmicro.Renode.Peripherals.Motes.Arm.ThumbOp;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// The 32-bit encodings (ARMv7-M Architecture Reference Manual, A5.3). Bits 31 to 16 are the first halfword.
internal readonly partial struct ThumbDecoder
{
    private ThumbOp Wide() => Field(28, 25) switch
    {
        0b0100 when Bit(22) => Bit(24) || Bit(21) ? Dual() : ExclusiveOrTable(),
        0b0100 when Bit(24) != Bit(23) => Multiple(Bit(20), Rn, Field(15, 0), decrement: Bit(24), writeBack: Bit(21)),
        0b0101 => Shifted(Arithmetic(Rm, 0), Field(5, 4), Imm5),
        >= 0b1000 and <= 0b1011 when Bit(15) => BranchOrControl(),
        0b1000 or 0b1010 => ModifiedImmediate(),
        0b1001 or 0b1011 => PlainImmediate(),
        0b1100 => LoadOrStore(),
        0b1101 when !Bit(24) => Field(15, 12) == 15 ? RegisterOperation() : Undefined(),
        0b1101 => Multiply(),
        _ => Undefined(),
    };

    private ThumbOp Arithmetic(uint rm, uint imm)
    {
        var kind = Field(24, 21) switch
        {
            0 => OpKind.And,
            1 => OpKind.Bic,
            2 => OpKind.Orr,
            3 => OpKind.Orn,
            4 => OpKind.Eor,
            8 => OpKind.Add,
            10 => OpKind.Adc,
            11 => OpKind.Sbc,
            13 => OpKind.Sub,
            14 => OpKind.Rsb,
            _ => OpKind.Undefined,
        };
        var compares = Rd == Pc && Bit(20) && kind is OpKind.And or OpKind.Eor or OpKind.Add or OpKind.Sub;
        var moves = Rn == Pc && kind is OpKind.Orr or OpKind.Orn;
        var flags = Bit(20) ? FlagUse.Sets : FlagUse.Keeps;
        return Plain(kind, compares ? Discard : Rd, moves ? Zero : Rn, rm, imm, flags);
    }

    private ThumbOp ModifiedImmediate()
    {
        if(Imm12 >= 0x400)
        {
            return Arithmetic(Zero, BitOperations.RotateRight(0x80 | Imm12 & 0x7F, (int)(Imm12 >> 7))) with
            {
                Shift = Bit(20) ? ShiftKind.Constant : ShiftKind.None,
            };
        }
        var copies = (Imm12 >> 8) switch { 0 => 1u, 1 => 0x00010001u, 2 => 0x01000100u, _ => 0x01010101u };
        return Arithmetic(Zero, Field(7, 0) * copies);
    }

    private ThumbOp PlainImmediate()
    {
        var (lsb, top) = (Imm5, Field(4, 0));
        var offset = Bit(23) ? 0 - Imm12 : Imm12;
        return Field(24, 20) switch
        {
            0b00000 or 0b01010 when Rn == Pc => Plain(OpKind.Orr, Rd, imm: AlignedPc + offset),
            0b00000 or 0b01010 => Plain(OpKind.Add, Rd, Rn, imm: offset),
            0b00100 => Plain(OpKind.Orr, Rd, imm: Rn << 12 | Imm12),
            0b01100 => Plain(OpKind.Movt, Rd, Rd, imm: (Rn << 12 | Imm12) << 16),
            0b10000 or 0b10010 or 0b11000 or 0b11010 when !Bit(21) || lsb != 0 => Saturate(lsb, top),
            0b10100 or 0b11100 when lsb + top < 32 => Extract(!Bit(23), Rd, Rn, lsb, top + 1),
            0b10110 when top >= lsb => Insert(lsb, top),
            _ => Undefined(),
        };
    }

    private ThumbOp Saturate(uint shift, uint width)
    {
        var op = Plain(Bit(23) ? OpKind.Usat : OpKind.Ssat, Rd, rm: Rn);
        return Shifted(op, Field(21, 20), shift) with { Width = (byte)width };
    }

    // BFI, or BFC where Rn is the PC.
    private ThumbOp Insert(uint lsb, uint msb)
    {
        var mask = (2u << (int)msb) - (1u << (int)lsb);
        return Plain(OpKind.Bfi, Rd, Rn == Pc ? Zero : Rn, imm: mask) with { Amount = (byte)lsb };
    }

    private ThumbOp BranchOrControl()
    {
        var (s, j1, j2) = (Field(26, 26), Field(13, 13), Field(11, 11));
        if(Bit(12))
        {
            var offset = s << 24 | (1 ^ j1 ^ s) << 23 | (1 ^ j2 ^ s) << 22 | Field(25, 16) << 12 | Field(10, 0) << 1;
            return Branch(SignExtend(offset, 25), link: Bit(14) ? Lr : Discard);
        }
        if(Bit(14))
        {
            return Undefined();
        }
        if(Field(25, 23) != 0b111)
        {
            var offset = s << 20 | j2 << 19 | j1 << 18 | Field(21, 16) << 12 | Field(10, 0) << 1;
            return Branch(SignExtend(offset, 21), condition: Field(25, 22));
        }
        return (Field(26, 20), Field(7, 4)) switch
        {
            (0x38, _) => Plain(OpKind.Msr, rn: Rn, imm: Field(7, 0)),
            (0x3A, _) when Field(10, 8) == 0 => Hint(Field(7, 0)),
            (0x3B, 2) => Plain(OpKind.Clrex),
            (0x3B, 4 or 5) => Plain(OpKind.Barrier),
            (0x3B, 6) => Plain(OpKind.Isb),
            (0x3E, _) => Plain(OpKind.Mrs, Rd, imm: Field(7, 0)),
            _ => Undefined(),
        };
    }

    private ThumbOp LoadOrStore()
    {
        var (load, signed, width) = (Bit(20), Bit(24), 1u << (int)Field(22, 21));
        var kind = !load ? OpKind.Store : signed ? OpKind.LoadSigned : OpKind.Load;
        var offset = Bit(9) ? (int)Field(7, 0) : -(int)Field(7, 0);
        var (index, writeBack) = (Bit(10), Bit(8));
        return width == 8 || (signed && (!load || width == 4)) ? Undefined()
            // PLD and PLI.
            : load && Rt == Pc && width < 4 ? Plain(OpKind.Nop)
            : Bit(23) || Rn == Pc ? Single(kind, width, Rt, Rn, Bit(23) ? (int)Field(11, 0) : -(int)Field(11, 0))
            : Field(11, 6) == 0 ? Single(kind, width, Rt, Rn, 0, Rm, Field(5, 4))
            : Bit(11) && (index || writeBack)
                ? Single(kind, width, Rt, Rn, index ? offset : 0, step: writeBack ? offset : null)
            : Undefined();
    }

    private ThumbOp Dual()
    {
        var offset = (Bit(23) ? 4 : -4) * (int)Field(7, 0);
        var kind = Bit(20) ? OpKind.LoadDual : OpKind.StoreDual;
        var op = Access(kind, 4, Rt, Rn, Bit(24) ? offset : 0, step: Bit(21) ? offset : null);
        return op with { Ra = (byte)Rd, Writes = (ushort)(op.Writes | (Bit(20) ? Set(Rd) : 0)) };
    }

    private ThumbOp ExclusiveOrTable() => (Bit(23), Bit(20), Field(7, 4)) switch
    {
        (false, true, _) => Access(OpKind.LoadExclusive, 4, Rt, Rn, 4 * (int)Field(7, 0)),
        (false, false, _) => Access(OpKind.StoreExclusive, 4, Rt, Rn, 4 * (int)Field(7, 0)) with { Ra = (byte)Rd },
        (true, true, 4 or 5) => Access(OpKind.LoadExclusive, 1 + Field(4, 4), Rt, Rn, 0),
        (true, false, 4 or 5) => Access(OpKind.StoreExclusive, 1 + Field(4, 4), Rt, Rn, 0) with { Ra = (byte)Rm },
        (true, true, 0 or 1) => TableBranch(shift: Field(4, 4)),
        _ => Undefined(),
    };

    // A table is not aligned to a word as a literal is.
    private ThumbOp TableBranch(uint shift) =>
        Access(OpKind.TableBranch, 1 + shift, Discard, Rn, Rn == Pc ? (int)(ReadPc & 2) : 0, Rm, shift);

    private ThumbOp RegisterOperation() => (Field(23, 20), Field(7, 4)) switch
    {
        (< 8, 0) => ShiftByRegister(Rd, Rn, Rm, Field(22, 21), Bit(20) ? FlagUse.Sets : FlagUse.Keeps),
        (0 or 1 or 4 or 5, >= 8) when Rn == Pc => Extract(!Bit(20), Rd, Rm, 8 * Field(5, 4), Bit(22) ? 8u : 16u),
        (9, 8) => Plain(OpKind.Rev, Rd, rm: Rm),
        (9, 9) => Plain(OpKind.Rev16, Rd, rm: Rm),
        (9, 10) => Plain(OpKind.Rbit, Rd, rm: Rm),
        (9, 11) => Plain(OpKind.Revsh, Rd, rm: Rm),
        (11, 8) => Plain(OpKind.Clz, Rd, rm: Rm),
        _ => Undefined(),
    };

    // A long product has its high word in Rd and its low word in Ra.
    private ThumbOp Multiply()
    {
        var kind = (Field(23, 20), Field(7, 4)) switch
        {
            (0, 0) => Rt == Pc ? OpKind.Mul : OpKind.Mla,
            (0, 1) => OpKind.Mls,
            (8, 0) => OpKind.Smull,
            (9, 15) => OpKind.Sdiv,
            (10, 0) => OpKind.Umull,
            (11, 15) => OpKind.Udiv,
            (12, 0) => OpKind.Smlal,
            (14, 0) => OpKind.Umlal,
            _ => OpKind.Undefined,
        };
        var ra = kind is OpKind.Mul or OpKind.Sdiv or OpKind.Udiv ? Zero : (byte)Rt;
        return Plain(kind, Rd, Rn, Rm) with { Ra = ra };
    }

    private uint Rn => Field(19, 16);

    private uint Rt => Field(15, 12);

    private uint Rd => Field(11, 8);

    private uint Rm => Field(3, 0);

    private uint Imm5 => Field(14, 12) << 2 | Field(7, 6);

    private uint Imm12 => Field(26, 26) << 11 | Field(14, 12) << 8 | Field(7, 0);
}
