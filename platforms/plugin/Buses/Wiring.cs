using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals.I2C;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.SPI;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// A mote's buses. Its chip's masters make them, and its board attaches devices to them by name.
public sealed class Wiring(Mote mote)
{
    // The console is on it unless the board attaches something else.
    public UartLine AddConsole(string name)
    {
        var line = AddUart(name);
        line.Attach(mote.Serial);
        return line;
    }

    // `otherwise` takes what is sent while no device is attached.
    public UartLine AddUart(string name, Action<byte> otherwise = null) => uarts[name] = new UartLine(
        otherwise ?? (_ => mote.Missing($"sent on {name}, where no device is modelled. Nothing answers, "
            + "and no device's current is counted")));

    public SpiBus AddSpi(string name, byte idle = 0) => spis[name] = new SpiBus(mote, name, idle);

    public UartLine Uart(string name) => Named(uarts, name, "UART");

    public SpiBus Spi(string name) => Named(spis, name, "SPI bus");

    // Every board has one master.
    public I2cBus I2c => field ??= new I2cBus(mote);

    // Each takes a device of motewatt's or one of Renode's.
    internal void Attach(IPeripheral device, OnI2c place)
    {
        if(place.Address > MaxI2cAddress || place.ReadAhead < 1)
        {
            throw new RegistrationException("Give an I2C address of 7 bits, and a readAhead of 1 or more.");
        }
        var ours = device as II2cDevice ?? new RenodeI2cDevice(As<II2CPeripheral>(device, "an I2C"), place.ReadAhead);
        I2c.Attach(ours, place.Address);
    }

    internal void Attach(IPeripheral device, OnSpi place) => Spi(place.Bus).Attach(
        device as ISpiDevice ?? new RenodeSpiDevice(As<ISPIPeripheral>(device, "an SPI")), place.Port, place.Pin);

    internal void Attach(IPeripheral device, OnUart place) => Uart(place.Line).Attach(
        device as IUartDevice ?? new RenodeUartDevice(As<IUART>(device, "a UART")));

    private static T As<T>(IPeripheral device, string kind) where T : class =>
        device as T ?? throw new RegistrationException($"{device.GetType().Name} is not {kind} device.");

    private static T Named<T>(Dictionary<string, T> buses, string name, string kind) =>
        buses.TryGetValue(name, out var bus)
            ? bus
            : throw new RegistrationException(
                $"This board has no {kind} '{name}'. It has: {string.Join(", ", buses.Keys.DefaultIfEmpty("none"))}.");

    private readonly Dictionary<string, UartLine> uarts = [];
    private readonly Dictionary<string, SpiBus> spis = [];

    private const uint MaxI2cAddress = 0x7F;
}
