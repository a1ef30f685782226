namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// An instruction, and what it did when the interpreter ran it.
internal sealed class Step
{
    public Step Reset(in Situation before)
    {
        (Before, Address, Place, Wait) = (before, 0, Places.None, default);
        Readings.Clear();
        return this;
    }

    public ThumbOp Op;
    public Situation Before, After;
    public int Cycles;

    // Whether its condition held, the values of Rn and of Rm + Imm, and the state of PRIMASK before it.
    public bool Holds;
    public uint A, B, Primask;
    public Masking Masking;

    // Rd after it.
    public uint Result;

    // For a load or a store: the lowest address, and where that was.
    public uint Address;
    public Places Place;

    // For Places.Bus: the cycle of the access, counted from the instruction's end, and the loop that it begins.
    public int AccessCycle;
    public BitWait Wait;

    public readonly List<FlashCache.Reading> Readings = [];

    public uint Condition => Before.ItState != 0 ? (uint)Before.ItState >> 4 : Op.Condition;

    public bool SetsFlags => Before.ItState != 0 ? Op.Flags == FlagUse.Sets : Op.Flags != FlagUse.Keeps;

    public bool IsStore => Op.Kind is >= OpKind.Store and <= OpKind.StoreMultiple;

    // It loads data from an address in flash that may be another the next time.
    public bool ReadsTable => Place == Places.Flash && Op.Kind is OpKind.Load or OpKind.LoadSigned && !HasFixedAddress;

    public bool HasFixedAddress => Op.Rn == ThumbOp.Zero && Op.Rm == ThumbOp.Zero;

    public int Misalignment => (int)(Address % Op.Width);

    // How many bytes it loads or stores.
    public int Bytes => Op.Kind switch
    {
        OpKind.LoadMultiple or OpKind.StoreMultiple => 4 * ushort.PopCount(Op.List),
        OpKind.LoadDual or OpKind.StoreDual => 8,
        _ => Op.Width,
    };

    public enum Places { None, Ram, Flash, Rom, Bus }
}
