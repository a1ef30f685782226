using static Antmicro.Renode.Peripherals.Motewatt.Atmega328P.Registers;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The ATmega328P's peripherals, at the addresses and vectors of Atmel 8271 ("Register Summary", "Interrupts").
public sealed class Atmega328P : IPeripheral
{
    public Atmega328P(Mote mote, AvrCore cpu)
    {
        io = cpu.Io;
        mote.Resetting += Reset;
        var smcr = io.Bits((int)SMCR, SM | SE);
        AvrSleep.Modes? Mode() => smcr.Has(SE) ? (AvrSleep.Modes)smcr.Field(SM) : null;
        // The six vectors from INT0 to WDT need no clock.
        var sleep = new AvrSleep(mote, cpu, Mode, unclockedVectors: 0x3F << INT0, timerVectors: 7 << TIMER2_COMPA);

        Registers[] inputs = [PINB, PINC, PIND];
        var ports = inputs.Select((pin, i) => new AvrPort(mote, io, 1 + i, (int)pin, (int)pin + 1, toggles: true))
            .ToArray();
        foreach(var (i, port) in ports.Index())
        {
            var change = new AvrInterrupt(cpu, PCINT0 + i, ((int)PCIFR, i), ((int)PCICR, i));
            var mask = io.Bits((int)PCMSK0 + i);
            port.Changed += pins => change.Raised |= mask.Has(pins);
        }
        // INT0 and INT1 are PD2 and PD3.
        for(var i = 0; i < 2; i++)
        {
            _ = new AvrPinInterrupt(cpu, i, ports[2], 2 + i, (int)EICRA, (int)EIFR, (int)EIMSK);
        }

        // `vector` is that of compare match A. B and the overflow follow it.
        AvrTimer Timer(int number, int vector, Registers tccrA, Registers tcnt, Registers ocrA, Registers icr = 0)
        {
            AvrInterrupt Flag(int offset, int bit) =>
                new(cpu, vector + offset, ((int)TIFR0 + number, bit), ((int)TIMSK0 + number, bit));
            var ocrB = ocrA + (icr == 0 ? 1 : 2);
            var dividers = number == 2 ? AvrTimer.FineDividers : AvrTimer.Dividers;
            return new AvrTimer(
                mote, cpu, sleep, [(int)tccrA, (int)tccrA + 1], (int)tcnt, (int)icr, dividers,
                Flag(2, TOVn), ((int)ocrA, Flag(0, OCFnA)), ((int)ocrB, Flag(1, OCFnB)));
        }
        Timer(0, TIMER0_COMPA, TCCR0A, TCNT0, OCR0A);
        Timer(1, TIMER1_COMPA, TCCR1A, TCNT1L, OCR1AL, ICR1L);
        Timer(2, TIMER2_COMPA, TCCR2A, TCNT2, OCR2A);

        var console = new AvrUsart(
            mote, cpu, sleep, USART_RX, (int)UDR0, (int)UCSR0A, (int)UCSR0B, (int)UCSR0C, (int)UBRR0L, (int)UBRR0H);
        console.Sent += mote.Serial.Print;
        mote.Serial.Typed += console.Receive;
        _ = new AvrSpi(mote, cpu, sleep, SPI_STC, (int)SPCR);
        _ = new AvrAdc(mote, cpu, ADC, (int)ADCL, (int)ADMUX);
        _ = new AvrWatchdog(mote, cpu, (int)WDTCSR, shortest: 16 * Ps.Millisecond, WDT);

        // These only hold their value: the currents that some of them switch are not told apart.
        foreach(var register in new[] { GPIOR0, GPIOR1, GPIOR2, ACSR, MCUSR, MCUCR, PRR, DIDR0, DIDR1 })
        {
            io.Bits((int)register);
        }
        io.MarkStrobes(PINB, PINC, PIND, TIFR0, TIFR1, TIFR2, PCIFR, EIFR);
    }

    public void Reset() => io.Reset();

    internal enum Registers
    {
        PINB = 0x23, PINC = 0x26, PIND = 0x29,
        TIFR0 = 0x35, TIFR1, TIFR2,
        PCIFR = 0x3B, EIFR, EIMSK, GPIOR0,
        TCCR0A = 0x44, TCNT0 = 0x46, OCR0A,
        GPIOR1 = 0x4A, GPIOR2, SPCR,
        ACSR = 0x50, SMCR = 0x53, MCUSR, MCUCR,
        WDTCSR = 0x60, PRR = 0x64, PCICR = 0x68, EICRA, PCMSK0 = 0x6B, TIMSK0 = 0x6E,
        ADCL = 0x78, ADMUX = 0x7C, DIDR0 = 0x7E, DIDR1,
        TCCR1A = 0x80, TCNT1L = 0x84, ICR1L = 0x86, OCR1AL = 0x88,
        TCCR2A = 0xB0, TCNT2 = 0xB2, OCR2A,
        UCSR0A = 0xC0, UCSR0B, UCSR0C, UBRR0L = 0xC4, UBRR0H, UDR0,
    }

    private readonly AvrIo io;

    // SMCR
    private const int SM = 0x0E, SE = 0x01;

    // The numbers of the bits in TIFRn.
    private const int OCFnB = 2, OCFnA = 1, TOVn = 0;

    // Vectors, where the reset is 0.
    private const int INT0 = 1, PCINT0 = 3, WDT = 6, TIMER2_COMPA = 7, TIMER1_COMPA = 11, TIMER0_COMPA = 14;
    private const int SPI_STC = 17, USART_RX = 18, ADC = 21;
}
