namespace Antmicro.Renode.Peripherals.Motes.X64;

// The host's registers, in the order of their encodings.
internal enum Reg : byte { Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12 }
