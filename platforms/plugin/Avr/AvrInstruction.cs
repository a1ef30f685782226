using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// A decoded instruction of the AVRe+ set (Microchip DS40002198, "AVR Instruction Set Manual").
// D is a register or an I/O address. R is the other register, a constant, or a mask. K is an address or an offset.
public readonly record struct AvrInstruction(AvrOp Op, byte D = 0, byte R = 0, byte Flags = 0, int K = 0)
{
    // `pc` is the word address of `word`, and `next` the word after it.
    public static AvrInstruction Decode(int pc, int word, int next)
    {
        var (d, r) = ((byte)(word >> 4 & 31), (byte)(word & 15 | word >> 5 & 16));
        var (upper, constant) = ((byte)(d | 16), (byte)(word & 15 | word >> 4 & 0xF0));
        var mask = (byte)(1 << (word & 7));
        return (word >> 10) switch
        {
            0 => DecodeWide(word),
            < 12 => new(TwoRegisterOps[(word >> 10) - 1], d, r),
            < 32 => new(ImmediateOps[(word >> 12) - 3], upper, constant),
            < 36 or (>= 40 and < 44) => DecodeDisplaced(word, d),
            36 => DecodeTransfer(word, d, next),
            37 when (word & 0x200) == 0 => DecodeOneRegister(word, d, next),
            37 => DecodeWordImmediate(word),
            38 => DecodeIoBit(word, mask),
            39 => new(AvrOp.Mul, d, r),
            < 48 => new((word & 0x800) == 0 ? AvrOp.In : AvrOp.Out, d, K: IoBase + (word & 15 | word >> 5 & 0x30)),
            < 56 => new(word < 0xD000 ? AvrOp.Rjmp : AvrOp.Rcall, K: pc + 1 + (word << 20 >> 20)),
            < 60 => new(AvrOp.Ldi, upper, constant),
            < 62 => new((word & 0x400) == 0 ? AvrOp.Brbs : AvrOp.Brbc, 0, mask, K: pc + 1 + (word << 22 >> 25)),
            _ => new((word & 8) == 0 ? BitOps[word >> 9 & 3] : AvrOp.Illegal, d, mask),
        };
    }

    // JMP, CALL, LDS and STS take two words, which matters to an instruction that skips them.
    public static bool IsLong(int word) => (word & 0xFE0C) == 0x940C || (word & 0xFC0F) == 0x9000;

    public InstructionClass Class => Op switch
    {
        < AvrOp.Mul => InstructionClass.Alu,
        < AvrOp.Ldd => InstructionClass.Multiply,
        < AvrOp.Std => InstructionClass.Load,
        < AvrOp.Rjmp => InstructionClass.Store,
        < AvrOp.Nop => InstructionClass.Branch,
        _ => InstructionClass.Other,
    };

    // Flags of MulOther.
    public const byte SignedD = 1, SignedR = 2, Fractional = 4;

    // Flags of Lpm.
    public const byte Increment = 1, Extended = 2;

    public const byte X = 26, Y = 28, Z = 30;

    // Where I/O address 0 is in the data space.
    public const int IoBase = 0x20;

    private static AvrInstruction DecodeWide(int word)
    {
        var (d, r) = (word >> 4 & 15, word & 15);
        return (word >> 8) switch
        {
            0 => new(word == 0 ? AvrOp.Nop : AvrOp.Illegal),
            1 => new(AvrOp.Movw, (byte)(2 * d), (byte)(2 * r)),
            2 => new(AvrOp.MulOther, (byte)(16 + d), (byte)(16 + r), SignedD | SignedR),
            _ => new(AvrOp.MulOther, (byte)(16 + (d & 7)), (byte)(16 + (r & 7)), MultiplyFlags[d >> 2 & 2 | r >> 3]),
        };
    }

    private static AvrInstruction DecodeDisplaced(int word, byte d)
    {
        var pointer = (word & 8) == 0 ? Z : Y;
        var displacement = word & 7 | word >> 7 & 0x18 | word >> 8 & 0x20;
        return new((word & 0x200) == 0 ? AvrOp.Ldd : AvrOp.Std, d, pointer, K: displacement);
    }

    private static AvrInstruction DecodeWordImmediate(int word)
    {
        var pair = (byte)(24 + (word >> 3 & 6));
        var constant = (byte)(word & 15 | word >> 2 & 0x30);
        return new((word & 0x100) == 0 ? AvrOp.Adiw : AvrOp.Sbiw, pair, constant);
    }

    // CBI, SBIC, SBI and SBIS. Flags is the bit as it is to be set, or as it must be for a skip.
    private static AvrInstruction DecodeIoBit(int word, byte mask)
    {
        var level = (byte)((word & 0x200) == 0 ? 0 : mask);
        var address = IoBase + (word >> 3 & 31);
        return new((word & 0x100) == 0 ? AvrOp.SetIoBit : AvrOp.SkipOnIoBit, 0, mask, level, address);
    }

    private static AvrInstruction DecodeTransfer(int word, byte d, int next)
    {
        var (store, form) = ((word & 0x200) != 0, word & 15);
        var pointer = form >= 12 ? X : form >= 8 ? Y : Z;
        return form switch
        {
            0 => new(store ? AvrOp.Sts : AvrOp.Lds, d, K: next),
            1 or 9 or 13 => new(store ? AvrOp.StIncrement : AvrOp.LdIncrement, d, pointer),
            2 or 10 or 14 => new(store ? AvrOp.StDecrement : AvrOp.LdDecrement, d, pointer),
            >= 4 and < 8 when !store => new(AvrOp.Lpm, d, Flags: (byte)(form & 3)),
            12 => new(store ? AvrOp.Std : AvrOp.Ldd, d, X),
            15 => new(store ? AvrOp.Push : AvrOp.Pop, d),
            _ => new(AvrOp.Illegal),
        };
    }

    private static AvrInstruction DecodeOneRegister(int word, byte d, int next) => word switch
    {
        0x9409 => new(AvrOp.Ijmp),
        0x9478 => new(AvrOp.Sei),
        0x9508 => new(AvrOp.Ret),
        0x9509 => new(AvrOp.Icall),
        0x9518 => new(AvrOp.Reti),
        0x9588 => new(AvrOp.Sleep),
        0x9598 => new(AvrOp.Nop), // BREAK, with no debugger
        0x95A8 => new(AvrOp.Wdr),
        0x95C8 => new(AvrOp.Lpm),
        0x95D8 => new(AvrOp.Lpm, Flags: Extended),
        0x95E8 => new(AvrOp.Spm),
        _ when (word & 0x10F) == 8 => new((word & 0x80) == 0 ? AvrOp.Bset : AvrOp.Bclr, 0, (byte)(1 << (d & 7))),
        _ => (word & 15) switch
        {
            < 8 => new(OneRegisterOps[word & 7], d),
            10 => new(AvrOp.Dec, d),
            >= 12 => new((word & 2) == 0 ? AvrOp.Jmp : AvrOp.Call, K: (d << 1 | word & 1) << 16 | next),
            _ => new(AvrOp.Illegal),
        },
    };

    private static readonly AvrOp[] TwoRegisterOps =
    [
        AvrOp.Cpc, AvrOp.Sbc, AvrOp.Add, AvrOp.Cpse, AvrOp.Cp, AvrOp.Sub,
        AvrOp.Adc, AvrOp.And, AvrOp.Eor, AvrOp.Or, AvrOp.Mov,
    ];

    private static readonly AvrOp[] ImmediateOps = [AvrOp.Cpi, AvrOp.Sbci, AvrOp.Subi, AvrOp.Ori, AvrOp.Andi];

    private static readonly AvrOp[] OneRegisterOps =
        [AvrOp.Com, AvrOp.Neg, AvrOp.Swap, AvrOp.Inc, AvrOp.Illegal, AvrOp.Asr, AvrOp.Lsr, AvrOp.Ror];

    private static readonly AvrOp[] BitOps = [AvrOp.Bld, AvrOp.Bst, AvrOp.Sbrc, AvrOp.Sbrs];

    // MULSU, FMUL, FMULS and FMULSU.
    private static readonly byte[] MultiplyFlags =
        [SignedD, Fractional, Fractional | SignedD | SignedR, Fractional | SignedD];
}
