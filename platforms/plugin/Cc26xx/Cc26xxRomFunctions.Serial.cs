using I2cRegisters = Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxI2c.Registers;
using SsiRegisters = Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxSsi.Registers;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxRomFunction;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The UART, SSI and I2C. The first argument of each function is its peripheral's address.
public sealed partial class Cc26xxRomFunctions
{
    private bool CallUart(Cc26xxRomFunction function)
    {
        var uart = Argument(0);
        switch(function)
        {
        case UARTConfigSetExpClk or UARTDisable when Shows(BUSY): return false;
        case UARTConfigSetExpClk:
            var sixtyFourths = (uint)Math.Round(4.0 * Argument(1) / Argument(2));
            DisableUart(uart);
            Write(uart + UART_IBRD, sixtyFourths / 64);
            Write(uart + UART_FBRD, sixtyFourths % 64);
            Write(uart + UART_LCRH, Argument(3));
            break;
        case UARTDisable: DisableUart(uart); break;
        case UARTCharGet when Shows(RXFE): return false;
        case UARTCharGet or UARTCharGetNonBlocking: Return(Shows(RXFE) ? uint.MaxValue : Read(uart + UART_DR)); break;
        case UARTCharPut or UARTCharPutNonBlocking:
            return Attempt(!Shows(TXFF), function == UARTCharPut, () => Write(uart + UART_DR, (byte)Argument(1)));
        default: throw NotModelled(function);
        }
        return true;

        bool Shows(uint flag) => (Read(uart + UART_FR) & flag) != 0;
    }

    private void DisableUart(uint uart)
    {
        Change(uart + UART_LCRH, FEN, 0);
        Change(uart + UART_CTL, UARTEN | TXE | RXE, 0);
    }

    private bool CallSsi(Cc26xxRomFunction function)
    {
        var data = Ssi(SsiRegisters.DR);
        switch(function)
        {
        case SSIDataPut or SSIDataPutNonBlocking:
            return Attempt(Shows(Cc26xxSsi.TNF), function == SSIDataPut, () => Write(data, Argument(1)));
        case SSIDataGet or SSIDataGetNonBlocking:
            return Attempt(Shows(Cc26xxSsi.RNE), function == SSIDataGet, () => Write(Argument(1), Read(data)));
        default:
            var divisor = Argument(1) / Math.Max(1, Argument(4));
            ConfigureSsi(divisor, protocol: Argument(2), mode: Argument(3), bits: Argument(5));
            return true;
        }

        bool Shows(uint flag) => (Read(Ssi(SsiRegisters.SR)) & flag) != 0;
    }

    private void ConfigureSsi(uint divisor, uint protocol, uint mode, uint bits)
    {
        var prescaler = 2 * Math.Max(1, (divisor + 511) / 512);
        var format = Cc26xxSsi.SCR.Holding(divisor / prescaler - 1)
            | Cc26xxSsi.SPH_SPO.Holding(protocol)
            | protocol & Cc26xxSsi.FRF.Mask
            | Cc26xxSsi.DSS.Holding(bits - 1);
        var role = (mode != SSI_MODE_MASTER ? Cc26xxSsi.MS : 0) | (mode == SSI_MODE_SLAVE_OD ? Cc26xxSsi.SOD : 0);
        Write(Ssi(SsiRegisters.CR1), role);
        Write(Ssi(SsiRegisters.CPSR), prescaler);
        Write(Ssi(SsiRegisters.CR0), format);
    }

    private void CallI2c(Cc26xxRomFunction function)
    {
        if(function == I2CMasterInitExpClk)
        {
            var bitRate = IsTrue(2) ? 400_000u : 100_000u;
            Switch(I2c(I2cRegisters.MCR), Cc26xxI2c.MFE, on: true);
            Write(I2c(I2cRegisters.MTPR), (Argument(1) - 1) / (20 * bitRate));
            return;
        }
        var status = Read(I2c(I2cRegisters.MSTAT));
        var failed = (status & (Cc26xxI2c.BUSY | Cc26xxI2c.ERR)) == Cc26xxI2c.ERR;
        Return(failed ? status & (Cc26xxI2c.ADRACK_N | Cc26xxI2c.DATACK_N | Cc26xxI2c.ARBLST) : 0);
    }

    // A function that either waits until it can act, or returns whether it could.
    private bool Attempt(bool ready, bool waits, Action action)
    {
        if(ready)
        {
            action();
        }
        if(!waits)
        {
            Return(ready ? 1u : 0);
        }
        return ready || !waits;
    }

    private uint Ssi(SsiRegisters register) => Argument(0) + (uint)register;

    private uint I2c(I2cRegisters register) => Argument(0) + (uint)register;

    private const uint SSI_MODE_MASTER = 0, SSI_MODE_SLAVE_OD = 2;

    // TI's hw_uart.h: registers, then bits of FR, LCRH and CTL
    private const uint UART_DR = 0x00, UART_FR = 0x18, UART_IBRD = 0x24, UART_FBRD = 0x28;
    private const uint UART_LCRH = 0x2C, UART_CTL = 0x30;
    private const uint BUSY = 1 << 3, RXFE = 1 << 4, TXFF = 1 << 5;
    private const uint FEN = 1 << 4;
    private const uint UARTEN = 1 << 0, TXE = 1 << 8, RXE = 1 << 9;
}
