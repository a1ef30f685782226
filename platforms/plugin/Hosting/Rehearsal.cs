using System.IO;
using System.Runtime.Loader;

namespace Antmicro.Renode.Peripherals.Motes.Hosting;

// .NET compiles each method at its first call, which takes longer than most points take to simulate. It can also
// note which methods a process needed, and in the next one compile those on another core while Python still imports.
// The notes lie beside the plug-in. No result depends on them, and with one core .NET ignores them.
internal static class Rehearsal
{
    // .NET works on a copy, since other processes may replace the notes meanwhile.
    public static void Begin()
    {
        Copy(Shared, Own);
        AssemblyLoadContext.Default.SetProfileOptimizationRoot(Path.GetTempPath());
        AssemblyLoadContext.Default.StartProfileOptimization(Name);
        isNoting = true;
    }

    // The notes of this process, up to the end of its first run, become those of the next.
    public static void End()
    {
        if(isNoting)
        {
            isNoting = false;
            AssemblyLoadContext.Default.StartProfileOptimization(null);
            Copy(Own, Shared);
        }
    }

    private static void Copy(string from, string to)
    {
        var scratch = $"{to}.{Environment.ProcessId}";
        try
        {
            File.Copy(from, scratch, overwrite: true);
            File.Move(scratch, to, overwrite: true);
        }
        catch(Exception error) when(error is IOException or UnauthorizedAccessException)
        {
            // There are no notes yet, or the tools' folder cannot be written.
        }
    }

    private static string Own => Path.Combine(Path.GetTempPath(), Name);

    private static string Shared => Path.Combine(Path.GetDirectoryName(typeof(Rehearsal).Assembly.Location), Name);

    private static bool isNoting;

    private const string Name = "methods.profile";
}
