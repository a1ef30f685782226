using System.IO;
using System.Text.RegularExpressions;
using Antmicro.Renode.Core;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.UserInterface;
using Antmicro.Renode.Utilities;

namespace Antmicro.Renode.Peripherals.Motes.Hosting;

// Takes Monitor commands from standard input, in the place of Renode's shell. It carries out the kinds that motewatt
// writes by calling Renode directly, and hands any other to Renode's Monitor, which it starts only then.
// The Monitor's Python and its late binding take longer to start than most points take to simulate.
internal sealed class DirectShell
{
    public void Serve()
    {
        try
        {
            ConfigurationManager.Initialize(Path.Combine(Emulator.UserDirectoryPath, "config"));
            EmulationManager.RebuildInstance();
            while(Console.ReadLine() is { } line)
            {
                RunLines([line], line);
            }
        }
        catch(Exception error)
        {
            Console.WriteLine($"Fatal error: {error}");
            Environment.Exit(1);
        }
    }

    // Stops at the first command that fails. If any line is more than plain words, the Monitor gets `whole`.
    private bool RunLines(string[] lines, string whole)
    {
        var commands = lines.Where(line => !line.StartsWith('#'))
            .SelectMany(line => line.Split(';', StringSplitOptions.TrimEntries))
            .Where(command => command != "")
            .Select(command => (Text: command, Words: Words(command)))
            .ToList();
        return commands.Exists(command => command.Words == null)
            ? RunInMonitor(whole)
            : commands.TrueForAll(command => Run(command.Text, command.Words));
    }

    private bool Run(string command, string[] words)
    {
        try
        {
            return words is ["include", var path] && FileAt(path) is { } script && script.EndsWith(".resc")
                ? RunLines(File.ReadAllLines(script), command)
                : TryDirectly(words) || RunInMonitor(command);
        }
        catch(RecoverableException error)
        {
            Console.WriteLine($"There was an error executing command '{command}'\n{error.Message}");
            return false;
        }
    }

    // False, with nothing done, if it takes the Monitor.
    private bool TryDirectly(string[] words)
    {
        var emulation = EmulationManager.Instance.CurrentEmulation;
        switch(words)
        {
        case ["Clear"]:
            machine = null;
            EmulationManager.Instance.Clear();
            return true;
        case ["logLevel", _]:
            return true; // This shell shows no log.
        case ["string", ['"', ..] text]:
            Console.WriteLine(text);
            return true;
        case ["mach", "create", ['"', .. var name, '"']]:
            emulation.AddMachine(machine = new Machine(), name);
            return true;
        case ["mach", "set", ['"', .. var name, '"']] when emulation.TryGetMachineByName(name, out var found):
            machine = found;
            return true;
        case ["machine", "LoadPlatformDescription", var path] when machine != null && FileAt(path) is { } file:
            return Blueprint.TryBuild(File.ReadAllText(file), machine);
        case ["sysbus", "LoadELF", var path] when machine != null && FileAt(path) is { } file:
            ElfLoader.Load(machine, file);
            return true;
        case ["emulation", var member, .. var arguments]:
            return PluginCall.Try(emulation, member, arguments);
        case [var name, var member, .. var arguments] when machine != null:
            return machine.TryGetByName<IPeripheral>($"sysbus.{name}", out var peripheral)
                && PluginCall.Try(peripheral, member, arguments);
        default:
            return false;
        }
    }

    private bool RunInMonitor(string command)
    {
        if(monitor == null)
        {
            RenodeCore.ListTypes();
            StartupHook.Announce();
            var context = ObjectCreator.Instance.OpenContext();
            context.RegisterSurrogate(typeof(Monitor), monitor = new Monitor());
        }
        foreach(var each in EmulationManager.Instance.CurrentEmulation.Machines)
        {
            ElfLoader.WithSymbols(each);
        }
        var output = new CommandInteractionEater();
        (monitor.Interaction, monitor.Machine) = (output, machine);
        var passed = monitor.Parse(command);
        machine = monitor.Machine;
        Console.WriteLine($"{output.GetContents()}\n{output.GetError()}");
        return passed;
    }

    // Names, numbers, @paths and "texts" that need no escape. Null if the command holds anything else.
    private static string[] Words(string command)
    {
        var words = Word.Match(command).Groups[1].Captures;
        return words.Count == 0 ? null : [.. words.Select(word => word.Value)];
    }

    private static string FileAt(string word) => word is ['@', .. var path] && File.Exists(path) ? path : null;

    private IMachine machine;
    private Monitor monitor;

    private static readonly Regex Word = new("""^(?:((?>"[\w .,:+/-]*"|@[\w./-]+|[\w.-]+))(?: +|$))+$""");
}
