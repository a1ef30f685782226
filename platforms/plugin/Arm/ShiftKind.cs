namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Constant is an immediate whose top bit becomes the carry.
internal enum ShiftKind : byte { None, Lsl, Lsr, Asr, Ror, Rrx, Constant }
