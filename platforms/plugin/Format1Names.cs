using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Motewatt;

// Results folders of format 1 keep .repl files that name these classes in one namespace, as `Motewatt.Mote`.
// They are here so that such a folder still replays. A new class needs no entry.

public sealed class CortexM3(
    Motes.Kernel.Mote mote, Motes.Arm.Nvic nvic, double hz, uint flashAddress, Motes.Arm.Vims vims = null)
    : Motes.Arm.CortexM3(mote, nvic, hz, flashAddress, vims);

public sealed class Nvic(Motes.Kernel.Mote mote)
    : Motes.Arm.Nvic(mote);

public sealed class Vims(Motes.Kernel.Mote mote)
    : Motes.Arm.Vims(mote);

public sealed class Atmega128(Motes.Kernel.Mote mote, Motes.Avr.AvrCore cpu, Motes.Kernel.MoteMemory eeprom = null)
    : Motes.Avr.Atmega128(mote, cpu, eeprom);

public sealed class Atmega328P(Motes.Kernel.Mote mote, Motes.Avr.AvrCore cpu, Motes.Kernel.MoteMemory eeprom = null)
    : Motes.Avr.Atmega328P(mote, cpu, eeprom);

public sealed class AvrCore(
    Motes.Kernel.Mote mote, Motes.Kernel.MoteMemory flash, Motes.Kernel.MoteMemory sram, uint frequency)
    : Motes.Avr.AvrCore(mote, flash, sram, frequency);

public sealed class Cc1000(Motes.Kernel.Mote mote, Motes.Avr.Atmega128 chip)
    : Motes.Avr.Cc1000(mote, chip);

public sealed class Coprocessor(Motes.Kernel.Mote mote, Motes.Avr.Atmega128 chip)
    : Motes.Avr.Coprocessor(mote, chip);

public sealed class Cc2538Adc(Motes.Kernel.Mote mote, Motes.Cc2538.Cc2538SysCtrl system = null)
    : Motes.Cc2538.Cc2538Adc(mote, system);

public sealed class Cc2538Dma(Motes.Kernel.Mote mote, Motes.Cc2538.Cc2538SysCtrl system)
    : Motes.Cc2538.Cc2538Dma(mote, system);

public sealed class Cc2538FlashControl(Motes.Kernel.Mote mote)
    : Motes.Cc2538.Cc2538FlashControl(mote);

public sealed class Cc2538Gpio(Motes.Kernel.Mote mote, Motes.Cc2538.Cc2538SysCtrl system, Motes.Cc2538.Cc2538Ioc ioc)
    : Motes.Cc2538.Cc2538Gpio(mote, system, ioc);

public sealed class Cc2538I2c(Motes.Kernel.Mote mote)
    : Motes.Cc2538.Cc2538I2c(mote);

public sealed class Cc2538Ioc(Motes.Kernel.Mote mote)
    : Motes.Cc2538.Cc2538Ioc(mote);

public sealed class Cc2538Radio(Motes.Kernel.Mote mote, Motes.Cc2538.Cc2538SysCtrl system)
    : Motes.Cc2538.Cc2538Radio(mote, system);

public sealed class Cc2538Rom(Motes.Kernel.Mote mote, Motes.Arm.CortexM3 cpu, Motes.Cc2538.Cc2538SysCtrl system)
    : Motes.Cc2538.Cc2538Rom(mote, cpu, system);

public sealed class Cc2538SleepTimer(Motes.Kernel.Mote mote, Motes.Cc2538.Cc2538SysCtrl system)
    : Motes.Cc2538.Cc2538SleepTimer(mote, system);

public sealed class Cc2538SysCtrl(
    Motes.Kernel.Mote mote, Motes.Arm.CortexM3 cpu, Motes.Arm.Nvic nvic, Motes.Kernel.MoteMemory sram,
    Motes.Ti.TiUart uart0, Motes.Ti.TiUart uart1, Motes.Ti.TiAesEngine crypto)
    : Motes.Cc2538.Cc2538SysCtrl(mote, cpu, nvic, sram, uart0, uart1, crypto);

public sealed class Cc2538Timers(Motes.Kernel.Mote mote, Motes.Arm.Nvic nvic, Motes.Cc2538.Cc2538SysCtrl system)
    : Motes.Cc2538.Cc2538Timers(mote, nvic, system);

public sealed class Cc2538Watchdog(Motes.Kernel.Mote mote, Motes.Cc2538.Cc2538SysCtrl system)
    : Motes.Cc2538.Cc2538Watchdog(mote, system);

