namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The symbolic mode is decoded as Absolute, and the PC and the constant generators as Constant.
public enum Msp430Mode : byte { Register, Constant, Indexed, Absolute, Indirect, Increment }
