using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// What the core shares with compiled code, which finds each field at its offset.
[StructLayout(LayoutKind.Explicit)]
internal unsafe struct Msp430State
{
    // R0 is the core's Pc, R2 is made of Alu and Mode, and R3 stays zero.
    [FieldOffset(RegistersAt)] public fixed uint Registers[16];
    [FieldOffset(AluAt)] public Msp430Alu Alu;
    [FieldOffset(ModeAt)] public uint Mode;

    // A bit for each vector.
    [FieldOffset(RequestsAt)] public uint Requests;

    // The part of the stack's window that is in RAM.
    [FieldOffset(StackFloorAt)] public uint StackFloor;
    [FieldOffset(StackRoomAt)] public uint StackRoom;

    // What a module's register has given, or is to be given.
    [FieldOffset(ValueAt)] public uint Value;

    // As compiled code leaves: a place in the code, whose meaning depends on the Msp430Exit, and the cycles counted
    // from its limit, which are negative.
    [FieldOffset(SiteAt)] public int Site;
    [FieldOffset(CyclesAt)] public long Cycles;

    // Each is indexed by the address; the last two by half of it.
    [FieldOffset(LocksAt)] public byte* Locks;
    [FieldOffset(BlocksAt)] public nint* Blocks;
    [FieldOffset(LoopsAt)] public LoopRecord* Loops;

    // The cycle that Cycles are counted from.
    [FieldOffset(LimitAt)] public long Limit;

    // One module's register that compiled code need not ask for before that cycle.
    [FieldOffset(HeldUntilAt)] public long HeldUntil;
    [FieldOffset(HeldRegisterAt)] public uint HeldRegister;
    [FieldOffset(HeldValueAt)] public uint HeldValue;

    // By address: the value of each register that its module shows, with the top bit set. Otherwise 0.
    [FieldOffset(ShownAt)] public fixed uint Shown[(int)Msp430Memory.ModulesEnd];

    // The most used are within reach of a one-byte displacement.
    public const int RegistersAt = 0, AluAt = 64, ModeAt = 68, RequestsAt = 72, StackFloorAt = 76, StackRoomAt = 80;
    public const int ValueAt = 84, SiteAt = 88, CyclesAt = 96, LimitAt = 104, LocksAt = 112, BlocksAt = 120;
    public const int LoopsAt = 128, HeldUntilAt = 136, HeldRegisterAt = 144, HeldValueAt = 148, ShownAt = 152;
}
