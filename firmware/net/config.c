#include "net/config.h"

LOADED struct net_config net_config;
LOADED uint8_t net_arena[NET_ARENA_BYTES];
