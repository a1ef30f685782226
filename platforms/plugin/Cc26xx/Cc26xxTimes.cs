using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// How long the CC2650 and the CC1310 take over things. docs/boards/cc26xx.md says how far to trust each figure.
public static class Cc26xxTimes
{
    // Datasheet figures, not checked against the document.
    public const long WakeFromIdle = 14 * Ps.Microsecond;
    public const long WakeFromStandby = 151 * Ps.Microsecond;
    public const long CrystalStart = 150 * Ps.Microsecond;

    // Assumed. With the crystal, the first four add up to the 500 us that TI's RF driver takes as the least for a
    // power-up.
    public const long DomainPowerUp = 10 * Ps.Microsecond;
    public const long RfBoot = 50 * Ps.Microsecond;
    public const long RfCommand = 4 * Ps.Microsecond;
    public const long RfSetup = 290 * Ps.Microsecond;
    public const long Synthesiser = 150 * Ps.Microsecond;
    public const long ProprietaryTurnaround = 100 * Ps.Microsecond;

    // Eight symbols, as IEEE 802.15.4 has it.
    public const long ChannelAssessment = 128 * Ps.Microsecond;

    // Assumed, for one call of a ROM function or one pass of its polling loop.
    public const int RomCycles = 24;
}
