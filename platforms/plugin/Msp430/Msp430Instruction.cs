namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// Mov to And have their opcodes as values. The MSP430X's address instructions are the same operations on 20 bits.
public enum Msp430Op : byte
{
    Illegal,
    Mov = 4, Add, Addc, Subc, Sub, Cmp, Dadd, Bit, Bic, Bis, Xor, And,
    Rrc, Swpb, Rra, Sxt, Push, Call, Reti,
    Jump, PushMany, PopMany,
}

// The symbolic mode is decoded as Absolute, and the PC and the constant generators as Constant.
public enum Msp430Mode : byte { Register, Constant, Indexed, Absolute, Indirect, Increment }

// How the core's fast loop runs an instruction. It leaves the first three kinds to Step.
public enum Msp430Form : byte
{
    General, FromModule, ToModule,
    Mov, Add, Addc, Subc, Sub, Cmp, Bit, Bic, Bis, Xor, And, Rrc, Swpb, Rra, Sxt,
    Nop, ClearCarry, DisableInterrupts, EnableInterrupts,
    LoadByte, LoadWord, StoreByte, StoreWord, FromMemory, ToMemory,
    Jne, Jeq, Jnc, Jc, Jn, Jge, Jl, Jmp,
    Push, Call, Return, GrowStack,
}

// Where there is no register, Register is R3, which reads as zero. So a register's or a constant's value,
// and the address of anything else, is always that of Register plus Value.
public record struct Msp430Operand(Msp430Mode Mode, byte Register, byte Increment = 0, uint Value = 0)
{
    public static Msp430Operand Constant(uint value) => new(Msp430Mode.Constant, Msp430Core.Zero, 0, value);

    public static Msp430Operand Absolute(uint address) => new(Msp430Mode.Absolute, Msp430Core.Zero, 0, address);

    public readonly bool Is(int register) => Mode == Msp430Mode.Register && Register == register;

    public readonly bool InMemory => Mode > Msp430Mode.Constant;
}

// One decoded instruction.
public struct Msp430Instruction
{
    public readonly bool WritesTarget => Op is >= Msp430Op.Mov and <= Msp430Op.Sxt and not (Msp430Op.Cmp or Msp430Op.Bit);

    // Whether the instruction after it may be the next to run.
    public readonly bool FallsThrough =>
        Op is not (Msp430Op.Illegal or Msp430Op.Reti) && Form != Msp430Form.Jmp && !(WritesTarget && Target.Is(Msp430Core.PC));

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
