/* Two threads under a quick tick. They take turns of 60 ticks, but only if PA3 is high. */
#include "hal/cortex-m3/cortex_m3.h"
#include "hal/hal.h"

#define SEPARATE __attribute__((noinline))
#define GPIO_A_DATA 0x400D93FC

static volatile uint32_t ticks;
static uint32_t stack[200] __attribute__((aligned(8)));

/* The stack pointer of the thread that waits. */
uint32_t *waiting = &stack[200 - 16];

__attribute__((naked)) void pendsv_handler(void)
{
    __asm__("push {r4-r11}; ldr r0, =waiting; ldr r1, [r0]; str sp, [r0]; mov sp, r1; pop {r4-r11}; bx lr");
}

void systick_handler(void)
{
    ticks++;
}

SEPARATE void wait_for_tick(void)
{
    for (uint32_t before = ticks; ticks == before;) {
        __asm__ volatile("wfi");
    }
}

SEPARATE void work(void)
{
    for (int i = 0; i < 60; i++) {
        wait_for_tick();
    }
    if (REG(GPIO_A_DATA) & 1 << 3) {
        REG(0xE000ED04) = 1 << 28;
        __asm__ volatile("dsb; isb; nop" ::: "memory");
    }
}

static void other(void)
{
    for (;;) {
        work();
    }
}

int main(void)
{
    hal_init();
    stack[198] = (uint32_t)other & ~1;
    stack[199] = 1 << 24;
    REG(0xE000E014) = 999;
    REG(0xE000E010) = 7;
    for (int i = 0; i < 3; i++) {
        work();
    }
    REG(0xE000E010) = 0;
    hal_halt();
}
