namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The ROM's tables, by their index in its table of tables. The hard API stands apart, at an address of its own.
public enum Cc26xxRomTable
{
    HardApi = 0,
    AonEvent = 1,
    AonWuc = 4,
    AuxTdc = 6,
    AuxWuc = 8,
    Ddi = 9,
    Flash = 10,
    I2c = 11,
    Interrupt = 12,
    Ioc = 13,
    Prcm = 14,
    Smph = 15,
    Ssi = 17,
    Timer = 18,
    Trng = 19,
    Uart = 20,
    Udma = 21,
    Vims = 22,
}
