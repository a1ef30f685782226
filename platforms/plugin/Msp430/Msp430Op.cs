namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// Mov to And have their opcodes as values. The MSP430X's address instructions are the same operations on 20 bits.
public enum Msp430Op : byte
{
    Illegal,
    Mov = 4, Add, Addc, Subc, Sub, Cmp, Dadd, Bit, Bic, Bis, Xor, And,
    Rrc, Swpb, Rra, Sxt, Push, Call, Reti,
    Jump, PushMany, PopMany,
}
