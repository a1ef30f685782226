namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// How the core's fast loop runs an instruction. It leaves the first three kinds to Step.
public enum Msp430Form : byte
{
    General, FromModule, ToModule,
    Mov, Add, Addc, Subc, Sub, Cmp, Bit, Bic, Bis, Xor, And, Rrc, Swpb, Rra, Sxt,
    Nop, ClearCarry, DisableInterrupts, EnableInterrupts,
    LoadByte, LoadWord, StoreByte, StoreWord, FromMemory, ToMemory,
    Jne, Jeq, Jnc, Jc, Jn, Jge, Jl, Jmp,
    Push, Call, Return, GrowStack, ReadStatus, RestoreInterrupts,
}
