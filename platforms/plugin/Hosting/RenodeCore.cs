using System.IO;
using System.Runtime.Loader;
using Antmicro.Renode.Utilities;

namespace Antmicro.Renode.Peripherals.Motes.Hosting;

// As it starts, Renode lists every type in the folder that its core assembly came from. That is half of its start, and
// only the Monitor needs the list. So for DirectShell, that assembly is loaded through a link in a folder with no
// .dll file, and the list is made only if the Monitor starts.
// src/motewatt/tools/toolchain/renode_core.py makes the link.
internal static class RenodeCore
{
    // It must come before any method that names one of Renode's types is compiled.
    public static void LoadApart() => AssemblyLoadContext.Default.LoadFromAssemblyPath(
        Path.Combine(AppContext.BaseDirectory, "core", "Infrastructure"));

    public static void ListTypes() => TypeManager.Instance.Scan(AppContext.BaseDirectory);
}
