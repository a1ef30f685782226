using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// Where compiled code finds things. It may change RAX, RCX, RDX and Spare at will.
internal static unsafe class HostLayout
{
    static HostLayout()
    {
        var context = BlockContext.Shared;
        (RamField, FlashField, LocksField) = (Field(&context->Ram), Field(&context->Flash), Field(&context->Locks));
        (TagsField, TimeField, Limit) = (Field(&context->Tags), Field(&context->Time), Field(&context->Limit));
        (StackFloor, StackSpan) = (Field(&context->StackFloor), Field(&context->StackSpan));
        (MaskingField, TableLine) = (Field(&context->Masking), Field(&context->TableLine));
        (CursorField, NextWriteField) = (Field(&context->Cursor), Field(&context->NextWrite));
        (AddressField, RegistersField) = (Field(&context->Address), Field(&context->Registers));
        WriteLogEnd = Field((BlockContext.Write*)&context->WriteLog + BlockContext.MaxWrites);

        FlashCache.State state;
        var tags = (byte*)&state;
        (LastLine, Fills) = (Tag((byte*)&state.LastLine - tags), Tag((byte*)&state.Fills - tags));
        Victims = Tag((byte*)&state.Victims - tags);
        WaysOffset = (int)((byte*)state.Ways - tags);
        (FilledOffset, CachedOffset) = ((int)(state.Filled - tags), (int)((byte*)state.Cached - tags));
    }

    // An entry of the RegisterFile.
    public static Operand R(int index) => index == ThumbOp.Zero ? 0 : Operand.At(Registers, 4 * index);

    public static (Operand Address, Operand Value, Operand Until) Held(uint address)
    {
        var slot = HeldRegisters.SlotOf(address);
        var held = &BlockContext.Shared->Held;
        return (Field(held->Addresses + slot), Field(held->Values + slot), Field(held->Until + slot));
    }

    public static Operand Cached(uint line) => Tag(CachedOffset + line);

    public static Operand Cached(Reg line) => Operand.At(Tags, line, 1, CachedOffset);

    // BlockContext's fields.
    public static readonly Operand RamField, FlashField, LocksField, TagsField, TimeField, StackFloor, StackSpan;
    public static readonly Operand Limit, MaskingField, TableLine;
    public static readonly Operand AddressField, RegistersField, CursorField, NextWriteField, WriteLogEnd;

    // Those of FlashCache.State.
    public static readonly Operand LastLine, Fills, Victims;
    public static readonly int WaysOffset, FilledOffset, CachedOffset;

    // Two pointers to structures, and the fields of BlockContext that stay in registers.
    public const Reg Registers = Reg.Rdi, Context = Reg.Rbx, Tags = Reg.Rsi, Ram = Reg.R9, Flash = Reg.Rbp;
    public const Reg Cycle = Reg.R8, Cursor = Reg.R10, NextWrite = Reg.R11, Spare = Reg.R12;

    private static Operand Field(void* field) => Operand.At(Context, (int)((byte*)field - (byte*)BlockContext.Shared));

    private static Operand Tag(long offset) => Operand.At(Tags, (int)offset);
}
