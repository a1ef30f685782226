using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxGpio;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxRomFunction;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The I/O controller.
public sealed partial class Cc26xxRomFunctions
{
    private void CallIoc(Cc26xxRomFunction function)
    {
        var (pin, first, second) = (Iocfg(Argument(0)), Argument(1), Argument(2));
        switch(function)
        {
        case IOCPortConfigureSet: Write(pin, first | second); break;
        case IOCPortConfigureGet: Return(Read(pin)); break;
        case IOCIOShutdownSet: Change(pin, WU_CFG, first); break;
        case IOCIOModeSet: Change(pin, IOMODE, first); break;
        case IOCIOIntSet:
            Change(pin, EDGE_IRQ_EN | EDGE_POS | EDGE_NEG, (IsTrue(1) ? EDGE_IRQ_EN : 0) | second);
            break;
        case IOCIOPortPullSet: Change(pin, PULL_CTL, first); break;
        case IOCIOHystSet: Change(pin, HYST_EN, first); break;
        case IOCIOInputSet: Change(pin, IE, first); break;
        case IOCIOSlewCtrlSet: Change(pin, SLEW_RED, first); break;
        case IOCIODrvStrengthSet: Change(pin, IOCURR | IOSTR, first | second); break;
        case IOCIOPortIdSet: Change(pin, PORT_ID, first); break;
        case IOCIntEnable or IOCIntDisable: Switch(pin, EDGE_IRQ_EN, function == IOCIntEnable); break;
        case IOCPinTypeGpioInput or IOCPinTypeGpioOutput:
            var isOutput = function == IOCPinTypeGpioOutput;
            Write(pin, isOutput ? STD_OUTPUT : STD_INPUT);
            Switch(GPIO_BASE + (uint)Registers.DOE31_0, 1u << (int)Argument(0), isOutput);
            break;
        case IOCPinTypeUart: RoutePins(PORT_UART0_RX, STD_INPUT, STD_OUTPUT, STD_INPUT, STD_OUTPUT); break;
        case IOCPinTypeSsiMaster:
            var port = Argument(0) == SSI0_BASE ? PORT_SSI0_RX : PORT_SSI1_RX;
            RoutePins(port, STD_INPUT, STD_OUTPUT, STD_OUTPUT, STD_OUTPUT);
            break;
        case IOCPinTypeAux: Write(pin, PORT_AUX_IO | STD_INPUT); break;
        case IOCPinTypeI2c: RoutePins(PORT_I2C_MSSDA, I2cLine, I2cLine); break;
        default: throw NotModelled(function);
        }
    }

    // The arguments from the second on are the pins of signals with consecutive port ids.
    private void RoutePins(uint firstPort, params uint[] configurations)
    {
        for(var i = 0; i < configurations.Length; i++)
        {
            if(Argument(1 + i) != IOID_UNUSED)
            {
                Write(Iocfg(Argument(1 + i)), configurations[i] | firstPort + (uint)i);
            }
        }
    }

    private static uint Iocfg(uint pin) => IOC_BASE + 4 * pin;

    private const uint SSI0_BASE = 0x40000000, GPIO_BASE = 0x40022000, IOC_BASE = 0x40081000;

    // TI's ioc.h
    private const uint IOID_UNUSED = uint.MaxValue, STD_OUTPUT = PULL_DIS, STD_INPUT = PULL_DIS | IE;
    private const uint PORT_AUX_IO = 0x08, PORT_SSI0_RX = 0x09, PORT_I2C_MSSDA = 0x0D, PORT_UART0_RX = 0x0F;
    private const uint PORT_SSI1_RX = 0x21;
    private const uint I2cLine = PULL_UP | IOMODE_OPENDR | IE;
}
