using System.Text.Json;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Where the firmware was when it did something. `Path` is the profile's CurrentPath, or -1 with no profile.
public readonly record struct CodePlace(uint Pc, int Path)
{
    // Null before the first instruction, for what a chip does by itself.
    public static CodePlace? Now(Mote mote) =>
        mote.Core.Cycles == 0 ? null : new CodePlace(mote.Core.Pc, mote.Core.Profile?.CurrentPath ?? -1);

    internal void Write(Utf8JsonWriter json, string name, Mote mote)
    {
        json.WriteStartObject(name);
        json.WriteNumber("pc", Pc);
        if(Path >= 0)
        {
            json.WriteNumber("path", mote.Core.Profile.NumberOf(Path));
        }
        json.WriteEndObject();
    }
}
