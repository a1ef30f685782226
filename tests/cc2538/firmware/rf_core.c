#include "check.h"

#define DMA(offset) REG(0x400FF000 + (offset))
#define MTCTRL REG(0x40088804)
#define MTMSEL REG(0x40088810)
#define RXFIFOCNT REG(0x4008866C)
#define RFERRF REG(0x4008882C)
#define FIFOP 0x40
#define FIFO 0x80

LOADED uint8_t frame[126]; /* its length, and its bytes */

static volatile struct {
    const volatile void *source_end, *destination_end;
    uint32_t control, unused;
} channels[4] __attribute__((aligned(1024)));

static void start(void)
{
    nvic_disable(IRQ_RADIO);
    SYS_CTRL_RCGCRFC = SYS_CTRL_SCGCRFC = 1;
    RFCORE_PAN_ID0 = 0xCD;
    RFCORE_PAN_ID1 = 0xAB;
    for (int i = 0; i < 8; i++) {
        REG(0x400885A8 + 4 * i) = i + 1;
    }
    RFCORE_FRMCTRL0 = FRMCTRL0_AUTOCRC | FRMCTRL0_AUTOACK;
    RFCORE_FIFOPCTRL = 127;
    RFCORE_CCACTRL0 = 0xF8;
    RFCORE_TXPOWER = 0xD5;
    RFCORE_RFST = ISRXON;
}

static void move(const volatile void *source_end, volatile void *destination_end, uint32_t count, uint32_t steps)
{
    DMA(0x04) = 1;
    DMA(0x08) = (uint32_t)channels;
    DMA(0x20) = 1 << 3;
    channels[3].source_end = source_end;
    channels[3].destination_end = destination_end;
    channels[3].control = steps | (count - 1) << 4 | 2;
    DMA(0x28) = 1 << 3;
    DMA(0x14) = 1 << 3;
    while (channels[3].control & 7) {
    }
}

static void send(void)
{
    RFCORE_RFST = ISTXON;
    while (RFCORE_FSMSTAT1 & FSMSTAT1_TX_ACTIVE) {
    }
}

static void load(void)
{
    start();
    spin(30);
    RFCORE_RFDATA = frame[0] + 2;
    move(frame + frame[0], &RFCORE_RFDATA, frame[0], 3u << 30);
}

ROUTINE send_by_dma(void)
{
    load();
    send();
    spin(30);
    say("dma_interrupt", is_pending(46));
    say("acknowledgement", RXFIFOCNT);
}

ROUTINE send_thrice(void)
{
    load();
    for (int i = 0; i < 3; i++) {
        send();
        spin(30);
    }
}

ROUTINE send_if_clear(void)
{
    load();
    spin(20);
    RFCORE_RFST = 0xEA;
    say("sampled_clear", RFCORE_FSMSTAT1 >> 3 & 1);
    spin(200);
}

/* Tests the channel every second period of 320 us, counts in Z how often it is busy, and then sends. */
ROUTINE send_by_program(void)
{
    static const uint8_t program[] = {0xFF, 0xBB, 0x82, 0x20, 0xC2, 0xA6 | 8, 0xD9, 0xD2, 0xE1};
    load();
    REG(0x40088200) = frame[0] + 2;
    MTMSEL = 2;
    REG(0x40088814) = 10240 & 0xFF;
    REG(0x40088818) = 10240 >> 8;
    MTCTRL = 1;
    for (unsigned i = 0; i < sizeof program; i++) {
        RFCORE_RFST = program[i];
    }
    spin(350);
    say("busy", REG(0x40088790));
    say("stopped", RFCORE_RFIRQF1 >> 4 & 1);
}

static uint32_t mac_timer(uint32_t selection)
{
    MTMSEL = selection * 0x11;
    uint32_t count = REG(0x40088814);
    count |= REG(0x40088818) << 8;
    return count | REG(0x40088824) << 16;
}

ROUTINE receive_by_dma(void)
{
    static uint8_t received[128];
    start();
    MTCTRL = 0x9;
    RFCORE_RFIRQM0 = 0x04;
    SYS_CTRL_I_MAP = 0;
    while (!(RFCORE_FSMSTAT1 & FIFOP) && hal_now() < 300) {
    }
    uint32_t since_delimiter = mac_timer(0) - mac_timer(1);
    if (RXFIFOCNT) {
        uint8_t length = RFCORE_RFDATA;
        move(&RFCORE_RFDATA, received + length - 1, length, 3u << 26);
        say("since_delimiter", since_delimiter);
        say("last_byte", received[length - 3]);
        say("checksum_ok", received[length - 1] >> 7);
    }
    say("interrupt", is_pending(141));
    SYS_CTRL_I_MAP = 1;
}

ROUTINE let_the_fifo_overflow(void)
{
    start();
    RFCORE_FIFOPCTRL = 20;
    while (!(RFCORE_FSMSTAT1 & FIFOP)) {
    }
    uint32_t at_threshold = RXFIFOCNT;
    spin(500);
    say("at_threshold", at_threshold);
    say("count", RXFIFOCNT);
    say("signals", RFCORE_FSMSTAT1 & (FIFO | FIFOP));
    say("errors", RFERRF);
    RFCORE_RFST = ISFLUSHRX;
    say("flushed", RFCORE_FSMSTAT1 & (FIFO | FIFOP));
}

ROUTINE gather_noise(void)
{
    mark(MARK_RUN | MARK_SETUP);
    start();
    while (!RFCORE_RSSISTAT) {
    }
    mark(MARK_RUN);
    uint32_t noise = 0;
    for (int i = 0; i < 32; i++) {
        noise = noise << 1 | (REG(0x4008869C) & 1);
    }
    say("noise", noise);
}

ROUTINE listen_without_the_crystal(void)
{
    SYS_CTRL_CLOCK_CTRL = CLOCK_OSC_RC | CLOCK_OSC_PD;
    spin(2);
    start();
    cc2538_start_crystal();
}
