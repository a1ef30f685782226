using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Arm.RegisterFile;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// An ARMv7-M interpreter with the Cortex-M3's timing. Renode's own core runs translated blocks, and the hooks that
// would show it every operand and address cost more than interpreting; benchmarks/hooks.py measures both.
// A fault ends the run with its reason, so the fault handlers never run.
// This file holds the state and what chips use. The other parts execute, reach memory, take exceptions,
// and run hot code as compiled blocks.
public partial class CortexM3 : MoteCore
{
    // Flash is the MoteMemory at `flashAddress`. It has wait states only behind a controller, which
    // `vims` names after the CC26xx's. `registerWaitStates` are those of every peripheral outside the core.
    public CortexM3(Mote mote, Nvic nvic, double hz, uint flashAddress, FlashController vims = null,
        int registerWaitStates = 0) : base(mote, hz)
    {
        this.nvic = nvic;
        (this.vims, this.registerWaitStates) = (vims, registerWaitStates);
        exceptions = nvic.Exceptions;
        dwt = new ArmDwt(mote);
        VectorTable = flashStart = flashAddress;
        nvic.SysTick.Hz = hz;
    }

    public sealed override void Reset()
    {
        bus = Mote.Bus;
        var flashRegion = bus.Find(flashStart);
        (flash, ram) = (flashRegion.Bytes, bus.Find(RamStart).Bytes);
        SetRam(RamStart, (uint)ram.Length);
        locked = Locked;
        code = new ThumbCode(bus, flashRegion, [.. natives.Keys]);
        pipeline = new ArmPipeline(vims?.Cache, registerWaitStates) { Free = Cycles + 1 };
        (blocks, blocksFrom) = (null, Mote.FastPaths ? Cycles + CyclesBeforeBlocks : long.MaxValue);
        (polls, flow, timerExit) = (new PollWatch(bus, ram, vims?.Cache), new CountFlow(ram), 0);
        bus.MemoryWritten = NoticeWrite;
        r = default;
        Apsr = 0;
        (itState, ipsr, control, basePriority, otherSp) = (0, 0, 0, 0, 0);
        (faultMask, exclusive, eventPending) = (false, false, false);
        nvic.VectorTable = VectorTable;
        (r[ThumbOp.Sp], r[ThumbOp.Lr]) = (Mote.Bus.Read(VectorTable, 4) & ~3u, uint.MaxValue);
        var vector = Mote.Bus.Read(VectorTable + 4, 4);
        pc = entry = vector & ~1u;
        if((vector & 1) == 0 || vector == uint.MaxValue)
        {
            throw new MoteFault($"has no reset vector in the vector table at 0x{VectorTable:X}");
        }
        pipeline.Branch(pc);
    }

    // A function that the host implements, in place of a ROM's. It takes `cycles`, runs `action` and returns to LR.
    public void AddNative(uint address, int cycles, Action action) => AddNative(address, cycles, () =>
    {
        action();
        return true;
    });

    // The same for a function that waits: `step` runs every `cycles` until it returns true.
    // Interrupts may come between. A loop that calls it can be skipped if it `onlyUsesBus`, besides R0 to R14.
    public void AddNative(uint address, int cycles, Func<bool> step, bool onlyUsesBus = false) =>
        natives[address & ~1u] = new Native(cycles, step, onlyUsesBus);

    // Memory outside the flash that is the same in every mote with these natives. Compiled code takes it as constant.
    public AddressRange Rom { get; set; }

    // R0 to R14.
    public sealed override uint GetRegister(int index) => r[index];

    public void SetRegister(int index, uint value) => r[index] = value;

    public sealed override InstructionClass Classify(uint address) => code.At(address).Kind switch
    {
        >= OpKind.Add and < OpKind.Mul => InstructionClass.Alu,
        >= OpKind.Mul and <= OpKind.Sdiv => InstructionClass.Multiply,
        >= OpKind.Load and <= OpKind.LoadMultiple => InstructionClass.Load,
        >= OpKind.Store and <= OpKind.StoreMultiple => InstructionClass.Store,
        >= OpKind.Branch and <= OpKind.TableBranch => InstructionClass.Branch,
        _ => InstructionClass.Other,
    };

    public sealed override bool IsRegister(uint address) =>
        address is (>= PeripheralStart and < PeripheralEnd) or >= SystemStart;

    public sealed override string NameRegister(uint address) => Mote.Bus.Find(address)?.Peripheral is { } block
        ? $"{base.NameRegister(address)} of {block.GetType().Name}"
        : base.NameRegister(address);

    // Where the next reset finds the stack pointer and the entry point. A boot ROM's model may move it.
    public uint VectorTable { get; set; }

    public ISleepControl SleepControl { get; set; }

    public sealed override uint Pc => pc;

    public sealed override uint Sp => r[ThumbOp.Sp];

    public sealed override int RegisterCount => 15;

    // Whether an IT block skips the next instruction.
    public bool Skips => itState != 0 && !Holds(itState >> 4);

    public uint Xpsr => Apsr | ipsr | EPSR_T | (itState & ItLow) << ItLowShift | (itState & ItHigh) << ItHighShift;

    protected internal sealed override void StopBy(long time) => StopAt = Math.Min(StopAt, CycleAt(time));

    private uint Apsr
    {
        get => r[Negative] & APSR_N
            | (r[NonZero] == 0 ? APSR_Z : 0)
            | r[Carry] << CarryShift
            | r[Overflow] << OverflowShift
            | (saturated ? APSR_Q : 0);
        set
        {
            r[Negative] = value;
            r[NonZero] = ~value & APSR_Z;
            r[Carry] = value >> CarryShift & 1;
            r[Overflow] = value >> OverflowShift & 1;
            saturated = (value & APSR_Q) != 0;
        }
    }

    private readonly Nvic nvic;
    private readonly FlashController vims;
    private readonly int registerWaitStates;
    private readonly ArmDwt dwt;
    private readonly OrderedDictionary<uint, Native> natives = [];
    private MoteBus bus;
    private ThumbCode code;
    private ArmPipeline pipeline;
    private uint pc, entry, itState;
    private bool saturated, exclusive;
    private RegisterFile r;

    private sealed record Native(int Cycles, Func<bool> Step, bool OnlyUsesBus);

    // The xPSR (ARMv7-M Architecture Reference Manual, B1.4.2).
    private const uint APSR_N = 1u << 31, APSR_Z = 1 << 30, APSR_Q = 1 << 27, EPSR_T = 1 << 24, IpsrMask = 0x1FF;
    private const int CarryShift = 29, OverflowShift = 28;

    // The EPSR holds IT[1:0] and IT[7:2] apart.
    private const uint ItLow = 0x03, ItHigh = 0xFC;
    private const int ItLowShift = 25, ItHighShift = 8;

    // IT[7:5] stay for the whole block, and IT[4:0] shift left. The block ends once IT[2:0] are zero.
    private const uint ItBaseCondition = 0xE0, ItShifting = 0x1F, ItRemaining = 0x07;

    private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

    // Compiled in full at the first call, since most jobs end before tiered compilation would get to it.
    private const MethodImplOptions Hot = MethodImplOptions.AggressiveOptimization;
}
