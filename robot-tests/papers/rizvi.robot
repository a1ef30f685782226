*** Settings ***
Documentation       Rizvi, Pham, McDermott and Brown: a Mica2 with and without a coprocessor.

Library             motewatt.robot.Motewatt

Suite Setup         Run Scenario    rizvi    optimize=O3,O0


*** Test Cases ***
The Coprocessor Beats Software
    Claim Should Be    Software takes * than the coprocessor    reproduced

The Parallel Port Beats The UART
    Claim Should Be    The UART * the parallel port: time    reproduced    same trend

PRESENT Is The Slowest In Software
    Claim Should Be    PRESENT in software against *    reproduced    same trend

Short Blocks Pay For More Port Reversals
    Claim Should Be    Port reversals for 16 bytes    reproduced
    Claim Should Be    On the coprocessor, the 8-byte ciphers cost more than AES    reproduced

Stop And Wait Makes A Lossy Link Reliable
    Claim Should Be    Stop-and-wait delivers *    reproduced
    Claim Should Be    Tries before a packet is given up    reproduced

O0 Is Slower Than O3
    Claim Should Be    O0 is slower than O3    reproduced
