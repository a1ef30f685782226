namespace Antmicro.Renode.Peripherals.Motes.Arm;

[Flags]
internal enum FlagUse : byte { Keeps = 0, Sets = 1, SetsOutsideIt = 2 }
