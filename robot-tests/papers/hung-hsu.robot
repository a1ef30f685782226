*** Settings ***
Documentation       Hung and Hsu (2018): five security settings by four payloads on a CC1310, with their currents.

Library             motewatt.robot.Motewatt

Suite Setup         Run Scenario    hung-hsu    optimize=Os    model=hung


*** Test Cases ***
Air Times Are Within Three Per Cent In The Consistent Cells
    Claim Should Be    Air time, the 17 consistent cells    reproduced

Padding And Tags Waste What They Say
    Claim Should Be    Waste of padding or tag, *    reproduced

With Their Currents A Packet Takes Their Charge
    Claim Should Be    Charge of a packet, *    reproduced

The Engine Is Far Quicker Than Software
    [Documentation]    It takes 0.06 of the time in their tables.
    Ratio Should Be Between    cipher_s    cipher: aes-hw    cipher: aes-tiny    0    0.1
    ...    mode=ecb    payload=100    role=source

Transmitting Costs More Than Encrypting
    Claim Should Be    Transmitting costs more than encrypting, *    reproduced
