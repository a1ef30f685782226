namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// What Cooja's MSPSim counts: the classic MSP430's table (SLAU144, 3.4.4) with a few departures,
// and nothing for an extension word, for a 20-bit operand or for repeating an instruction.
public sealed class Msp430MspSimTiming : Msp430Timing
{
    public override int InterruptEntry => 6;

    // RRCM and its kin are the only repeated instructions with no extension word.
    public override int Repetition(in Msp430Instruction it) => it.Length == 2 ? 1 : 0;

    // The cycle for writing the PC is also charged to a symbolic destination, whose register field is the PC's.
    protected override int DoubleOperand(in Msp430Instruction it, uint word, Fields fields) =>
        ToRegister[fields.Mode] + (it.Target.InMemory ? ToMemoryExtra : 0)
        + ((word & 15) == Msp430Core.PC && !fields.Generated && fields.Mode is 0 or 3 ? 1 : 0);

    protected override int SingleOperand(in Msp430Instruction it, Fields fields) =>
        InPlace[fields.Mode] + (it.Op, fields.RawMode) switch
        {
            (Msp430Op.Call, 0) => 3,
            (Msp430Op.Call or Msp430Op.Push, 0 or 3) => 2,
            (Msp430Op.Call or Msp430Op.Push, _) => 1,
            _ => 0,
        };

    protected override int AddressInstruction(in Msp430Instruction it, int kind) => ByKind[kind];

    protected override int FarCall(Msp430Operand source) => source.Mode == Msp430Mode.Absolute ? 7 : 5;

    protected override int Multiple(int count, bool wide) => 2 * count + (wide ? 2 : 0);

    protected override int InterruptReturn => 5;

    private static ReadOnlySpan<byte> ByKind => [3, 3, 4, 4, 2, 2, 4, 4, 2, 3, 3, 3, 1, 1, 1, 1];
}
