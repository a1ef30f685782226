using System.Numerics;
using System.Runtime.InteropServices;
using System.Text.Json;
using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Records every instruction of a bench's key schedule and operation, apart from interrupt handlers.
// A variant compares its record with the baseline's as soon as it is whole, and leaves what it finds with the
// baseline. src/motewatt/preparing/apps/bench/leaks/probe.py reads what the baseline writes.
public sealed class LeakProbe : IRecordingProbe
{
    public LeakProbe(Mote mote, HashSet<uint> functions)
    {
        (core, baseline, this.functions) = (mote.Core, this, functions);
        (setup, cipher) = (mote.Power.Phase("setup"), mote.Power.Phase("cipher"));
        registers = new uint[core.RegisterCount];
    }

    public LeakProbe(Mote mote, LeakProbe baseline, string secret) : this(mote, baseline.functions) =>
        (this.baseline, this.secret) = (baseline, secret);

    public void Step(uint pc)
    {
        if(core.Sp <= handlerSp)
        {
            return;
        }
        if(recording)
        {
            EndInstruction();
        }
        (recording, handlerSp) = (setup.IsOpen || cipher.IsOpen, 0);
        if(recording)
        {
            BeginInstruction(pc);
        }
        else if(cipher.Count > 0 && steps.Count > 0 && !IsBaseline)
        {
            void Report(string kind, RunStep step) => baseline.findings.Add((kind, secret, step.InSetup, step.Pc));
            new RunComparison(baseline.steps, steps, Report).Run();
            steps = [];
        }
    }

    public void Access(uint address, uint value, bool write)
    {
        if(recording && handlerSp == 0)
        {
            addresses = Mix(addresses, address);
            flips += BitOperations.PopCount(dataBus ^ value);
            dataBus = value;
        }
    }

    public void Interrupt() => handlerSp = Math.Max(handlerSp, core.Sp);

    public void Write(Utf8JsonWriter json)
    {
        json.WriteStartObject();
        json.WriteList("findings", findings.Order(), (writer, finding) =>
        {
            writer.WriteStartObject();
            writer.WriteString("kind", finding.Kind);
            writer.WriteString("secret", finding.Secret);
            writer.WriteString("phase", finding.InSetup ? setup.Name : cipher.Name);
            writer.WriteNumber("pc", finding.Pc);
            writer.WriteEndObject();
        });
        json.WriteBase64String("samples", MemoryMarshal.AsBytes(CollectionsMarshal.AsSpan(samples)));
        json.WriteEndObject();
    }

    public string Name => "leaks";

    public bool IsBaseline => baseline == this;

    private void BeginInstruction(uint pc)
    {
        if(steps.Count == MaxSteps)
        {
            throw new MoteFault($"ran more than the {MaxSteps / 1_000_000} million instructions "
                + "that the leak check compares; try less payload");
        }
        FollowCalls(pc);
        // An instruction that an IT block skips counts as another path, as it does on cores that have to jump over it.
        var place = (ulong)Context << 32 | pc | (core is CortexM3 { Skips: true } ? 1u : 0);
        (current, began, addresses, flips) = (new RunStep(place, 0, 0, setup.IsOpen), core.Cycles, 0, 0);
        CountRegisterFlips();
    }

    private void EndInstruction()
    {
        var interrupted = handlerSp != 0;
        var cycles = (int)(core.Cycles - began);
        steps.Add(current with { Addresses = interrupted ? null : addresses, Cycles = interrupted ? null : cycles });
        if(IsBaseline && !current.InSetup && samples.Count < MaxSamples)
        {
            var kind = (ushort)core.Classify(current.Pc);
            samples.Add(new Sample(current.Pc, (uint)cycles, kind, (ushort)(flips + CountRegisterFlips())));
        }
    }

    // The same instruction is another place when its function has another caller.
    private void FollowCalls(uint pc)
    {
        if(functions.Contains(pc) && !(calls.Count > 0 && calls[^1].Function == pc && calls[^1].Sp == core.Sp))
        {
            calls.Add((pc, current.Pc, core.Sp, Mix(Context, current.Pc)));
            return;
        }
        // A return also ends the functions that were entered by a tail call.
        for(var i = calls.Count - 1; i >= 0 && core.Sp >= calls[i].Sp; i--)
        {
            if(pc - calls[i].Site is > 0 and <= LongestCall)
            {
                calls.RemoveRange(i, calls.Count - i);
                return;
            }
        }
    }

    private int CountRegisterFlips()
    {
        var count = 0;
        for(var i = 0; IsBaseline && i < registers.Length; i++)
        {
            count += BitOperations.PopCount(registers[i] ^ (registers[i] = core.GetRegister(i)));
        }
        return count;
    }

    private static uint Mix(uint hash, uint value) => BitOperations.Crc32C(hash + 1, value);

    private uint Context => calls.Count > 0 ? calls[^1].Context : 0;

    private readonly MoteCore core;
    private readonly Phase setup, cipher;
    private readonly LeakProbe baseline;
    private readonly string secret;
    private readonly HashSet<uint> functions;
    private readonly List<(uint Function, uint Site, uint Sp, uint Context)> calls = [];
    private readonly List<Sample> samples = [];
    private readonly HashSet<(string Kind, string Secret, bool InSetup, uint Pc)> findings = [];
    private readonly uint[] registers;
    private List<RunStep> steps = [];
    private RunStep current;
    private long began;
    private uint addresses, dataBus;
    private int flips;
    private bool recording;

    // The stack pointer at the start of the outermost interrupt handler, or 0 outside one.
    private uint handlerSp;

    private const int MaxSteps = 4_000_000, MaxSamples = 200_000, LongestCall = 4;

    // One instruction of the operation: its cycles, its InstructionClass,
    // and the bits that it flipped in registers and on the data bus.
    private readonly record struct Sample(uint Pc, uint Cycles, ushort Class, ushort Flips);
}
