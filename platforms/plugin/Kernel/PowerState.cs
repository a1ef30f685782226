namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// The joint power state of a mote. The names are those of the board's board.yaml.
public readonly record struct PowerState(string Cpu, string Radio, int TxDbm, string Accelerator);
