namespace Antmicro.Renode.Peripherals.Motes.Z1;

// Where the MSP430F2617 has its modules, and which vectors they raise, by the names of TI's header.
public static class Msp430F2617
{
    public const int IE2 = 0x01, IFG2 = 0x03, UC1IE = 0x06, UC1IFG = 0x07;
    public const int UCA0CTL0 = 0x60, UCB0CTL0 = 0x68, UCA1CTL0 = 0xD0, UCB1CTL0 = 0xD8, UCB1I2COA = 0x17C;
    public const int TACTL = 0x160, TAIV = 0x12E, TBCTL = 0x180, TBIV = 0x11E;

    // IFG2 and UC1IFG
    public const uint UCAxRXIFG = 0x01, UCAxTXIFG = 0x02, UCBxRXIFG = 0x04, UCBxTXIFG = 0x08;

    public const int USCIAB1TX_VECTOR = 16, USCIAB1RX_VECTOR = 17, USCIAB0TX_VECTOR = 22, USCIAB0RX_VECTOR = 23;
    public const int ADC12_VECTOR = 21, TIMERA0_VECTOR = 25, TIMERB0_VECTOR = 29;
}
