using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Hosting;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Utilities;

// DOTNET_STARTUP_HOOKS names this assembly, so .NET calls Initialize before Renode's Main.
internal static class StartupHook
{
    public static void Initialize()
    {
        var isDirect = Environment.GetEnvironmentVariable("MOTEWATT_DIRECT") != null;
        if(isDirect)
        {
            RenodeCore.LoadApart();
            Rehearsal.Begin();
        }
        Start(isDirect);
    }

    // Makes the plug-in's types known to .repl files and to the Monitor.
    internal static void Announce() => TypeManager.Instance.ScanFile(typeof(StartupHook).Assembly.Location);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Start(bool isDirect)
    {
        if(Environment.GetEnvironmentVariable("MOTEWATT_HEARTBEAT") != null)
        {
            RunCommands.Advanced += new Heartbeat().Beat;
        }
        if(isDirect)
        {
            new DirectShell().Serve();
            Environment.Exit(0);
        }
        Announce();
    }
}
