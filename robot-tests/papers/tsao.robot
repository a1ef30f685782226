*** Settings ***
Documentation       Tsao (2019): three styles of AES-CBC on a CC2650.
...                 That their B-Con got eight times the data is our inference, and is not guarded.

Library             motewatt.robot.Motewatt

Suite Setup         Run Scenario    tsao    optimize=Os    payload=16,64,80,128


*** Test Cases ***
Cost Is Linear In Size
    Claim Should Be    Cost is linear in size    reproduced

TinyAES And Contiki Take About Their Cycles A Block
    Claim Should Be    Cycles a block, aes-tiny *    reproduced
    Claim Should Be    Cycles a block, aes-contiki *    reproduced

Time And Energy Grow As Theirs Do
    Claim Should Be    * of 100 calls, *    reproduced    same trend

Contiki Is Faster Than TinyAES
    Claim Should Be    Ranking: Contiki is faster than TinyAES    reproduced

TinyAES Is The Smaller Code
    Claim Should Be    TinyAES is smaller than B-Con    reproduced

TinyAES Takes Longer To Decrypt Than To Encrypt
    [Documentation]    1.59 times in their tables.
    Ratio Should Be Between    cycles    operation: decrypt    operation: encrypt    1.1    2.5
    ...    cipher=aes-tiny    payload=128
