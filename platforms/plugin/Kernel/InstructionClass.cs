namespace Antmicro.Renode.Peripherals.Motes.Kernel;

public enum InstructionClass
{
    Alu,
    Multiply,
    Load,
    Store,
    Branch,
    Other,
}
