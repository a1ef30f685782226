using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// How long the CC2650 and the CC1310 take over things. docs/boards/cc26xx.md says how far to trust each figure.
public static class Cc26xxTimes
{
    // From the two datasheets.
    public static long WakeFromStandby(bool subGhz) => (subGhz ? 174 : 151) * Ps.Microsecond;

    public static long WakeFromShutdown(bool subGhz) => (subGhz ? 1097 : 1015) * Ps.Microsecond;

    public const long WakeFromIdle = 14 * Ps.Microsecond;
    public const long CrystalStart = 150 * Ps.Microsecond;

    // From the CC1310's datasheet, section 5.10.4.
    public const long SectorErase = 8 * Ps.Millisecond, WordWrite = 8 * Ps.Microsecond;

    // From TI's SWRA486, section 4.6.1.
    public const long AuxPowerUp = 50 * Ps.Microsecond;

    // Assumed. With the crystal, the first four add up to the 500 us that TI's RF driver takes as the least for a
    // power-up.
    public const long DomainPowerUp = 10 * Ps.Microsecond;
    public const long RfBoot = 50 * Ps.Microsecond;

    // Just short of a whole number of cycles, so that rounding does not decide which cycle sees the answer.
    public const long RfCommand = 4 * Ps.Microsecond - Ps.Nanosecond;
    public const long RfSetup = 290 * Ps.Microsecond;
    public const long Synthesiser = 150 * Ps.Microsecond;
    public const long ProprietaryTurnaround = 100 * Ps.Microsecond;

    // Eight symbols, as IEEE 802.15.4 has it.
    public const long ChannelAssessment = 128 * Ps.Microsecond;

    // Assumed, for one call of a ROM function or one pass of its polling loop.
    public const int RomCycles = 24;
}
