using static Antmicro.Renode.Peripherals.Motes.Arm.ThumbOp;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// The 16-bit encodings (ARMv7-M Architecture Reference Manual, A5.2).
internal readonly partial struct ThumbDecoder
{
    private ThumbOp Narrow()
    {
        const FlagUse S = FlagUse.SetsOutsideIt;
        var (low, middle, high, imm5, imm8) = (Field(2, 0), Field(5, 3), Field(10, 8), Field(10, 6), Field(7, 0));
        var transfer = Bit(11) ? OpKind.Load : OpKind.Store;
        return Field(15, 11) switch
        {
            <= 0b00010 => Shifted(Plain(OpKind.Orr, low, Zero, middle, flags: S), Field(12, 11), imm5),
            0b00011 when Bit(10) => Plain(Bit(9) ? OpKind.Sub : OpKind.Add, low, middle, imm: Field(8, 6), flags: S),
            0b00011 => Plain(Bit(9) ? OpKind.Sub : OpKind.Add, low, middle, Field(8, 6), flags: S),
            0b00100 => Plain(OpKind.Orr, high, imm: imm8, flags: S),
            0b00101 => Plain(OpKind.Sub, Discard, high, imm: imm8, flags: FlagUse.Sets),
            0b00110 => Plain(OpKind.Add, high, high, imm: imm8, flags: S),
            0b00111 => Plain(OpKind.Sub, high, high, imm: imm8, flags: S),
            0b01000 => Bit(10) ? HighRegisters() : NarrowArithmetic(low, middle),
            0b01001 => Single(OpKind.Load, 4, high, Pc, (int)imm8 * 4),
            0b01010 or 0b01011 => NarrowRegisterOffset(low, middle, Field(8, 6)),
            0b01100 or 0b01101 => Single(transfer, 4, low, middle, (int)imm5 * 4),
            0b01110 or 0b01111 => Single(transfer, 1, low, middle, (int)imm5),
            0b10000 or 0b10001 => Single(transfer, 2, low, middle, (int)imm5 * 2),
            0b10010 or 0b10011 => Single(transfer, 4, high, Sp, (int)imm8 * 4),
            0b10100 => Plain(OpKind.Orr, high, imm: AlignedPc + imm8 * 4),
            0b10101 => Plain(OpKind.Add, high, Sp, imm: imm8 * 4),
            0b10110 or 0b10111 => Miscellaneous(low, middle, imm8),
            // A load that includes its base overwrites what it has written back.
            0b11000 or 0b11001 => Multiple(Bit(11), high, imm8, decrement: false, writeBack: true),
            0b11010 or 0b11011 => Field(11, 8) switch
            {
                14 => Undefined(),
                15 => Plain(OpKind.Svc),
                var condition => Branch(SignExtend(imm8 * 2, 9), condition),
            },
            _ => Branch(SignExtend(Field(10, 0) * 2, 12)),
        };
    }

    private ThumbOp NarrowArithmetic(uint rdn, uint rm)
    {
        const FlagUse S = FlagUse.SetsOutsideIt;
        return Field(9, 6) switch
        {
            0 => Plain(OpKind.And, rdn, rdn, rm, flags: S),
            1 => Plain(OpKind.Eor, rdn, rdn, rm, flags: S),
            2 or 3 or 4 => ShiftByRegister(rdn, rdn, rm, Field(9, 6) - 2, S),
            5 => Plain(OpKind.Adc, rdn, rdn, rm, flags: S),
            6 => Plain(OpKind.Sbc, rdn, rdn, rm, flags: S),
            7 => ShiftByRegister(rdn, rdn, rm, 3, S),
            8 => Plain(OpKind.And, Discard, rdn, rm, flags: FlagUse.Sets),
            9 => Plain(OpKind.Rsb, rdn, rm, flags: S),
            10 => Plain(OpKind.Sub, Discard, rdn, rm, flags: FlagUse.Sets),
            11 => Plain(OpKind.Add, Discard, rdn, rm, flags: FlagUse.Sets),
            12 => Plain(OpKind.Orr, rdn, rdn, rm, flags: S),
            13 => Plain(OpKind.Mul, rdn, rdn, rm, flags: S),
            14 => Plain(OpKind.Bic, rdn, rdn, rm, flags: S),
            _ => Plain(OpKind.Orn, rdn, Zero, rm, flags: S),
        };
    }

    private ThumbOp HighRegisters()
    {
        var rdn = Field(7, 7) << 3 | Field(2, 0);
        var (rm, imm) = Field(6, 3) == Pc ? (Zero, ReadPc) : (Field(6, 3), 0u);
        var early = rm == Lr ? OpTraits.EarlyBranch : OpTraits.None;
        var link = Bit(7) ? Lr : Discard;
        return Field(9, 8) switch
        {
            // The chip stalls ADD PC as if its address needed R0.
            0 when rdn == Pc => Plain(OpKind.AddPc, rm: rm, imm: imm + ReadPc) with { AddressRegisters = Set(0) },
            0 => Plain(OpKind.Add, rdn, rdn, rm, imm),
            1 => Plain(OpKind.Sub, Discard, rdn, rm, imm, FlagUse.Sets),
            2 when rdn == Pc => Plain(OpKind.MovePc, rm: rm, imm: imm) with { Traits = early },
            2 => Plain(OpKind.Orr, rdn, Zero, rm, imm),
            _ => Plain(OpKind.BranchExchange, link, rm: rm, imm: imm) with { Traits = early, Writes = 0 },
        };
    }

    private ThumbOp NarrowRegisterOffset(uint rt, uint rn, uint rm)
    {
        var (kind, width) = Field(11, 9) switch
        {
            0 => (OpKind.Store, 4u),
            1 => (OpKind.Store, 2u),
            2 => (OpKind.Store, 1u),
            3 => (OpKind.LoadSigned, 1u),
            4 => (OpKind.Load, 4u),
            5 => (OpKind.Load, 2u),
            6 => (OpKind.Load, 1u),
            _ => (OpKind.LoadSigned, 2u),
        };
        return Single(kind, width, rt, rn, 0, rm);
    }

    private ThumbOp Miscellaneous(uint rd, uint rm, uint imm8) => Field(11, 8) switch
    {
        0b0000 => Plain(Bit(7) ? OpKind.Sub : OpKind.Add, Sp, Sp, imm: Field(6, 0) * 4),
        0b0001 or 0b0011 or 0b1001 or 0b1011 =>
            Plain(Bit(11) ? OpKind.Cbnz : OpKind.Cbz, rn: rd, imm: ReadPc + Field(9, 9) * 64 + Field(7, 3) * 2),
        0b0010 => Extract(!Bit(7), rd, rm, 0, Bit(6) ? 8u : 16u),
        0b0100 or 0b0101 => Multiple(load: false, Sp, Field(8, 8) << Lr | imm8, decrement: true, writeBack: true),
        0b0110 when Field(7, 5) == 0b011 => Plain(OpKind.Cps, imm: Field(4, 0)),
        0b1010 when Field(7, 6) == 0 => Plain(OpKind.Rev, rd, rm: rm),
        0b1010 when Field(7, 6) == 1 => Plain(OpKind.Rev16, rd, rm: rm),
        0b1010 when Field(7, 6) == 3 => Plain(OpKind.Revsh, rd, rm: rm),
        0b1100 or 0b1101 => Multiple(load: true, Sp, Field(8, 8) << Pc | imm8, decrement: false, writeBack: true),
        0b1110 => Plain(OpKind.Breakpoint),
        0b1111 => Field(3, 0) != 0 ? Plain(OpKind.It, imm: imm8) : Hint(Field(7, 4)),
        _ => Undefined(),
    };
}
