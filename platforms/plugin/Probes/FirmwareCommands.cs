using System.Text;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// The Monitor commands that drive and watch firmware that has no markers. A user's text arrives as hex.
public static class FirmwareCommands
{
    // `mote TypeAt NS "HEX"`: bytes arrive at the console from that time on.
    public static void TypeAt(this Mote mote, long timeNs, string hex)
    {
        var bytes = Hex.Bytes(hex);
        mote.FromOutside(timeNs * Ps.Nanosecond, () => Typist.Of(mote).Type(bytes));
    }

    // `mote ApplyPinAt NS PORT PIN LEVEL`
    public static void ApplyPinAt(this Mote mote, long timeNs, int port, int pin, bool level) =>
        mote.FromOutside(timeNs * Ps.Nanosecond, () => mote.Pins.Apply(port, pin, level));

    // `mote SwitchAt NS ON`: takes the supply away, or gives it back.
    public static void SwitchAt(this Mote mote, long timeNs, bool on) =>
        mote.FromOutside(timeNs * Ps.Nanosecond, on ? mote.SwitchOn : mote.SwitchOff);

    // `mote LoadOnPin "NAME" PORT PIN`: a load, such as an LED, that is on while the mote drives that pin high.
    public static void LoadOnPin(this Mote mote, string name, int port, int pin)
    {
        mote.Pins.Require(port, pin);
        var load = mote.Power.Load(name);
        mote.Pins.Driven += (driven, levels) => load.IsOn = driven == port ? (levels >> pin & 1) != 0 : load.IsOn;
    }

    // `mote Profile "HEX"`: each function's address and size, as little-endian words, in order of address.
    public static void Profile(this Mote mote, string hex) => mote.Core.Attach(mote.Core.Profile == null
        ? new FunctionProfile(mote, AddressRange.Parse(hex))
        : throw new RecoverableException("This mote has a profile already."));

    // `mote WatchFunction "NAME" ADDRESS`
    public static void WatchFunction(this Mote mote, string nameHex, uint address)
    {
        var profile = mote.Core.Profile ?? throw new RecoverableException("Give `mote Profile` first.");
        profile.Watch(address, mote.PhaseNamed(nameHex));
    }

    // `mote WatchPin "NAME" PORT PIN`: a phase from each rising edge within the measured run to the next falling one.
    public static void WatchPin(this Mote mote, string nameHex, int port, int pin)
    {
        var (phase, high) = (mote.PhaseNamed(nameHex), false);
        mote.Pins.Driven += (driven, levels) =>
        {
            if(driven == port && high != ((levels >> pin & 1) != 0))
            {
                high = !high;
                mote.Power.Mark(phase, high && mote.Power.Run.IsOpen);
            }
        };
    }

    private static Phase PhaseNamed(this Mote mote, string hex) =>
        mote.Power.Phase(Encoding.UTF8.GetString(Hex.Bytes(hex)));
}
