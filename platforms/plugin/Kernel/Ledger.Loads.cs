using System.Text.Json;
using Antmicro.Renode.Exceptions;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// The loads beside the joint state, and the modes in which a chip switches several of them at once.
public sealed partial class Ledger
{
    // The load of that name, new at its first use.
    public Load Load(string name)
    {
        var load = Loads.Find(known => known.Name == name);
        if(load == null)
        {
            if(Loads.Count == Kernel.Load.Most)
            {
                throw new RecoverableException($"A mote can have only {Loads.Count} loads.");
            }
            Loads.Add(load = new Load(name, Loads.Count, mote, this));
        }
        return load;
    }

    // A load that is on in the modes that name it.
    public Load ModeLoad(string name)
    {
        var load = Load(name);
        modeLoads |= load.Bit;
        return load;
    }

    // Every sleep and wake comes here, and most lead where they did the last time.
    public void SetMode(in CpuMode mode)
    {
        var from = index;
        ref readonly var now = ref states[from];
        ref readonly var guess = ref states[now.AfterMode].State;
        var (isNew, loads) = (mode.Name != now.State.Cpu, now.State.Loads & ~modeLoads | mode.Loads);
        if(!isNew && loads == now.State.Loads && mode.ClockHz == now.State.ClockHz)
        {
            return;
        }
        if(ReferenceEquals(mode.Name, guess.Cpu) && loads == guess.Loads && mode.ClockHz == guess.ClockHz)
        {
            MoveTo(now.AfterMode, isNew);
        }
        else
        {
            Enter(now.State with { Cpu = mode.Name, Loads = loads, ClockHz = mode.ClockHz });
            states[from].AfterMode = index;
        }
        if(isNew)
        {
            Sleeps.Begin(mode.Blockers);
        }
    }

    // Of the loads in `group`, those in `on` are now on.
    public void SetLoads(ulong group, ulong on)
    {
        if((State.Loads & group) != on && mote.IsOn)
        {
            Enter(State with { Loads = State.Loads & ~group | on });
        }
    }

    public SleepLog Sleeps { get; }

    internal IEnumerable<string> LoadNames(PowerState state) =>
        Loads.Where(load => (state.Loads & load.Bit) != 0).Select(load => load.Name);

    // How long each load was on in a phase.
    internal IEnumerable<(string Name, long Ns)> LoadsNs(Phase phase)
    {
        var times = phase.Times.ToArray().Zip(States, (ns, state) => (Ns: ns, state.Loads)).ToList();
        return Loads.Select(load =>
            (load.Name, times.Where(each => (each.Loads & load.Bit) != 0).Sum(each => each.Ns)));
    }

    // `loads` and `light_sleeps` of a node in src/motewatt/values/trace.py.
    internal void WriteWaste(Utf8JsonWriter json)
    {
        json.WriteStartObject("loads");
        foreach(var load in Loads.Where(load => load.HasBeenOn))
        {
            load.Write(json);
        }
        json.WriteEndObject();
        Sleeps.Write(json);
    }

    internal List<Load> Loads { get; } = [];

    // A load that is on for the first time makes a state that is new.
    private void NoteLoads() => Loads.FindAll(load => load.IsOn).ForEach(load => load.NoteOn());

    private ulong modeLoads;
}
