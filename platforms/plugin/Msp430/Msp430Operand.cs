namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// Where there is no register, Register is R3, which reads as zero. So a register's or a constant's value,
// and the address of anything else, is always that of Register plus Value.
public record struct Msp430Operand(Msp430Mode Mode, byte Register, byte Increment = 0, uint Value = 0)
{
    public static Msp430Operand Constant(uint value) => new(Msp430Mode.Constant, Msp430Core.Zero, 0, value);

    public static Msp430Operand Absolute(uint address) => new(Msp430Mode.Absolute, Msp430Core.Zero, 0, address);

    public readonly bool Is(int register) => Mode == Msp430Mode.Register && Register == register;

    public readonly bool InMemory => Mode > Msp430Mode.Constant;
}
