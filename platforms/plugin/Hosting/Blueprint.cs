using System.Reflection;
using Antmicro.Renode.Core;
using Antmicro.Renode.Core.Structure;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Motes.Hosting;

// A .repl file that has been read once, and from which any number of machines are built.
// It covers what the boards' own files use: the plug-in's classes on the system bus, with numbers, flags and each
// other as arguments, and one interrupt line for each input. Renode's own loader gets any other file.
internal sealed class Blueprint
{
    // False, with nothing done, if the file is not of that kind or the machine has a platform already.
    public static bool TryBuild(string text, IMachine machine)
    {
        if(!Known.TryGetValue(text, out var blueprint))
        {
            try
            {
                blueprint = new Blueprint(text);
            }
            catch(NotSupportedException)
            {
            }
            Known[text] = blueprint;
        }
        if(blueprint == null || machine.GetChildrenPeripherals(machine.SystemBus).Any())
        {
            return false;
        }
        blueprint.Build(machine);
        return true;
    }

    private Blueprint(string text)
    {
        foreach(var entry in ReplEntry.ReadAll(text) ?? throw new NotSupportedException())
        {
            var type = typeof(Blueprint).Assembly.GetType($"Antmicro.Renode.Peripherals.{entry.Type}");
            Require(typeof(IPeripheral).IsAssignableFrom(type) && parts.TryAdd(entry.Name, new Part(entry, type)));
        }
        foreach(var part in parts.Values)
        {
            PlanCreation(part);
            foreach(var words in part.Entry.Interrupts)
            {
                PlanInterrupt(part, part.Type.GetProperty(words[0]), Named(words[1]), Number<int>(words[2]));
            }
            part.Places.AddRange(part.Entry.Places.Select(place => PlanPlace(part.Type, place)));
        }
    }

    private void Build(IMachine machine)
    {
        var made = new Dictionary<Part, IPeripheral>();
        foreach(var (part, constructor, plan) in creations)
        {
            var arguments = Array.ConvertAll(plan, each => each is Part other ? made[other] : each);
            for(var i = 0; i < arguments.Length; i++)
            {
                arguments[i] = arguments[i] == TheMachine ? machine : arguments[i];
            }
            made[part] = (IPeripheral)constructor.Invoke(BindingFlags.DoNotWrapExceptions, null, arguments, null);
        }
        foreach(var (source, line, receiver, number) in interrupts)
        {
            ((GPIO)line.GetValue(made[source])).Connect((IGPIOReceiver)made[receiver], number);
        }
        foreach(var (name, part) in parts)
        {
            part.Places.ForEach(register => register((SystemBus)machine.SystemBus, made[part]));
            machine.SetLocalName(made[part], name);
        }
        machine.PostCreationActions();
    }

    // As in Renode, a part is made after those that it names, in the order that it names them.
    // That is also the order in which the parts are reset.
    private void PlanCreation(Part part)
    {
        if(creations.Exists(creation => creation.Part == part))
        {
            return;
        }
        Require(!part.IsBeingPlanned);
        part.IsBeingPlanned = true;
        var given = new OrderedDictionary<string, string>();
        Require(part.Entry.Arguments.All(words => given.TryAdd(words[0], words[1])));
        foreach(var name in given.Values.Where(parts.ContainsKey))
        {
            PlanCreation(parts[name]);
        }
        var constructor = part.Type.GetConstructors() is [var only] ? only : throw new NotSupportedException();
        var parameters = constructor.GetParameters();
        Require(given.Keys.All(name => parameters.Any(parameter => parameter.Name == name)));
        var plan = Array.ConvertAll(parameters, parameter =>
            given.TryGetValue(parameter.Name, out var value) ? Argument(value, parameter.ParameterType)
            : parameter.HasDefaultValue ? parameter.DefaultValue
            : typeof(IMachine).IsAssignableFrom(parameter.ParameterType) ? TheMachine
            : throw new NotSupportedException());
        creations.Add((part, constructor, plan));
    }

    private void PlanInterrupt(Part part, PropertyInfo line, Part receiver, int number)
    {
        Require(line?.PropertyType == typeof(GPIO));
        Require(typeof(IGPIOReceiver).IsAssignableFrom(receiver.Type));
        Require(!interrupts.Exists(other =>
            (other.Receiver, other.Number) == (receiver, number) || (other.Source, other.Line) == (part, line)));
        interrupts.Add((part, line, receiver, number));
    }

    private static Action<SystemBus, IPeripheral> PlanPlace(Type type, string[] words)
    {
        var isMapped = typeof(IBusPeripheral).IsAssignableFrom(type);
        return Array.ConvertAll(words, Number<ulong>) switch
        {
            [] => (bus, made) => bus.Register(made, NullRegistrationPoint.Instance),
            [var address] when typeof(IKnownSize).IsAssignableFrom(type) =>
                (bus, made) => bus.Register((IKnownSize)made, new BusPointRegistration(address)),
            [var address, var size] when isMapped => Mapped(address, size, 0),
            [var address, var size, var offset] when isMapped => Mapped(address, size, offset),
            _ => throw new NotSupportedException(),
        };
    }

    private object Argument(string word, Type type)
    {
        if(char.IsAsciiDigit(word[0]) || word is "true" or "false")
        {
            Require(type != typeof(double) || !word.StartsWith("0x"));
            return Literal(word, type);
        }
        Require(type.IsAssignableFrom(Named(word).Type));
        return Named(word);
    }

    private Part Named(string name) => parts.GetValueOrDefault(name) ?? throw new NotSupportedException();

    private static T Number<T>(string word) => (T)Literal(word, typeof(T));

    private static object Literal(string word, Type type) =>
        PluginCall.Literal(word, type) ?? throw new NotSupportedException();

    private static Action<SystemBus, IPeripheral> Mapped(ulong address, ulong size, ulong offset) =>
        (bus, made) => bus.Register((IBusPeripheral)made, new BusRangeRegistration(address, size, offset));

    private static void Require(bool holds)
    {
        if(!holds)
        {
            throw new NotSupportedException();
        }
    }

    private readonly OrderedDictionary<string, Part> parts = [];
    private readonly List<(Part Part, ConstructorInfo Constructor, object[] Arguments)> creations = [];
    private readonly List<(Part Source, PropertyInfo Line, Part Receiver, int Number)> interrupts = [];

    private static readonly object TheMachine = new();
    private static readonly Dictionary<string, Blueprint> Known = [];

    private sealed class Part(ReplEntry entry, Type type)
    {
        public ReplEntry Entry { get; } = entry;

        public Type Type { get; } = type;

        public List<Action<SystemBus, IPeripheral>> Places { get; } = [];

        public bool IsBeingPlanned { get; set; }
    }
}
