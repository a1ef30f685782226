"""SEA with a 96-bit block and 16-bit words, which are little-endian."""

import functools

from motewatt.preparing.ciphers.references import sea

encrypt = functools.partial(sea.encrypt, size=2)
decrypt = functools.partial(sea.decrypt, size=2)
