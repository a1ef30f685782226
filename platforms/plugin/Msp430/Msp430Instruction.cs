namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// One decoded instruction.
public struct Msp430Instruction
{
    public readonly bool WritesTarget =>
        Op is >= Msp430Op.Mov and <= Msp430Op.Sxt and not (Msp430Op.Cmp or Msp430Op.Bit);

    // Whether the instruction after it may be the next to run.
    public readonly bool FallsThrough =>
        Op is not (Msp430Op.Illegal or Msp430Op.Reti)
        && Form != Msp430Form.Jmp
        && !(WritesTarget && Target.Is(Msp430Core.PC));

    // By how many bytes an addition to SP, or a subtraction from it, lowers it.
    public readonly int Growth => (int)(Op == Msp430Op.Sub ? Source.Value : ~Source.Value + 1) << Shift >> Shift;

    // What Push, Call and Jump take is their Source. What Rrc to Sxt work on is their Target.
    public Msp430Operand Source, Target;

    public uint Address;

    // The index in Msp430Program of where a jump or a call leads, or 0 until that is known.
    public int Link;

    // How often a jump, a call or a return has led here, until there is a compiled stretch.
    public int Heat;

    public Msp430Op Op;

    public Msp430Form Form;

    // 32 less the width in bits: shifted by this, any operand has its sign in bit 31.
    public byte Shift;

    public byte Length, Cycles;

    // How often it runs, or how many registers it pushes or pops; or InRegister plus the register that decides.
    public byte Count;

    // Wide: indexed addresses have 20 bits, even from a register that points into the lower 64 KB.
    public bool Wide, ZeroCarry;

    public const byte Bits8 = 24, Bits16 = 16, Bits20 = 12, InRegister = 0x80;
}
