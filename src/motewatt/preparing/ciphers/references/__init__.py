"""Host references, written apart from the C code that they check. A cipher's `reference` names one.

For a block cipher, `encrypt(key, block, rounds)` and `decrypt(key, block, rounds)` give the block after the
first `rounds` rounds in that direction. For a cipher that needs no mode, `seal(key, nonce, associated,
plaintext)` gives the ciphertext and the whole tag.
"""
