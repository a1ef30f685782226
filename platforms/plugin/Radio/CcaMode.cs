namespace Antmicro.Renode.Peripherals.Motes.Radio;

// What makes a radio call the channel busy (IEEE 802.15.4-2006, 6.9.9).
public enum CcaMode
{
    // Nothing does.
    AlwaysClear,

    // A signal level at or above the threshold.
    Energy,

    // A frame that the radio is receiving, whatever its level.
    Carrier,

    EnergyOrCarrier,

    EnergyAndCarrier,
}