public sealed class Cc26xxAon(Motes.Kernel.Mote mote)
    : Motes.Cc26xx.Cc26xxAon(mote);

public sealed class Cc26xxAux(Motes.Kernel.Mote mote, Motes.Cc26xx.Cc26xxAon aon)
    : Motes.Cc26xx.Cc26xxAux(mote, aon);

public sealed class Cc26xxFactoryData(uint deviceId, uint userId)
    : Motes.Cc26xx.Cc26xxFactoryData(deviceId, userId);

public sealed class Cc26xxGpio(Motes.Kernel.Mote mote, Motes.Cc26xx.Cc26xxPrcm prcm, Motes.Cc26xx.Cc26xxAon aon)
    : Motes.Cc26xx.Cc26xxGpio(mote, prcm, aon);

public sealed class Cc26xxI2c(Motes.Kernel.Mote mote, Motes.Cc26xx.Cc26xxPrcm prcm)
    : Motes.Cc26xx.Cc26xxI2c(mote, prcm);

public sealed class Cc26xxPrcm(
    Motes.Kernel.Mote mote, Motes.Arm.CortexM3 cpu, Motes.Arm.Nvic nvic, Motes.Arm.Vims vims,
    Motes.Cc26xx.Cc26xxAon aon, Motes.Cc26xx.Cc26xxAux aux, Motes.Cc26xx.Cc26xxRtc rtc, Motes.Ti.TiUart uart,
    Motes.Ti.TiAesEngine crypto)
    : Motes.Cc26xx.Cc26xxPrcm(mote, cpu, nvic, vims, aon, aux, rtc, uart, crypto);

public sealed class Cc26xxRfCore(
    Motes.Kernel.Mote mote, Motes.Cc26xx.Cc26xxPrcm prcm, Motes.Cc26xx.Cc26xxAux aux, Motes.Cc26xx.Cc26xxRtc rtc,
    bool subGhz)
    : Motes.Cc26xx.Cc26xxRfCore(mote, prcm, aux, rtc, subGhz);

public sealed class Cc26xxRom(Motes.Kernel.Mote mote, Motes.Arm.CortexM3 cpu)
    : Motes.Cc26xx.Cc26xxRom(mote, cpu);

public sealed class Cc26xxRtc(Motes.Kernel.Mote mote)
    : Motes.Cc26xx.Cc26xxRtc(mote);

public sealed class Cc26xxSsi(Motes.Kernel.Mote mote, Motes.Cc26xx.Cc26xxPrcm prcm, int index = 0)
    : Motes.Cc26xx.Cc26xxSsi(mote, prcm, index);

public sealed class Cc26xxTimers(Motes.Kernel.Mote mote, Motes.Arm.Nvic nvic, Motes.Cc26xx.Cc26xxPrcm prcm)
    : Motes.Cc26xx.Cc26xxTimers(mote, nvic, prcm);

public sealed class Cc26xxTrims(Motes.Kernel.Mote mote)
    : Motes.Cc26xx.Cc26xxTrims(mote);

public sealed class Cc26xxTrng(Motes.Kernel.Mote mote, Motes.Cc26xx.Cc26xxPrcm prcm)
    : Motes.Cc26xx.Cc26xxTrng(mote, prcm);

public sealed class Cc26xxWatchdog(Motes.Kernel.Mote mote, Motes.Cc26xx.Cc26xxPrcm prcm)
    : Motes.Cc26xx.Cc26xxWatchdog(mote, prcm);

public sealed class Mote(IMachine machine, int markerPort, int markerPin)
    : Motes.Kernel.Mote(machine, markerPort, markerPin);

public sealed class MoteMemory(ulong size, byte fill = 0)
    : Motes.Kernel.MoteMemory(size, fill);

public sealed class Msp430Core(Motes.Kernel.Mote mote, Motes.Kernel.MoteMemory lower, Motes.Kernel.MoteMemory upper)
    : Motes.Msp430.Msp430Core(mote, lower, upper);

public sealed class TiAesEngine(Motes.Kernel.Mote mote, bool full)
    : Motes.Ti.TiAesEngine(mote, full);

public sealed class TiUart(Motes.Kernel.Mote mote, int fifoBytes, bool takesInput = true)
    : Motes.Ti.TiUart(mote, fifoBytes, takesInput);

public sealed class Z1Board(Motes.Kernel.Mote mote, Motes.Msp430.Msp430Core cpu)
    : Motes.Z1.Z1Board(mote, cpu);
