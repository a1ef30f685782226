format: 1
description: What a source and its relays spend on ten encrypted packets.

# `motewatt list` shows the boards, ciphers and models, and `motewatt list keys` every key.
app: relay          # or bench: one operation on one node
board: cc2650
cipher: aes-tiny
mode: cbc

# A list or a range is a sweep.
payload: 16..64 step 16
hops: [1, 3]

packets: 10
interval: 1 s
battery: cr2032

# A broken budget gives exit status 1.
budgets:
  - {column: energy_j, max: 5 mJ, where: {role: source}}
