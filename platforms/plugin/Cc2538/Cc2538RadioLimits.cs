using static Antmicro.Renode.Peripherals.Motes.Cc2538.Cc2538RadioRegisters;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// Warns of the radio's settings that bear on a result and that the model does not follow.
internal static class Cc2538RadioLimits
{
    // Null if the model follows that value.
    public static string OfSetting(Registers register, uint value) => register switch
    {
        Registers.FRMFILT0 when Has(value, FRMFILT0.FCF_RESERVED_MASK) =>
            "set its radio to filter on reserved header bits, which is not modelled: such frames are accepted",
        Registers.FRMFILT1 when Has(value, FRMFILT1.MODIFY_FT_FILTER | FRMFILT1.ACCEPT_FT_4TO7_RESERVED) =>
            "changed how its radio filters frame types, which is not modelled: types 4 to 7 are always rejected",
        Registers.FRMCTRL0 when Has(value, FRMCTRL0.ENERGY_SCAN) =>
            "started an energy scan, which is not modelled: RSSI gives the present level, and not the peak",
        Registers.FSMCTRL when Has(value, FSMCTRL.SLOTTED_ACK) =>
            "asked for slotted acknowledgements, which are not modelled: each is sent up to 320 µs too early",
        Registers.MDMCTRL0 when Field(value, MDMCTRL0.PREAMBLE_LENGTH) + 2 is var bytes and not 4 =>
            $"set a preamble of {bytes} bytes, which is not modelled: frames are timed and priced with 4",
        Registers.MDMTEST1 when Has(value, MDMTEST1.MOD_IF | MDMTEST1.LOOPBACK_EN) =>
            "put its radio's modem in a test mode, which is not modelled: its frames are sent as usual",
        Registers.PTEST1 when Has(value, PTEST1.PD_OVERRIDE) =>
            "overrode the power of its radio's parts, which is not modelled: it works and is priced as usual",
        Registers.CSPT when value != CSPT.NO_LIMIT =>
            "gave its strobe processor a time limit in CSPT, which is not modelled: the program never times out",
        _ => null,
    };
}
