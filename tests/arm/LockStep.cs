using System.Text.Json;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Tests;

public static class LockStepCommands
{
    public static void LockStep(this Mote mote) => mote.Core.Attach(new LockStep(mote));
}

// Steps Renode's own core, on the machine "reference", beside ours, and compares them before every instruction.
public sealed class LockStep(Mote mote) : IRecordingProbe
{
    public void Step(uint pc)
    {
        var ours = (CortexM3)mote.Core;
        if(steps++ == 0)
        {
            theirs.PC = pc;
            theirs.SP = ours.Sp;
            theirs.SetRegister(14, ours.GetRegister(14));
            theirs.SetRegister(XpsrIndex, ours.Xpsr);
        }
        else
        {
            theirs.ExecuteInstructions(1, out _);
        }
        Compare("PC", pc, (uint)theirs.PC.RawValue);
        Compare("xPSR", ours.Xpsr, theirs.XProgramStatusRegister);
        for(var i = 0; i < ours.RegisterCount; i++)
        {
            Compare($"R{i}", ours.GetRegister(i), (uint)theirs.GetRegister(i).RawValue);
        }
        var ram = mote.Bus.Find(RamStart).Bytes;
        theirRam.ReadBytes(0, copy.Length, copy, 0);
        if(ram.AsSpan().CommonPrefixLength(copy) is var same && same < copy.Length)
        {
            Compare($"the byte at 0x{RamStart + same:X}", ram[same], copy[same]);
        }
        last = pc;
        var encoding = mote.Bus.Read(pc, 2);
        encoding = ThumbDecoder.IsWide(encoding) ? encoding << 16 | mote.Bus.Read(pc + 2, 2) : encoding;
        kinds.Add(new ThumbDecoder(pc, encoding).Decode().Kind);
    }

    public void Access(uint address, uint value, bool write)
    {
    }

    public void Write(Utf8JsonWriter json)
    {
        json.WriteStartObject();
        json.WriteNumber("steps", steps);
        var unseen = Enum.GetValues<OpKind>().Except(kinds);
        json.WriteList("unseen", unseen, (writer, kind) => writer.WriteStringValue(kind.ToString()));
        json.WriteEndObject();
    }

    public string Name => "lock_step";

    private static IMachine Reference => EmulationManager.Instance.CurrentEmulation["reference"];

    private void Compare(string what, uint ours, uint reference)
    {
        if(ours != reference)
        {
            var code = $"{mote.Bus.Read(last, 2):X4} {mote.Bus.Read(last + 2, 2):X4}";
            throw new MoteFault($"has 0x{ours:X} in {what}, and Renode 0x{reference:X}, after {code} at 0x{last:X}");
        }
    }

    private readonly CortexM theirs = Reference.SystemBus.GetCPUs().OfType<CortexM>().Single();
    private readonly Memory.MappedMemory theirRam =
        (Memory.MappedMemory)Reference.SystemBus.WhatIsAt(RamStart).Peripheral;
    private readonly byte[] copy = new byte[0x8000];
    private readonly HashSet<OpKind> kinds = [];
    private long steps;
    private uint last;

    private const uint RamStart = 0x20000000;
    private const int XpsrIndex = 25;
}
