namespace Antmicro.Renode.Peripherals.Motes.Avr;

// What an instruction does, once decoded. Instructions that differ only in an operand share one.
public enum AvrOp : byte
{
    Undecoded,

    // Stands in for the instruction at address 0, so that the core sees a restart.
    Entry,

    // Arithmetic and logic
    Add, Adc, Sub, Sbc, Subi, Sbci, Cp, Cpc, Cpi, And, Andi, Or, Ori, Eor, Com, Neg, Inc, Dec,
    Asr, Lsr, Ror, Swap, Adiw, Sbiw, Mov, Movw, Ldi, Bld, Bst,

    Mul, MulOther,

    // Loads
    Ldd, LdIncrement, LdDecrement, Lds, In, Pop, Lpm,

    // Stores
    Std, StIncrement, StDecrement, Sts, Out, Push, SetIoBit,

    // Branches
    Rjmp, Jmp, Ijmp, Rcall, Call, Icall, Ret, Reti, Brbs, Brbc, Cpse, Sbrc, Sbrs, SkipOnIoBit,

    Nop, Bset, Bclr, Sei, Sleep, Wdr, Spm, Illegal,
}
