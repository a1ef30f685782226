using System.Text.Json;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Looks at a running core now and then, and notes whether it is spinning: going round a loop that touches nothing
// new, and either reads a peripheral or only counts. The looks go by the core's cycles, so they find a node that is
// seldom awake. Each stands for the cycles until the next. They grow further apart, so a long run takes few more.
public sealed class SpinSampler : IProbe
{
    public SpinSampler(Mote mote)
    {
        (this.mote, core) = (mote, mote.Core);
        mote.Power.Run.Marked += isOpen =>
        {
            firstCycle = core.Cycles;
            core.CallAt(isOpen ? firstCycle + LeastGap / 2 : long.MaxValue, Begin);
        };
    }

    public void Step(uint pc)
    {
        if(isOver)
        {
            return;
        }
        var path = CodePlace.Now(mote)?.Path ?? -1;
        if(++steps == 1)
        {
            firstPath = path;
        }
        if(pcs.Add(pc))
        {
            StartAfresh();
        }
        paths.Add(path);
        if(core.Sp > anchorSp)
        {
            (anchor, anchorSp) = (pc, core.Sp);
            visits.Clear();
        }
        if(pc == anchor && register == null)
        {
            visits.Add([.. Enumerable.Range(0, core.RegisterCount).Select(core.GetRegister)]);
        }
        var isSteady = steps - newAt >= Math.Max(LeastSteps, pcs.Count);
        if(isSteady || steps == MostSteps)
        {
            End(isSpinning: isSteady && (register != null || OnlyCounts()));
        }
    }

    public void Access(uint address, uint value, bool write)
    {
        if(isOver)
        {
            return;
        }
        if(addresses.Add(address))
        {
            StartAfresh();
            variables += core.Ram.Holds(address) && address - core.StackLow + FrameReach > 2 * FrameReach ? 1 : 0;
        }
        if(!write && core.IsRegister(address))
        {
            register ??= address;
        }
        if(variables > MostVariables)
        {
            End(isSpinning: false);
        }
    }

    // What the handler does says nothing of the loop, so this look does not count.
    public void Interrupt()
    {
        if(!isOver)
        {
            isOver = true;
            core.CallAt(core.Cycles, Rest);
        }
    }

    internal void Write(Utf8JsonWriter json) => json.WriteList("looks", looks.GroupBy(Numbered), (_, same) =>
    {
        var (look, cycles) = (same.Key, same.Sum(each => each.Value));
        json.WriteStartObject();
        json.WriteNumber("cycles", cycles);
        json.WriteNumbers("paths", look.Numbers.Select(path => (long)path));
        if(look.SpinsAt is { } pc)
        {
            json.WriteNumber("spins_at", pc);
        }
        if(look.Register is { } address)
        {
            json.WriteNumber("polls", address);
        }
        json.WriteEndObject();
    });

    // With its paths as the profile writes them.
    private Look Numbered(KeyValuePair<Look, long> entry) =>
        entry.Key with { Paths = Look.Join(entry.Key.Numbers.Select(path => core.Profile.NumberOf(path))) };

    private void Begin()
    {
        // The golden ratio spreads the looks over any period that the firmware has.
        gap = (long)(Math.Max(LeastGap, (core.Cycles - firstCycle) / Growth) * (0.75 + ++count * 0.618034 % 1 / 2));
        (nextCycle, steps, variables, isOver) = (core.Cycles + gap, 0, 0, false);
        pcs.Clear();
        addresses.Clear();
        core.Attach(this);
    }

    private void StartAfresh()
    {
        (newAt, register, anchorSp) = (steps, null, 0);
        paths.Clear();
    }

    private void End(bool isSpinning)
    {
        var look = isSpinning
            ? new Look(Look.Join(paths), anchor, register)
            : new Look(Look.Join([firstPath]), null, null);
        (looks[look], isOver) = (looks.GetValueOrDefault(look) + gap, true);
        core.CallAt(core.Cycles, Rest);
    }

    private void Rest()
    {
        core.Detach(this);
        core.CallAt(nextCycle, Begin);
    }

    // Each pass changes a few registers at most, and by the same amount as the last.
    private bool OnlyCounts()
    {
        if(visits is not [.., var first, var second, var third])
        {
            return false;
        }
        var changed = Enumerable.Range(0, first.Length).Where(i => first[i] != second[i] || second[i] != third[i]);
        return changed.Count() <= MostCounters && changed.All(i => second[i] - first[i] == third[i] - second[i]);
    }

    private readonly Mote mote;
    private readonly MoteCore core;
    private readonly Dictionary<Look, long> looks = [];
    private readonly HashSet<uint> pcs = [], addresses = [];
    private readonly HashSet<int> paths = [];
    private readonly List<uint[]> visits = [];
    private long firstCycle, nextCycle, gap;
    private int count, steps, newAt, variables, firstPath;
    private uint anchor, anchorSp;
    private uint? register;
    private bool isOver;

    private const int LeastGap = 4000, Growth = 32;
    private const int LeastSteps = 80, MostSteps = 500, MostVariables = 12, MostCounters = 3;

    // How near the stack pointer an address is taken to be a local variable.
    private const uint FrameReach = 128;

    private sealed record Look(string Paths, uint? SpinsAt, uint? Register)
    {
        public static string Join(IEnumerable<int> paths) =>
            string.Join(' ', paths.Where(path => path >= 0).Distinct().Order());

        public IEnumerable<int> Numbers => Paths.Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(int.Parse);
    }
}
